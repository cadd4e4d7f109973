// SPDX-License-Identifier: GPL-2.0-only
/*
 * Collects the machine's description from uname(), /proc and /sys. A value that cannot be read is
 * left empty.
 */
#include <glob.h>

#include <srv6/file.h>
#include <srv6/lines.h>
#include <srv6/version.h>

#include "agent/describe.h"

/*
 * Extracts "COMPILER, LINKER" from /proc/version, whose format is "Linux version RELEASE
 * (USER@HOST) (COMPILER, LINKER) #1 ...".
 */
static void read_compiler(char *compiler, size_t size)
{
	static const char opening[] = ") (", closing[] = ") #";
	const char *start, *end;
	char line[1024];

	if (!srv6_read_line("/proc/version", line, sizeof(line)))
		return;
	start = strstr(line, opening);
	if (!start)
		return;
	start += strlen(opening);
	end = strstr(start, closing);
	if (end)
		snprintf(compiler, size, "%.*s", (int)(end - start), start);
}

static int spot_model(char *line, void *value, struct srv6_error *err)
{
	return sscanf(line, "model name : %255[^\n]", (char *)value) == 1;
}

static void read_cpu_model(char *model, size_t size)
{
	struct srv6_error ignored;
	char value[256];

	if (srv6_file_visit_lines("/proc/cpuinfo", spot_model, value, &ignored) > 0)
		srv6_append(model, size, "%s", value);
}

static void read_vulnerabilities(struct machine_description *description)
{
	glob_t paths;

	if (glob("/sys/devices/system/cpu/vulnerabilities/*", 0, NULL, &paths))
		return;
	for (size_t i = 0; i < paths.gl_pathc && i < MAX_VULNERABILITIES; i++) {
		typeof(description->vulnerabilities[0]) *entry = &description->vulnerabilities[i];

		snprintf(entry->name, sizeof(entry->name), "%s", basename(paths.gl_pathv[i]));
		srv6_read_line(paths.gl_pathv[i], entry->state, sizeof(entry->state));
		description->nvulnerabilities++;
	}
	globfree(&paths);
}

void describe_machine(struct machine_description *description)
{
	*description = (struct machine_description){
		.version = SRV6_VERSION,
		.cpus = (int)sysconf(_SC_NPROCESSORS_ONLN),
		.real_cpus = { NO_CPU, NO_CPU },
	};
	uname(&description->system);
	srv6_read_line("/proc/cmdline", description->boot_parameters,
		       sizeof(description->boot_parameters));
	read_compiler(description->compiler, sizeof(description->compiler));
	read_cpu_model(description->cpu_model, sizeof(description->cpu_model));
	read_vulnerabilities(description);
}
