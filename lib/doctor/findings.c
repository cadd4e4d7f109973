// SPDX-License-Identifier: GPL-2.0-only
/*
 * The list of findings, and the commands that fix them. A table of a million routes can have one
 * finding or a million, so they are indexed. Users paste a fix into a root shell: every name in one
 * must go through doctor_shell_word(). Checks do not test for a lack of memory; it is remembered
 * here, and fails the examination at its end.
 */
#include <search.h>
#include <stdarg.h>

#include <srv6/print.h>

#include "context.h"

#define MESSAGE_TEXT 1024

/* Users alert on these, and ignore by them: none may change. */
const char *const srv6_check_names[] = {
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
	[CHECK_NEXT_CSID] = "next-csid",
	[CHECK_NEXT_HOP] = "next-hop",
	[CHECK_OIF] = "oif",
	[CHECK_REQUIRE_HMAC] = "require-hmac",
	[CHECK_RP_FILTER] = "rp-filter",
	[CHECK_SEG6_ENABLED] = "seg6-enabled",
	[CHECK_SEGMENT] = "segment",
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
	return strcmp(a->subject, b->subject);
}

void srv6_findings_free(struct srv6_finding *findings)
{
	while (findings) {
		struct srv6_finding *next = findings->next;

		free(findings->subject);
		free(findings->message);
		free(findings->fix);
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

/* Copies `draft` into the index and its list. */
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
		.level = level,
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
	vsnprintf(message + used, sizeof(message) - used, format, args);
	return keep(doctor, &draft);
}

struct srv6_finding *doctor_fault(struct doctor *doctor, enum check check, const char *subject,
				  const char *format, ...)
{
	struct srv6_finding *finding;
	va_list args;

	va_start(args, format);
	finding = report(doctor, SRV6_FINDING_FAULT, check, subject, format, args);
	va_end(args);
	return finding;
}

struct srv6_finding *doctor_note(struct doctor *doctor, enum check check, const char *subject,
				 const char *format, ...)
{
	struct srv6_finding *finding;
	va_list args;

	va_start(args, format);
	finding = report(doctor, SRV6_FINDING_NOTE, check, subject, format, args);
	va_end(args);
	return finding;
}

/* For tdestroy(): the lists own the findings, and the index does not. */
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

void doctor_fix(struct doctor *doctor, struct srv6_finding *finding, const char *format, ...)
{
	va_list args;
	int len;

	if (!finding)
		return;
	va_start(args, format);
	len = vasprintf(&finding->fix, format, args);
	va_end(args);
	if (len < 0) {
		finding->fix = NULL;
		doctor->out_of_memory = true;
	}
}

/* Where the route uses a nexthop object, it is the object that has the path. */
static void describe_replacement(const struct doctor *doctor, const struct srv6_path *path,
				 struct srv6_change *change)
{
	const struct srv6_route *route = doctor->route;

	change->verb = SRV6_REPLACE;
	if (route->nhid) {
		change->object = SRV6_OBJECT_NEXTHOP;
		srv6_nexthop_init(&change->nexthop, AF_INET6);
		change->nexthop.id = route->nhid;
		change->nexthop.path = *path;
	} else {
		change->object = SRV6_OBJECT_ROUTE;
		srv6_route_copy(&change->route, route);
		change->route.paths[doctor->path - route->paths] = *path;
	}
}

static void fix_by_change(struct doctor *doctor, struct srv6_finding *finding,
			  const struct srv6_change *change)
{
	struct srv6_printer printer = { { .shell = true } };
	char *words = NULL;
	size_t size;

	printer.out.file = open_memstream(&words, &size);
	if (!printer.out.file) {
		doctor->out_of_memory = true;
		return;
	}
	srv6_print_change(&printer, change);
	if (fclose(printer.out.file))
		doctor->out_of_memory = true;
	else
		doctor_fix(doctor, finding, "srv6ctl %s", words);
	free(words);
}

void doctor_fix_route(struct doctor *doctor, struct srv6_finding *finding,
		      const struct srv6_path *path)
{
	/* A route through a group does not say which member has which path. */
	const bool uses_group = doctor->route->nhid && doctor->route->multipath;
	struct srv6_change change;

	if (!finding || uses_group)
		return;
	describe_replacement(doctor, path, &change);
	fix_by_change(doctor, finding, &change);
}

void doctor_fix_by_deleting(struct doctor *doctor, struct srv6_finding *finding)
{
	struct srv6_change change = { SRV6_OBJECT_ROUTE, SRV6_DEL };

	if (!finding)
		return;
	srv6_route_copy(&change.route, doctor->route);
	fix_by_change(doctor, finding, &change);
}

const char *doctor_shell_word(const char *word, char text[SHELL_WORD])
{
	struct emitter out = { fmemopen(text, SHELL_WORD, "w"), .shell = true };

	if (!out.file)
		return "DEV";
	emit_word(&out, NULL, "", word);
	fclose(out.file);
	return text;
}
