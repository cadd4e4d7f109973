// SPDX-License-Identifier: GPL-2.0-only
/* The generators that need no second machine: the module's load probe, and pktgen. */
#include <math.h>

#include "base/progress.h"
#include "measure/throughput/generator.h"
#include "measure/trial.h"
#include "result/environment.h"
#include "result/fields.h"
#include "result/result.h"
#include "scenario/topology.h"

#define GIGABITS 10
#define VERIFIED_PACKETS 16
/* As read in its source: 64, and 16 for the link's header. */
#define PKTGEN_HEADROOM 80

struct staged {
	struct generator generator;
	bool pktgen;
	struct job jobs[MAX_SCENARIOS];
	struct trial trials[MAX_SCENARIOS];
};

static int prepare(struct generator *generator, size_t job, struct srv6_error *err)
{
	struct staged *staged = (void *)generator;
	struct trial *trial = &staged->trials[job];
	uint32_t samples[VERIFIED_PACKETS];

	if (generator->machine->cpus.second == NO_CPU)
		return srv6_refused(err, 0, "traffic needs a second CPU, and this guest has one");
	staged->jobs[job] = generator->plan->jobs[job];
	if (staged->pktgen)
		staged->jobs[job].spec.values[KEY_HEADROOM] = PKTGEN_HEADROOM;
	*trial = (struct trial){ generator->machine, &staged->jobs[job] };
	if (trial_prepare(trial, generator->plan->options.setup, err) ||
	    trial_round(trial, samples, VERIFIED_PACKETS, err))
		return -1;

	generator->emulated = !json_object_get(trial->details, "khz");
	if (!generator->emulated)
		environment_set_tsc(generator->environment, field_integer(trial->details, "khz"));
	json_object_set_new(generator->environment, "init_on_alloc",
			    json_boolean(field_integer(trial->details, "init_on_alloc")));
	/* pktgen's buffers are shared and then copied by veth, so our counts would not be theirs. */
	generator->feeds[job] = (struct feed){
		generator_line_rate(&trial->job->spec, GIGABITS),
		json_pack("{sI so so}", "headroom", field_integer(trial->details, "headroom"),
			  "reallocs_per_packet",
			  staged->pktgen ? json_null() :
					   result_per_packet(trial->details, "reallocs"),
			  "lookups_per_packet",
			  staged->pktgen ? json_null() :
					   result_per_packet(trial->details, "lookups"))
	};
	return 0;
}

static json_t *request_of(const struct staged *staged, size_t job, const struct offer *offer)
{
	const struct trial *trial = &staged->trials[job];
	const uint32_t *values = trial->job->spec.values;
	const struct cpu_pair *cpus = &trial->machine->cpus;
	char line[256];

	if (staged->pktgen)
		return json_pack("{ss si sf sf si si}", "op", "pktgen", "id", trial->id, "pps",
				 offer->pps, "seconds", offer->seconds, "cpu", cpus->second,
				 "forward_cpu", cpus->timed);
	snprintf(line, sizeof(line),
		 "load dev=" IN_DEV " rate=%.0f ms=%.0f cpu=%d forward_cpu=%d headroom=%u flows=%u",
		 offer->pps, offer->seconds * 1000, cpus->second, cpus->timed, values[KEY_HEADROOM],
		 values[KEY_FLOWS] ?: 1);
	return json_pack("{ss si ss}", "op", "probe", "id", trial->id, "line", line);
}

static int run_offer(struct generator *generator, size_t job, struct offer *offer,
		     struct srv6_error *err)
{
	struct message reply;

	if (machine_call(generator->machine, request_of((void *)generator, job, offer), NULL, 0,
			 &reply, err))
		return -1;
	offer->offered = field_integer(reply.body, "offered");
	offer->sent = field_integer(reply.body, "sent");
	offer->received = field_integer(reply.body, "received");
	offer->busy = field_number(reply.body, "busy");
	wire_release(&reply);
	return 0;
}

static int close_staged(struct generator *generator, int ret, struct srv6_error *err)
{
	struct staged *staged = (void *)generator;

	for (size_t job = 0; job < MAX_SCENARIOS; job++)
		json_decref(staged->trials[job].details);
	ret = machine_stop(generator->machine, ret, err);
	free(staged);
	return ret;
}

static const struct generator_ops ops = { prepare, run_offer, close_staged };

struct generator *staged_open(bool pktgen, struct machine_options *options, const struct plan *plan,
			      struct srv6_error *err)
{
	struct staged *staged = calloc(1, sizeof(*staged));
	struct machine *machine = staged ? machine_start(options, err) : NULL;

	if (!machine) {
		if (!staged)
			srv6_no_memory(err);
		free(staged);
		return NULL;
	}
	staged->generator = (struct generator){ &ops, plan, machine,
						environment_describe(machine, options),
						machine->cpus.timed };
	staged->pktgen = pktgen;
	if (pktgen)
		note("pktgen leaves %d bytes of headroom and shares its buffers, so it cannot show the L2 fix, nor count reallocations. It sends a refused packet again, which hides a brief overload",
		     PKTGEN_HEADROOM);
	return &staged->generator;
}
