// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the doctor's findings. A table of a million routes can produce one finding or a million, so
 * duplicates are found through a search tree. The checks need not handle a failed allocation: it is
 * recorded in doctor->out_of_memory, which makes the whole examination fail at its end.
 */
#include <search.h>
#include <stdarg.h>

#include "context.h"

#define MESSAGE_TEXT 1024

/* Never change these names, since users match them in alerts and give them to --ignore. */
const char *const srv6_check_names[] = {
	[CHECK_BACKUP] = "backup",
	[CHECK_COUNTERS] = "counters",
	[CHECK_DEAD_ROUTE] = "dead-route",
	[CHECK_DROP_FIREWALL] = "drop-firewall",
	[CHECK_DROP_FORWARDING] = "drop-forwarding",
	[CHECK_DROP_HOP_LIMIT] = "drop-hop-limit",
	[CHECK_DROP_LINK] = "drop-link",
	[CHECK_DROP_MTU] = "drop-mtu",
	[CHECK_DROP_NEIGHBOUR] = "drop-neighbour",
	[CHECK_DROP_NO_ROUTE] = "drop-no-route",
	[CHECK_DROP_OTHER] = "drop-other",
	[CHECK_DROP_SID] = "drop-sid",
	[CHECK_FIRST_SEGMENT] = "first-segment",
	[CHECK_FLOWLABEL] = "flowlabel",
	[CHECK_FORWARDING] = "forwarding",
	[CHECK_HMAC_KEY] = "hmac-key",
	[CHECK_HMAC_LENGTH] = "hmac-length",
	[CHECK_IPV6_OFF] = "ipv6-off",
	[CHECK_KERNEL] = "kernel",
	[CHECK_L2ENCAP] = "l2encap",
	[CHECK_LAST_SEGMENT] = "last-segment",
	[CHECK_LINK_LOCAL] = "link-local",
	[CHECK_LINK_LOCAL_SID] = "link-local-sid",
	[CHECK_LOCATOR] = "locator",
	[CHECK_LOOP] = "loop",
	[CHECK_LOOPBACK] = "loopback",
	[CHECK_MTU] = "mtu",
	[CHECK_NAT] = "nat",
	[CHECK_NEXT_CSID] = "next-csid",
	[CHECK_NEXT_HOP] = "next-hop",
	[CHECK_NOT_SRV6] = "not-srv6",
	[CHECK_OIF] = "oif",
	[CHECK_REQUIRE_HMAC] = "require-hmac",
	[CHECK_RP_FILTER] = "rp-filter",
	[CHECK_SEG6_ENABLED] = "seg6-enabled",
	[CHECK_SEGMENT] = "segment",
	[CHECK_SID_COUNTERS] = "sid-counters",
	[CHECK_SID_ERRORS] = "sid-errors",
	[CHECK_SID_IS_ADDRESS] = "sid-is-address",
	[CHECK_SID_SHADOWED] = "sid-shadowed",
	[CHECK_SID_UNREACHABLE] = "sid-unreachable",
	[CHECK_STRICT_MODE] = "strict-mode",
	[CHECK_TABLE] = "table",
	[CHECK_TUNSRC] = "tunsrc",
	[CHECK_VLAN_HEADER] = "vlan-header",
	[CHECK_VRF] = "vrf",
	[CHECK_VRF_SEGMENT] = "vrf-segment",
	[CHECK_VRFTABLE] = "vrftable",
};
const size_t srv6_nchecks = ARRAY_SIZE(srv6_check_names);

static int compare_findings(const void *left, const void *right)
{
	const struct srv6_finding *a = left, *b = right;
	const int order = strcmp(a->check, b->check);

	if (order)
		return order;
	if (a->level != b->level)
		return (int)a->level - (int)b->level;
	return strcmp(a->subject, b->subject);
}

void srv6_findings_free(struct srv6_finding *findings)
{
	while (findings) {
		struct srv6_finding *next = findings->next;

		free(findings->subject);
		free(findings->message);
		free(findings->fix);
		free(findings->drops);
		free(findings);
		findings = next;
	}
}

static void append(struct finding_list *list, struct srv6_finding *finding)
{
	if (list->last)
		list->last->next = finding;
	else
		list->first = finding;
	list->last = finding;
}

static struct srv6_finding *keep(struct doctor *doctor, const struct srv6_finding *draft)
{
	struct srv6_finding *finding = malloc(sizeof(*finding));
	const void *node = NULL;

	if (finding) {
		*finding = *draft;
		finding->subject = strdup(draft->subject);
		finding->message = strdup(draft->message);
		if (finding->subject && finding->message)
			node = tsearch(finding, &doctor->finding_index, compare_findings);
	}
	if (!node) {
		srv6_findings_free(finding);
		doctor->out_of_memory = true;
		return NULL;
	}
	append(finding->level == SRV6_FINDING_FAULT ? &doctor->faults : &doctor->notes, finding);
	return finding;
}

SRV6_PRINTF(5, 0)
static struct srv6_finding *report(struct doctor *doctor, enum srv6_finding_level level,
				   enum check check, const char *subject, const char *format,
				   va_list args)
{
	char message[MESSAGE_TEXT];
	const struct srv6_finding draft = {
		.check = srv6_check_names[check],
		.subject = (char *)subject,
		/* A backup route carries no packets yet, so its faults are only notes. */
		.level = doctor->is_standby ? SRV6_FINDING_NOTE : level,
		.message = message,
		.routes = doctor->route ? 1 : 0,
	};
	struct srv6_finding **known = tfind(&draft, &doctor->finding_index, compare_findings);
	size_t used = 0;

	if (known) {
		(*known)->routes += draft.routes;
		return NULL;
	}
	if (doctor->route)
		used = snprintf(message, sizeof(message), "%s: ", doctor->dst);
	if (doctor->route && draft.level != level)
		used += snprintf(message + used, sizeof(message) - used,
				 "if the backup route with metric %u takes over, ",
				 doctor->route->metric);
	vsnprintf(message + used, sizeof(message) - used, format, args);
	return keep(doctor, &draft);
}

struct srv6_finding *doctor_report(struct doctor *doctor, bool is_fault, enum check check,
				   const char *subject, const char *format, ...)
{
	struct srv6_finding *finding;
	va_list args;

	va_start(args, format);
	finding = report(doctor, is_fault ? SRV6_FINDING_FAULT : SRV6_FINDING_NOTE, check, subject,
			 format, args);
	va_end(args);
	return finding;
}

/* A callback for tdestroy() that frees nothing, because the lists own the findings. */
static void leave_finding(void *finding)
{
}

struct srv6_finding *doctor_take_findings(struct doctor *doctor)
{
	tdestroy(doctor->finding_index, leave_finding);
	doctor->finding_index = NULL;
	if (!doctor->faults.last)
		return doctor->notes.first;
	doctor->faults.last->next = doctor->notes.first;
	return doctor->faults.first;
}
