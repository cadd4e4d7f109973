// SPDX-License-Identifier: GPL-2.0-only
#include "agent/agent.h"
#include "base/io.h"
#include "result/environment.h"
#include "result/fields.h"

#define CPU_DIR "/sys/devices/system/cpu/"

static json_t *governor(int cpu)
{
	char path[PATH_MAX], line[64];

	srv6_path(path, CPU_DIR "cpu%d/cpufreq/scaling_governor", cpu);
	return srv6_read_line(path, line, sizeof(line)) ? srv6_json_text(line) : json_null();
}

static json_t *turbo(void)
{
	char line[8];

	if (srv6_read_line(CPU_DIR "intel_pstate/no_turbo", line, sizeof(line)))
		return json_boolean(streq(line, "0"));
	if (srv6_read_line(CPU_DIR "cpufreq/boost", line, sizeof(line)))
		return json_boolean(streq(line, "1"));
	return json_null();
}

static const char *file_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static void describe_build(const struct machine_options *options, json_t *environment)
{
	json_t *patches = json_array();

	for (const char *const *patch = options->request.patches; *patch; patch++)
		json_array_append_new(patches, srv6_json_text(file_name(*patch)));
	json_object_update_new(environment,
			       json_pack("{so ss so so}", "source",
					 srv6_json_text(options->kernel->source), "tree",
					 options->kernel->tree, "patches", patches, "config",
					 srv6_json_text(options->request.config ?: "small")));
}

json_t *environment_describe(const struct machine *machine, const struct machine_options *options)
{
	json_t *environment = json_deep_copy(machine->hello);
	const json_t *cpu = json_object_get(environment, "cpu");

	/* The real CPU's, so they are read here and not in the guest. */
	if (machine->kind->real_time && json_is_integer(cpu)) {
		json_object_set_new(environment, "governor",
				    governor((int)json_integer_value(cpu)));
		json_object_set_new(environment, "turbo", turbo());
		json_object_set_new(environment, "cpu_model", agent_cpu_model());
	} else {
		json_object_update_new(environment, json_pack("{sn sn}", "governor", "turbo"));
	}
	if (*options->append)
		json_object_set_new(environment, "append", srv6_json_text(options->append));
	if (options->kernel && *options->kernel->tree)
		describe_build(options, environment);
	return environment;
}

void environment_set_tsc(json_t *environment, json_int_t khz)
{
	json_object_set_new(environment, "clock", json_string("tsc"));
	json_object_set_new(environment, "clock_khz", json_integer(khz));
}

void environment_append_clock(const json_t *environment, char *text, size_t size)
{
	const double khz = field_number(environment, "clock_khz");

	srv6_append(text, size, "Cycles are ticks of the TSC");
	if (khz > 0)
		srv6_append(text, size, ", at %.0f MHz", khz / 1000);
}

void environment_print_cpu(const json_t *environment)
{
	const char *kind = field_text(environment, "cpu_kind");
	const char *governor_name = field_text(environment, "governor");
	char clock[64] = "";

	environment_append_clock(environment, clock, sizeof(clock));
	printf("%s, whatever the core's own speed.\n", clock);
	if (!json_is_integer(json_object_get(environment, "cpu")))
		return;
	printf("Timed on CPU %lld", field_integer(environment, "cpu"));
	if (!streq(kind, cpu_kind_name(CPU_UNIFORM)))
		printf(", one of the %s cores", kind);
	if (*governor_name)
		printf(", under the %s governor", governor_name);
	puts(".");
	if (json_is_true(json_object_get(environment, "shared_core")))
		printf("warning: the second CPU, %lld, is a thread of the same core.\n",
		       field_integer(environment, "second_cpu"));
}
