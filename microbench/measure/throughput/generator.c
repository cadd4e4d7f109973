// SPDX-License-Identifier: GPL-2.0-only
/* The list of traffic generators, and the checks and preparation that all of them share. */
#include "base/interrupt.h"
#include "base/progress.h"
#include "measure/throughput/generator.h"

#define WIRE_OVERHEAD_BYTES 24
#define HOST_MARK "://"

static const struct generator_kind *const kinds[] = {
	&local_generator,
	&pktgen_generator,
	&trex_generator,
};

double line_rate_of(double frame_len, double gigabits)
{
	return floor(gigabits * 1e9 / 8 / (frame_len + WIRE_OVERHEAD_BYTES));
}

static const struct generator_kind *find_kind(const char *name, struct srv6_error *err)
{
	char names[128] = "";

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const struct generator_kind *kind = kinds[i];
		const char *with_host = pool_printf("%s" HOST_MARK, kind->name);

		if (kind->is_remote ? starts_with(name, with_host) : streq(name, kind->name))
			return kind;
		srv6_append_item(names, sizeof(names), kind->name);
		if (kind->is_remote)
			srv6_append(names, sizeof(names), HOST_MARK "HOST");
	}
	srv6_bad_input(err, "unknown generator '%s'; expected one of: %s", name, names);
	return NULL;
}

static int check_remote(struct machine_options *machine, struct srv6_error *err)
{
	const bool wants_guest = machine->attach || (machine->kind && machine->kind->is_guest);

	if (wants_guest || machine->cpu != NO_CPU)
		return srv6_bad_input(
			err,
			"a tester feeds this machine as 'srv6ctl testbed up' left it, so this generator takes no guest, and no --cpu");
	machine->kind = &host_machine;
	return 0;
}

static int check_options(const struct generator_kind *kind, const struct generator_options *options,
			 struct machine_options *machine, struct srv6_error *err)
{
	if (!kind->is_remote && (options->ports || options->force))
		return srv6_bad_input(err, "--ports and --force are for --gen trex://HOST");
	if (kind->is_remote && check_remote(machine, err))
		return -1;
	machine->cpus_needed = 2;
	machine->parallel = true;
	if (machine_options_check(machine, &emulated_machine, err))
		return -1;
	if (machine->kind && machine_kind_has_one_cpu(machine->kind))
		return srv6_bad_input(
			err,
			"traffic needs a CPU to send and another to forward: use --on host, kvm or emulated");
	return 0;
}

static int check_job(const struct generator_kind *kind, const struct job *job,
		     struct srv6_error *err)
{
	const struct spec *spec = &job->spec;
	const unsigned int honoured = GENERATOR_KEYS | kind->more_keys;

	if (!job->scenario.flows)
		return srv6_bad_input(err, "%s forwards no packet, so it has no throughput",
				      spec->name);
	if (job->scenario.file && !frame_list_only_forwards(&job->scenario.file->frames))
		return srv6_bad_input(
			err,
			"%s: throughput is of packets that are received and forwarded once; 'srv6bench run' measures the others",
			spec->name);
	if (job->scenario.file && !kind->sends_files)
		return srv6_bad_input(err,
				      "%s: --gen %s cannot send a scenario file; use --gen local",
				      spec->name, kind->name);
	if (spec->entry->packet.wrap && kind->makes_only_udp)
		return srv6_bad_input(
			err, "%s needs packets with an SRH, and %s makes only UDP; use --gen local",
			spec->name, kind->name);
	for (int key = 0; key < NKEYS; key++)
		if (spec_is_given(spec, key) && !(honoured & KEY_BIT(key)))
			return srv6_bad_input(err, "%s: --gen %s cannot honour %s=", spec->name,
					      kind->name, key_table[key].name);
	return 0;
}

static int prepare_jobs(struct generator *generator, struct srv6_error *err)
{
	for (size_t job = 0; job < generator->suite->named; job++) {
		const char *name = generator->suite->jobs[job].spec.name;

		generator->streams[job] = (struct stream){ .headroom = NAN,
							   .counters = { NAN, NAN } };
		progress("verifying %s", name);
		if (generator->kind->prepare(generator, job, err))
			return job_context(&generator->suite->jobs[job], err);
	}
	return 0;
}

static int open_generator(struct generator *generator, const struct generator_options *options,
			  struct machine_options *machine, struct srv6_error *err)
{
	const struct generator_kind *kind = generator->kind;
	const struct suite *suite = generator->suite;

	if (check_options(kind, options, machine, err))
		return -1;
	for (size_t job = 0; job < suite->named; job++)
		if (check_job(kind, &suite->jobs[job], err) ||
		    job_check_shell(&suite->jobs[job], machine->kind, err))
			return -1;
	/*
	 * Build the kernel before catching signals, so that a signal ends the build at once. The
	 * steps after the build need to clean up.
	 */
	if (machine->kind && machine->kind->is_guest && machine_prepare(machine, err))
		return -1;
	interrupt_catch();

	if (kind->open(generator, options, machine, err))
		return -1;
	generator->environment.generator = kind->name;
	generator->environment.setup = storable_text(suite->options.setup);
	if (prepare_jobs(generator, err))
		return generator_close(generator, -1, err);
	return 0;
}

struct generator *generator_open(const struct generator_options *options,
				 struct machine_options *machine, const struct suite *suite,
				 struct srv6_error *err)
{
	struct generator *generator = pool_alloc(1, sizeof(*generator));

	generator->kind = find_kind(options->name, err);
	if (!generator->kind)
		return NULL;
	generator->suite = suite;
	generator->streams = pool_alloc(suite->named, sizeof(*generator->streams));
	if (open_generator(generator, options, machine, err))
		return NULL;
	return generator;
}

int generator_close(struct generator *generator, int ret, struct srv6_error *err)
{
	progress_clear();
	return generator->kind->close(generator, ret, err);
}
