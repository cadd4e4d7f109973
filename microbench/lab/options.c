// SPDX-License-Identifier: GPL-2.0-only
/*
 * Validates the machine options. An option that the machine cannot support is rejected here, before
 * any kernel is fetched or built.
 */
#include "base/progress.h"
#include "lab/cpu_model.h"
#include "lab/options.h"

#define SMP_OPTION "CONFIG_SMP=y"
#define CPUS_OPTION "CONFIG_NR_CPUS="

static bool chooses_kernel(const struct machine_options *options)
{
	return !kernel_request_is_empty(&options->request) || *options->append || options->nics ||
	       options->cpu_model;
}

static int check_attach(const struct machine_options *options, struct srv6_error *err)
{
	if (options->kind || chooses_kernel(options) || options->cpu != NO_CPU)
		return srv6_bad_input(
			err,
			"--attach takes the guest as it is: no --on, --cpu, or choice of kernel");
	if (options->timeout)
		return srv6_bad_input(
			err,
			"--attach takes the --timeout of 'lab --serve'; give that option to the server, and not here");
	return 0;
}

static const struct machine_kind *default_kind(const struct machine_options *options,
					       const struct machine_kind *fallback)
{
	static bool explained;
	struct srv6_error why;

	if (options->cpu_model)
		return fallback;
	if (kvm_machine.check(&why) == 0)
		return &kvm_machine;
	/*
	 * A command that measures always explains why KVM is not used. With `srv6bench lab`, stderr
	 * belongs to the user's command, so the note is added only if stderr is a terminal.
	 */
	if (!explained && (options->cpus_needed || isatty(STDERR_FILENO)))
		note("using --on %s: %s", fallback->name, why.text);
	explained = true;
	return fallback;
}

static bool names_a_mitigation(const char *parameters)
{
	static const char *const words[] = {
		"mitigations=",
		"spec",
		"pti",
		"retbleed",
		"mds=",
		"l1tf=",
		"tsx",
		"tsa=",
		"srbds=",
		"mmio_stale_data=",
		"gather_data_sampling=",
		"reg_file_data_sampling=",
		"indirect_target_selection=",
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strstr(parameters, words[i]))
			return true;
	return false;
}

static void warn_of_mitigations(const struct machine_options *options)
{
	static bool warned;

	if (warned || !options->kind->hides_mitigations || !names_a_mitigation(options->append))
		return;
	note("warning: --on %s cannot show what a CPU mitigation costs: %s. Use --on kvm or host",
	     options->kind->name, options->kind->hides_mitigations);
	warned = true;
}

static int check_cpu(const struct machine_options *options, struct srv6_error *err)
{
	struct cpu_pair unused;

	if (options->cpu == NO_CPU)
		return 0;
	if (!options->kind->real_time)
		return srv6_bad_input(err,
				      "--cpu means nothing with --on %s, whose CPU is emulated",
				      options->kind->name);
	return cpus_choose_here(options->cpu, &unused, err);
}

int machine_options_check(struct machine_options *options, const struct machine_kind *fallback,
			  struct srv6_error *err)
{
	const struct machine_kind *kind;

	if (options->attach)
		return check_attach(options, err);
	if (!options->kind)
		options->kind = default_kind(options, fallback);
	kind = options->kind;

	if (options->cpu_model && !kind->is_emulated)
		return srv6_bad_input(err,
				      "--cpu-model needs an emulated CPU: --on count or emulated");
	if (options->cpu_model && cpu_model_check(options->cpu_model, err))
		return -1;
	if (!kind->is_guest && chooses_kernel(options))
		return srv6_bad_input(
			err,
			"--on %s uses the running kernel: no --kernel, --patch, --append or the like",
			kind->name);
	if (!kind->is_guest && options->timeout)
		return srv6_bad_input(err, "--timeout is for a guest, and this runs on the host");
	if (options->nics && !kind->has_nics)
		return srv6_bad_input(err, "--nics needs a guest under QEMU");
	warn_of_mitigations(options);
	return check_cpu(options, err);
}

void machine_options_spread(struct machine_options *first, struct machine_options *second)
{
	struct srv6_error ignored;
	struct cpu_pair cpus;

	if (cpus_choose_here(first->cpu, &cpus, &ignored) || cpus.second == NO_CPU)
		return;
	first->cpu = cpus.timed;
	second->cpu = cpus.second;
}

void machine_options_allow_cpus(struct machine_options *options, unsigned int cpus)
{
	struct texts additions = {};

	if (cpus < 2 || !options->kind || !options->kind->builds_for_smp)
		return;
	/* Build a new list, since the other side of a comparison may share the old one. */
	list_for_each(addition, &options->request.config_additions)
		if (!streq(*addition, SMP_OPTION) && !starts_with(*addition, CPUS_OPTION))
			*list_append(&additions) = *addition;
	*list_append(&additions) = SMP_OPTION;
	if (cpus > 2)
		texts_add(&additions, CPUS_OPTION "%d", SRV6BENCH_MAX_CPUS);
	options->request.config_additions = additions;
}

int machine_prepare(struct machine_options *options, struct srv6_error *err)
{
	if (!options->kernel)
		options->kernel = kernel_prepare(&options->request, options->kind->arch, err);
	return options->kernel ? 0 : -1;
}
