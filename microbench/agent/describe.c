// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <sched.h>
#include <sys/utsname.h>

#include <srv6/version.h>

#include "agent/agent.h"
#include "base/io.h"

static json_t *text_or_null(const char *text)
{
	return text ? srv6_json_text(text) : json_null();
}

/* "Linux version RELEASE (USER@HOST) (COMPILER, LINKER) #1 ..." */
static json_t *compiler(void)
{
	char line[1024];
	char *start = srv6_read_line("/proc/version", line, sizeof(line)) ? strstr(line, ") (") :
									    NULL;
	char *end = start ? strstr(start, ") #") : NULL;

	if (!end)
		return json_null();
	*end = '\0';
	return srv6_json_text(start + 3);
}

json_t *agent_cpu_model(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char line[256], model[256];
	bool found = false;

	if (!file)
		return json_null();
	while (!found && fgets(line, sizeof(line), file))
		found = sscanf(line, "model name : %255[^\n]", model) == 1;
	fclose(file);
	return text_or_null(found ? model : NULL);
}

static json_t *vulnerabilities(void)
{
	json_t *states = json_object();
	char line[512];
	glob_t paths;

	if (glob("/sys/devices/system/cpu/vulnerabilities/*", 0, NULL, &paths))
		return states;
	for (size_t i = 0; i < paths.gl_pathc; i++)
		json_object_set_new(states, strrchr(paths.gl_pathv[i], '/') + 1,
				    text_or_null(
					    srv6_read_line(paths.gl_pathv[i], line, sizeof(line))));
	globfree(&paths);
	return states;
}

json_t *agent_describe(void)
{
	struct utsname system = {};
	char line[4096];

	uname(&system);
	return json_pack("{ss so so so so so so si}", "srv6bench", SRV6_VERSION, "kernel",
			 srv6_json_text(system.release), "kernel_build",
			 srv6_json_text(system.version), "boot_parameters",
			 text_or_null(srv6_read_line("/proc/cmdline", line, sizeof(line))),
			 "compiler", compiler(), "cpu_model", agent_cpu_model(), "vulnerabilities",
			 vulnerabilities(), "cpus", (int)sysconf(_SC_NPROCESSORS_ONLN));
}
