// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds a result's environment. Most of it comes from the agent's description of the kernel under
 * test. Facts about the physical CPU are read here, on the host.
 */
#include "agent/describe.h"
#include "measure/environment.h"

#define CPU_DIR "/sys/devices/system/cpu/"

static const char *text_if_known(const char *text)
{
	return *text ? storable_text(text) : NULL;
}

static double cpu_if_known(int cpu)
{
	return cpu == NO_CPU ? NAN : (double)cpu;
}

static const char *read_governor(int cpu)
{
	char path[PATH_MAX], line[64];

	srv6_path(path, CPU_DIR "cpu%d/cpufreq/scaling_governor", cpu);
	return storable_text(srv6_read_line(path, line, sizeof(line)));
}

static enum switch_state read_turbo(void)
{
	char line[8];

	if (srv6_read_line(CPU_DIR "intel_pstate/no_turbo", line, sizeof(line)))
		return switch_of(streq(line, "0"));
	if (srv6_read_line(CPU_DIR "cpufreq/boost", line, sizeof(line)))
		return switch_of(streq(line, "1"));
	return SWITCH_UNKNOWN;
}

static void add_real_cpu(struct environment *environment, int cpu)
{
	struct machine_description here;

	describe_machine(&here);
	environment->cpu_model = text_if_known(here.cpu_model);
	environment->governor = read_governor(cpu);
	environment->turbo = read_turbo();
}

static struct environment environment_of(const struct machine_description *description,
					 const struct machine_kind *kind)
{
	struct environment environment = environment_empty();
	const int cpu = description->real_cpus.timed;

	environment.version = storable_text(description->version);
	environment.machine = kind->name;
	environment.kernel = storable_text(description->system.release);
	environment.kernel_build = storable_text(description->system.version);
	environment.boot_parameters = text_if_known(description->boot_parameters);
	environment.compiler = text_if_known(description->compiler);
	for (size_t i = 0; i < description->nvulnerabilities; i++) {
		struct vulnerability *entry = list_append(&environment.vulnerabilities);

		entry->name = storable_text(description->vulnerabilities[i].name);
		entry->state = text_if_known(description->vulnerabilities[i].state);
	}

	environment.cpu_model = text_if_known(description->cpu_model);
	environment.cpus = description->cpus;
	environment.cpu = cpu_if_known(cpu);
	environment.second_cpu = cpu_if_known(description->real_cpus.second);
	if (description->shared_core)
		environment.shared_core = SWITCH_ON;
	if (cpu != NO_CPU)
		environment.cpu_kind = cpu_kind_name(description->cpu_kind);
	if (cpu != NO_CPU && kind->real_time)
		add_real_cpu(&environment, cpu);
	return environment;
}

static void add_build(struct environment *environment, const struct machine_options *options)
{
	environment->source = storable_text(options->request.source->origin);
	environment->tree = options->kernel->tree;
	environment->config = storable_text(options->request.config ?: "small");
	list_for_each(addition, &options->request.config_additions)
		*list_append(&environment->config_additions) = storable_text(*addition);
	environment->patches = texts_present();
	list_for_each(patch, &options->request.source->patches)
		*list_append(&environment->patches) = *patch;
}

struct environment environment_of_machine(const struct machine *machine,
					  const struct machine_options *options)
{
	struct environment environment = environment_of(&machine->description, machine->kind);
	const bool was_built = options->kernel && *options->kernel->tree;

	environment.append = text_if_known(options->append);
	environment.emulated_cpu = storable_text(options->cpu_model);
	if (was_built)
		add_build(&environment, options);
	return environment;
}

struct environment environment_of_host(int cpu)
{
	struct machine_description description;

	describe_machine(&description);
	description.real_cpus.timed = cpu;
	description.cpu_kind = cpu_kind_of(SYSFS, cpu);
	return environment_of(&description, &host_machine);
}

void environment_set_tsc(struct environment *environment, double khz)
{
	environment->clock = "tsc";
	environment->clock_khz = khz;
}
