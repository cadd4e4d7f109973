// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the commands that the doctor suggests as fixes. Users paste them into a root shell on a
 * live router. So every name in a command must be quoted with doctor_shell_word(), and no command
 * may harm traffic that works.
 */
#include <srv6/netns.h>
#include <srv6/print.h>
#include <stdarg.h>

#include "context.h"

void doctor_fix(struct doctor *doctor, struct srv6_finding *finding, const char *format, ...)
{
	va_list args;
	char *fix;

	if (!finding)
		return;
	va_start(args, format);
	if (vasprintf(&fix, format, args) < 0) {
		fix = NULL;
		doctor->out_of_memory = true;
	}
	va_end(args);
	free(finding->fix);
	finding->fix = fix;
}

void doctor_fix_sysctl(struct doctor *doctor, struct srv6_finding *finding, const char *family,
		       const char *dev, const char *name, int value)
{
	char sysctl[SRV6_SYSCTL_TEXT], assignment[SRV6_SYSCTL_TEXT + 16], quoted[SHELL_WORD];

	if (!finding)
		return;
	snprintf(assignment, sizeof(assignment), "%s=%d", srv6_conf_name(family, dev, name, sysctl),
		 value);
	doctor_fix(doctor, finding, "%s %s", finding->fix ?: "sysctl -w",
		   doctor_shell_word(assignment, quoted));
}

void doctor_fix_leave_blank(struct doctor *doctor, struct srv6_finding *finding, const char *text,
			    const char *blank)
{
	const char *at = finding && finding->fix ? strstr(finding->fix, text) : NULL;

	if (at)
		doctor_fix(doctor, finding, "%.*s%s%s", (int)(at - finding->fix), finding->fix,
			   blank, at + strlen(text));
}

static void add_command(struct doctor *doctor, struct srv6_finding *finding,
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
		doctor_fix(doctor, finding, "%s%ssrv6ctl %s", finding->fix ?: "",
			   finding->fix ? " && " : "", words);
	free(words);
}

/*
 * Builds the change that replaces the current path with `path`. If the route uses a nexthop object,
 * the path belongs to that object, so the object is replaced. Returns false if we cannot tell which
 * object that is.
 */
static bool describe_replacement(const struct doctor *doctor, const struct srv6_path *path,
				 struct srv6_change *change)
{
	const struct srv6_route *route = doctor->route;
	struct srv6_error unknown;

	if (!route->nhid) {
		change->object = SRV6_OBJECT_ROUTE;
		srv6_route_copy(&change->route, route);
		change->route.paths[doctor->path - route->paths] = *path;
		return true;
	}
	change->object = SRV6_OBJECT_NEXTHOP;
	/* If the nexthop is a group, the route does not say which member has the faulty path. */
	if (srv6_nexthop_get(doctor->nl, route->nhid, &change->nexthop, &unknown) ||
	    change->nexthop.nmembers)
		return false;
	change->nexthop.path = *path;
	return true;
}

void doctor_fix_route(struct doctor *doctor, struct srv6_finding *finding,
		      const struct srv6_path *path)
{
	struct srv6_change change = { .verb = SRV6_REPLACE };

	if (finding && describe_replacement(doctor, path, &change))
		add_command(doctor, finding, &change);
}

static void add_route_command(struct doctor *doctor, struct srv6_finding *finding,
			      enum srv6_verb verb)
{
	struct srv6_change change = { SRV6_OBJECT_ROUTE, verb };

	if (!finding)
		return;
	srv6_route_copy(&change.route, doctor->route);
	add_command(doctor, finding, &change);
}

void doctor_fix_by_deleting(struct doctor *doctor, struct srv6_finding *finding)
{
	add_route_command(doctor, finding, SRV6_DEL);
}

void doctor_fix_by_moving(struct doctor *doctor, struct srv6_finding *finding)
{
	add_route_command(doctor, finding, SRV6_ADD);
	doctor_fix_leave_blank(doctor, finding, doctor->dst, "NEW_SID");
	add_route_command(doctor, finding, SRV6_DEL);
}

void doctor_fix_metric(struct doctor *doctor, struct srv6_finding *finding, uint32_t metric)
{
	struct srv6_change change = { SRV6_OBJECT_ROUTE, SRV6_ADD };

	if (!finding)
		return;
	srv6_route_copy(&change.route, doctor->route);
	change.route.metric = metric;
	add_command(doctor, finding, &change);
	add_route_command(doctor, finding, SRV6_DEL);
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
