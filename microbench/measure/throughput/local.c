// SPDX-License-Identifier: GPL-2.0-only
/*
 * The two generators that need no second machine: the module's load probe, and the kernel's pktgen.
 * Each sends from one CPU into a scenario's namespace, where another CPU forwards.
 */
#include "base/progress.h"
#include "measure/arrivals.h"
#include "measure/environment.h"
#include "measure/packet.h"
#include "measure/throughput/generator.h"
#include "scenario/routing.h"

/* There is no physical link, so the line rate is that of the published testbeds. */
#define GIGABITS 10
/*
 * The headroom of pktgen's buffers, according to its source: 64 bytes, plus 16 for the link-layer
 * header.
 */
#define PKTGEN_HEADROOM 80

/* generator->state is an array with an instance for each job. */
static struct instance *instance_of(const struct generator *generator, size_t job)
{
	struct instance *instances = generator->state;

	return &instances[job];
}

static int open_machine(struct generator *generator, const struct generator_options *options,
			struct machine_options *machine, struct srv6_error *err)
{
	generator->machine = machine_start(machine, err);
	if (!generator->machine)
		return -1;
	generator->environment = environment_of_machine(generator->machine, machine);
	generator->cpu = generator->machine->cpus.timed;
	generator->state = pool_alloc(generator->suite->named, sizeof(struct instance));
	return 0;
}

static int close_machine(struct generator *generator, int ret, struct srv6_error *err)
{
	return machine_stop(generator->machine, ret, err);
}

static double mean_frame_len(const struct scenario *scenario)
{
	if (!scenario->file)
		return (double)scenario->frame.len;
	return (double)scenario->file->frames.len / (double)scenario->file->frames.count;
}

/* Installs `job` as the generator's instance number `index`, and verifies its output. */
static int install_and_verify(struct generator *generator, size_t index, const struct job *job,
			      struct srv6_error *err)
{
	struct instance *instance = instance_of(generator, index);
	const struct probe_result *probe = &instance->first_round;
	struct stream *stream = &generator->streams[index];
	struct case_tally cases;

	if (generator->machine->cpus.second == NO_CPU)
		return srv6_refused(err, 0, "traffic needs a second CPU, and this guest has one");
	*instance = (struct instance){ generator->machine, job };
	if (instance_install(instance, generator->suite->options.setup, err) ||
	    packet_verify(instance, err))
		return -1;
	if (!job->scenario.file &&
	    arrivals_verify_cases(generator->machine, job, CASES_ALL, &cases, err))
		return -1;

	generator->emulated = !probe->khz;
	if (!generator->emulated)
		environment_set_tsc(&generator->environment, (double)probe->khz);
	generator->environment.init_on_alloc = switch_of(probe->init_on_alloc);
	stream->line_rate = line_rate_of(mean_frame_len(&job->scenario), GIGABITS);
	stream->headroom = (double)probe->headroom;
	return 0;
}

static void take_answer(struct answer *answer, struct trial *trial)
{
	const struct probe_result *result = &answer->reply.probe;

	trial->offered = result->offered;
	trial->sent = result->sent;
	trial->received = result->received;
	trial->stopped_after = (double)result->stopped_after_us / 1e6;
	trial->held_back = result->held_back;
	trial->busy = (double)result->busy;
	wire_release(&answer->message);
}

static int prepare_local(struct generator *generator, size_t job, struct srv6_error *err)
{
	if (install_and_verify(generator, job, &generator->suite->jobs[job], err))
		return -1;
	generator->streams[job].counters =
		packet_counters(&instance_of(generator, job)->first_round);
	return 0;
}

static int run_local_trial(struct generator *generator, size_t job, struct trial *trial,
			   struct srv6_error *err)
{
	const struct instance *instance = instance_of(generator, job);
	const struct spec *spec = &instance->job->spec;
	const struct cpu_pair *cpus = &generator->machine->cpus;
	char line[CONTROL_LINE_BYTES];
	struct answer answer;

	snprintf(line, sizeof(line),
		 "load dev=" IN_DEV " rate=%.0f ms=%.0f cpu=%d forward_cpu=%d headroom=%u csum=%s",
		 trial->pps, trial->seconds * 1000, cpus->second, cpus->timed,
		 spec->values[KEY_HEADROOM], spec_value_text(spec, KEY_CSUM));
	instance_append_flows(instance, line);
	if (instance_probe(instance, line, &answer, err))
		return -1;
	take_answer(&answer, trial);
	return 0;
}

const struct generator_kind local_generator = {
	.name = "local",
	.more_keys = KEY_BIT(KEY_HEADROOM) | KEY_BIT(KEY_FLOWS) | KEY_BIT(KEY_VLAN) |
		     KEY_BIT(KEY_REORDER_HDR) | ROUTING_KEYS | KEY_BIT(KEY_PROTO) |
		     KEY_BIT(KEY_CSUM),
	.sends_files = true,
	.open = open_machine,
	.prepare = prepare_local,
	.run_trial = run_local_trial,
	.close = close_machine,
};

static int open_pktgen(struct generator *generator, const struct generator_options *options,
		       struct machine_options *machine, struct srv6_error *err)
{
	if (open_machine(generator, options, machine, err))
		return -1;
	note("pktgen leaves %d bytes of headroom and shares its buffers, so it cannot show the L2 fix, nor count reallocations. It sends a refused packet again, which hides a brief overload",
	     PKTGEN_HEADROOM);
	return 0;
}

/*
 * This leaves the stream's counters unknown. pktgen's buffers are shared and then copied by veth,
 * so counts taken with the module's own buffers would not apply to them.
 */
static int prepare_pktgen(struct generator *generator, size_t job, struct srv6_error *err)
{
	struct job *own = pool_alloc(1, sizeof(*own));

	*own = generator->suite->jobs[job];
	own->spec.values[KEY_HEADROOM] = PKTGEN_HEADROOM;
	return install_and_verify(generator, job, own, err);
}

static int run_pktgen_trial(struct generator *generator, size_t job, struct trial *trial,
			    struct srv6_error *err)
{
	const struct instance *instance = instance_of(generator, job);
	const struct request request = {
		.type = REQUEST_PKTGEN,
		.netns = instance->netns,
		.cpus = generator->machine->cpus,
		.pktgen = { trial->pps, trial->seconds, instance->job->scenario.family,
			    instance->job->spec.values[KEY_SIZE] },
	};
	struct answer answer;

	if (machine_call(generator->machine, &request, NULL, 0, &answer, err))
		return -1;
	take_answer(&answer, trial);
	return 0;
}

const struct generator_kind pktgen_generator = {
	.name = "pktgen",
	.makes_only_udp = true,
	.open = open_pktgen,
	.prepare = prepare_pktgen,
	.run_trial = run_pktgen_trial,
	.close = close_machine,
};
