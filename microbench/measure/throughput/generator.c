// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "base/progress.h"
#include "measure/throughput/generator.h"
#include "scenario/frame.h"

#define TREX "trex://"
#define WIRE_BYTES 24

volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
	interrupted = 1;
}

double generator_line_rate(const struct spec *spec, double gigabits)
{
	struct frame frame;

	frame_input(spec, &frame);
	return floor(gigabits * 1e9 / 8 / (double)(frame.len + WIRE_BYTES));
}

static int check_jobs(const char *name, const struct plan *plan, struct srv6_error *err)
{
	unsigned int keys = GENERATOR_KEYS;

	if (streq(name, "local"))
		keys |= KEY_BIT(KEY_HEADROOM) | KEY_BIT(KEY_FLOWS) | KEY_BIT(KEY_VLAN) |
			KEY_BIT(KEY_REORDER_HDR);
	for (const struct job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
		const unsigned int others = job->spec.given & ~keys;

		if (job_is_lookup(job))
			return srv6_bad_input(err, "%s forwards no packet, so it has no throughput",
					      job->spec.name);
		if (job->spec.scenario->wrap && streq(name, "pktgen"))
			return srv6_bad_input(
				err,
				"%s needs packets with an SRH, and pktgen makes only UDP; use --gen local",
				job->spec.name);
		if (others)
			return srv6_bad_input(err, "%s: --gen %s cannot honour %s=", job->spec.name,
					      name, key_table[__builtin_ctz(others)].name);
	}
	return 0;
}

static int check_options(const struct generator_options *options, bool trex,
			 struct machine_options *machine, struct srv6_error *err)
{
	if (!trex && !streq(options->name, "local") && !streq(options->name, "pktgen"))
		return srv6_bad_input(err,
				      "unknown generator '%s'; expected local, pktgen or " TREX
				      "HOST",
				      options->name);
	if (!trex && (options->ports || options->force))
		return srv6_bad_input(err, "--ports and --force are for --gen " TREX "HOST");
	if (trex &&
	    (machine->cpu != NO_CPU || machine->attach || (machine->kind && machine->kind->guest)))
		return srv6_bad_input(
			err,
			"T-Rex feeds this machine as 'srv6ctl testbed up' left it: no guest, and no --cpu");
	if (trex)
		machine->kind = machine_kind_find("host", err);
	machine->cpus_needed = 2;
	if (machine_options_check(machine, "emulated", err))
		return -1;
	if (machine->kind && machine->kind->guest && machine->kind->max_cpus < 2)
		return srv6_bad_input(
			err,
			"traffic needs a CPU to send and another to forward: use --on host, kvm or emulated");
	return 0;
}

struct generator *generator_open(const struct generator_options *options,
				 struct machine_options *machine, const struct plan *plan,
				 struct srv6_error *err)
{
	const bool trex = !strncmp(options->name, TREX, strlen(TREX));
	struct generator *generator;

	if (check_options(options, trex, machine, err) || check_jobs(options->name, plan, err))
		return NULL;
	machine->parallel = true;
	/* A kernel's build should end at once on a signal; what comes after it must clean up. */
	if (machine->kind && machine->kind->guest && machine_prepare(machine, err))
		return NULL;
	signal(SIGINT, on_signal);
	signal(SIGTERM, on_signal);
	signal(SIGHUP, on_signal);

	generator = trex ? tester_open(options, plan, err) :
			   staged_open(streq(options->name, "pktgen"), machine, plan, err);
	if (!generator)
		return NULL;
	json_object_set_new(generator->environment, "generator",
			    json_string(trex ? "trex" : options->name));
	for (size_t job = 0; job < plan->count && plan->jobs[job].wanted; job++) {
		progress("verifying %s", plan->jobs[job].spec.name);
		if (generator->ops->prepare(generator, job, err)) {
			generator_close(generator,
					srv6_context(err, "%s", plan->jobs[job].spec.name), err);
			return NULL;
		}
	}
	return generator;
}

int generator_close(struct generator *generator, int ret, struct srv6_error *err)
{
	for (size_t job = 0; job < MAX_SCENARIOS; job++)
		json_decref(generator->feeds[job].facts);
	json_decref(generator->environment);
	progress_clear();
	return generator->ops->close(generator, ret, err);
}
