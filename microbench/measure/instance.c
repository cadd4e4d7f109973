// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends the agent the requests that all kinds of measurement share: install, probe, time, remove.
 */
#include "measure/instance.h"
#include "measure/setup.h"
#include "measure/support.h"
#include "protocol/scenario_pack.h"

/*
 * The number of operations over which deferred work is counted. It is large enough to show work
 * that is deferred only once in thousands of operations. A run with few samples uses fewer.
 */
#define DEFERRED_OPERATIONS 32768
#define EXACT_DEFERRED_OPERATIONS 4096
#define DEFERRED_OPERATIONS_A_SAMPLE 8
/*
 * The number of operations over which deferred work is counted if packets are delayed, as by netem.
 * It is small, since each packet may be queued for a jiffy or more.
 */
#define DELAYED_DEFERRED_OPERATIONS 4
/*
 * If a scenario has at most this many different operations, each is counted at least twice, so that
 * a count that an interrupt has inflated can be recognised.
 */
#define MOST_COUNTED_TWICE 512

static int check_cpus(const struct instance *instance, struct srv6_error *err)
{
	const unsigned int wanted = instance->is_alone ? 1 : spec_cpus(&instance->job->spec);
	const unsigned int have = cpus_count(&instance->machine->cpus);

	if (have < wanted)
		return srv6_refused(err, 0, "it needs %u CPUs, and the kernel has %u", wanted,
				    have);
	return 0;
}

static int send_scenario(struct instance *instance, struct srv6_error *err)
{
	const struct request request = { REQUEST_INSTALL, NO_NETNS, instance->machine->cpus,
					 .is_alone = instance->is_alone,
					 .is_unweighed = instance->job->is_unweighed };
	struct answer answer;
	size_t len;
	void *packed = scenario_pack(&instance->job->scenario, &len);
	int ret;

	if (!packed)
		return srv6_no_memory(err);
	ret = machine_call(instance->machine, &request, packed, len, &answer, err);
	free(packed);
	/*
	 * support_judge_refusal() needs the module to read the kernel's configuration. So if the
	 * scenario runs without the module, return libsrv6's error unchanged.
	 */
	if (ret && !scenario_needs_module(&instance->job->scenario))
		return -1;
	if (ret)
		return support_judge_refusal(instance->machine,
					     &instance->job->scenario.requirements, err);
	instance->netns = answer.reply.netns;
	wire_release(&answer.message);
	return 0;
}

static int run_setup(const struct instance *instance, const char *setup, struct srv6_error *err)
{
	const char *const argv[] = { "sh", "-c", setup, NULL };
	const int status = machine_exec(instance->machine, instance->netns, argv, err);

	if (status > 0)
		return srv6_refused(err, 0, "the --setup command failed with status %d", status);
	return status;
}

static int inspect(struct instance *instance, bool lists_routes, struct srv6_error *err)
{
	const struct request request = { lists_routes ? REQUEST_LIST_ROUTES : REQUEST_INSPECT,
					 instance->netns };
	struct answer answer;

	if (machine_call(instance->machine, &request, NULL, 0, &answer, err))
		return -1;
	instance->facts = answer.reply.facts;
	if (lists_routes)
		instance->reference = reference_unpack(answer.message.data, answer.message.len,
						       err);
	wire_release(&answer.message);
	return lists_routes && !instance->reference ? -1 : 0;
}

int instance_install(struct instance *instance, const char *setup, struct srv6_error *err)
{
	const struct scenario *scenario = &instance->job->scenario;
	const size_t loaded = scenario_loads_table(scenario) ? scenario->table.count : 0;

	if (job_check_shell(instance->job, instance->machine->kind, err) ||
	    check_cpus(instance, err) || send_scenario(instance, err))
		return -1;
	if (instance->job->scenario.file && setup_file(instance, err))
		return -1;
	if (scenario->tunnels.count && setup_frames(instance, &scenario->tunnels, err))
		return -1;
	if (setup && run_setup(instance, setup, err))
		return -1;
	if (inspect(instance, setup && loaded && !instance->job->scenario.flows, err))
		return -1;
	/* Check the number of routes, unless a --setup command may have added or deleted some. */
	if (!setup && loaded && instance->facts.routes != loaded)
		return srv6_refused(err, 0, "the kernel holds %u routes of the %zu loaded",
				    instance->facts.routes, loaded);
	return 0;
}

int instance_remove(const struct instance *instance, struct srv6_error *err)
{
	const struct request request = { REQUEST_REMOVE, instance->netns };

	if (instance->reference)
		reference_empty(instance->reference);
	return machine_call(instance->machine, &request, NULL, 0, NULL, err);
}

static int probe(const struct instance *instance, const char *line, bool is_timed,
		 struct answer *answer, struct srv6_error *err)
{
	const struct request request = { REQUEST_PROBE, instance->netns, .is_timed = is_timed };

	return machine_call(instance->machine, &request, line, strlen(line), answer, err);
}

int instance_probe(const struct instance *instance, const char *line, struct answer *answer,
		   struct srv6_error *err)
{
	return probe(instance, line, false, answer, err);
}

void instance_append_flows(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	const struct scenario *scenario = &instance->job->scenario;

	if (scenario->flows)
		srv6_append(line, CONTROL_LINE_BYTES, " flows=%u", scenario->flows);
	if (scenario_has_list(scenario))
		srv6_append(line, CONTROL_LINE_BYTES, " input=%s",
			    scenario->file || scenario->tunnels.count ? "frames" : "addresses");
}

void instance_append_keys(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	const struct spec *spec = &instance->job->spec;

	srv6_append(line, CONTROL_LINE_BYTES, " cpu=%d", instance->machine->cpus.timed);
	instance_append_flows(instance, line);
	for (int key = 0; key < NKEYS; key++)
		if (key_table[key].for_module && spec_takes(spec, key))
			srv6_append(line, CONTROL_LINE_BYTES, " %s=%s", key_table[key].name,
				    spec_value_text(spec, key));
}

static int check_samples(const struct instance *instance, uint32_t count,
			 const struct answer *answer, struct srv6_error *err)
{
	const struct unit *expected = instance->machine->kind->unit;
	const struct probe_result *result = &answer->reply.probe;
	const struct unit *unit = unit_find(clock_units, result->unit);

	if (result->count != count || answer->message.len < count * sizeof(uint32_t))
		return srv6_refused(err, 0, "the module did not give the %u samples asked for",
				    count);
	if (!unit)
		return srv6_refused(err, 0, "the module's unit, '%s', is unknown", result->unit);
	if (expected && unit != expected)
		return srv6_refused(err, 0, "this machine's clock counts %s, not %s", unit->name,
				    expected->name);
	return 0;
}

static int take_samples(struct instance *instance, struct round *round, struct answer *answer,
			struct srv6_error *err)
{
	if (check_samples(instance, round->count, answer, err)) {
		wire_release(&answer->message);
		return -1;
	}
	memcpy(round->samples, answer->message.data, round->count * sizeof(*round->samples));
	round->result = answer->reply.probe;
	if (!instance->has_been_timed)
		instance->first_round = round->result;
	instance->has_been_timed = true;
	return 0;
}

int instance_verify_in_agent(const struct instance *instance, uint32_t first, uint32_t count,
			     struct answer *answer, struct srv6_error *err)
{
	const struct request request = { REQUEST_VERIFY, instance->netns, instance->machine->cpus,
					 .timing = { first, count } };

	return machine_call(instance->machine, &request, NULL, 0, answer, err);
}

int instance_time_in_agent(struct instance *instance, uint32_t warmup, struct round *round,
			   struct srv6_error *err)
{
	const struct request request = { REQUEST_TIME, instance->netns, instance->machine->cpus,
					 .timing = { round->start, round->count, warmup,
						     round->deferred, round->is_traced },
					 .is_timed = true };
	struct answer answer;

	if (machine_call(instance->machine, &request, NULL, 0, &answer, err) ||
	    take_samples(instance, round, &answer, err))
		return -1;
	if (round->overlaps)
		memcpy(round->overlaps, (const uint32_t *)answer.message.data + round->count,
		       round->count * sizeof(*round->overlaps));
	wire_release(&answer.message);
	return 0;
}

uint32_t instance_deferred_length(const struct instance *instance, uint32_t samples)
{
	const struct job *job = instance->job;
	const struct scenario *scenario = &job->scenario;
	uint32_t different = scenario->flows ?:
					       howmany(scenario->draw.count, spec_batch(&job->spec));
	uint32_t least = MIN(DEFERRED_OPERATIONS, (uint64_t)samples * DEFERRED_OPERATIONS_A_SAMPLE);

	/* Exact counts are compared with each other, so they must not depend on --samples. */
	if (machine_kind_is_exact(instance->machine->kind))
		least = EXACT_DEFERRED_OPERATIONS;
	if (instance->is_delayed)
		least = DELAYED_DEFERRED_OPERATIONS;
	/*
	 * With few samples, a run times only some of the flows or addresses. A scenario file is the
	 * exception, since all its frames are always timed.
	 */
	if (!scenario->file)
		different = MIN(different, MAX(samples, MOST_COUNTED_TWICE));
	different = MAX(different, 1);
	if (different <= MOST_COUNTED_TWICE)
		least = MAX(least, 2 * different);
	return roundup(least, different);
}

static void append_other_cpus(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	for (uint32_t i = 0; !instance->is_alone && i + 1 < instance->job->spec.values[KEY_CPUS];
	     i++)
		srv6_append(line, CONTROL_LINE_BYTES, "%s%d",
			    i ? "," : " other_cpus=", cpus_other(&instance->machine->cpus, i));
}

int instance_time(struct instance *instance, char line[CONTROL_LINE_BYTES], struct round *round,
		  struct answer *answer, struct srv6_error *err)
{
	instance_append_keys(instance, line);
	srv6_append(line, CONTROL_LINE_BYTES, " samples=%u", round->count);
	if (round->leak_test)
		srv6_append(line, CONTROL_LINE_BYTES, " leak_test=%u", round->leak_test);
	if (round->deferred)
		srv6_append(line, CONTROL_LINE_BYTES, " deferred=%u", round->deferred);
	append_other_cpus(instance, line);
	if (probe(instance, line, true, answer, err))
		return -1;
	return take_samples(instance, round, answer, err);
}
