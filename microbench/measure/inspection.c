// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the module's "inspect" probe. One run sends only as many flows as the probe has room to
 * record, so it is repeated until all flows have been sent.
 */
#include "measure/guard.h"
#include "measure/inspection.h"

/* The part of the probe's output that has not been parsed yet. */
struct records {
	const uint8_t *next;
	size_t len;
};

static int take_record(struct records *records, struct arrival *arrival, struct srv6_error *err)
{
	struct srv6bench_arrival record = {};

	memcpy(&record, records->next, MIN(sizeof(record), records->len));
	if (records->len < sizeof(record) + record.len)
		return srv6_refused(err, 0, "the module did not send every packet");
	arrival->ifindex = record.ifindex;
	arrival->frame = (struct frame_view){ records->next + sizeof(record), record.len };
	records->next += sizeof(record) + record.len;
	records->len -= sizeof(record) + record.len;
	return 0;
}

static int visit_operation(const struct inspection *inspection, struct records *records,
			   struct arrival arrival, struct srv6_error *err)
{
	char outcome[256];

	for (;; arrival.place++) {
		if (take_record(records, &arrival, err))
			return -1;
		if (!arrival.ifindex)
			break;
		if (inspection->visit(&arrival, inspection->arg, err))
			return -1;
	}
	if (!arrival.frame.len)
		return inspection->visit(&arrival, inspection->arg, err);
	snprintf(outcome, sizeof(outcome), "%.*s", (int)arrival.frame.len, arrival.frame.bytes);
	return inspection->conclude ?
		       inspection->conclude(arrival.flow, outcome, inspection->arg, err) :
		       0;
}

static int visit_flows(const struct job *job, const struct inspection *inspection, uint32_t first,
		       const struct answer *answer, struct srv6_error *err)
{
	struct records records = { answer->message.data, answer->message.len };

	if (!answer->reply.probe.inspected)
		return srv6_refused(err, 0, "the module did not send every packet");
	for (uint32_t i = 0; inspection->visit && i < answer->reply.probe.inspected; i++) {
		const struct arrival cold = { first + i, .is_cold = true }, warm = { first + i };

		if (!scenario_has_list(&job->scenario) &&
		    visit_operation(inspection, &records, cold, err))
			return -1;
		if (visit_operation(inspection, &records, warm, err))
			return -1;
	}
	return 0;
}

void inspection_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	const int second_cpu = instance->machine->cpus.second;

	if (instance->job->spec.values[KEY_FREE_CPU] == FREE_CPU_OTHER && second_cpu != NO_CPU)
		srv6_append(line, CONTROL_LINE_BYTES, " alloc_cpu=%d", second_cpu);
}

static int probe(struct instance *instance, uint32_t first, uint32_t count, bool keeps_drops,
		 struct answer *answer, struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];

	snprintf(line, sizeof(line),
		 "inspect dev=" IN_DEV " ends=on settle=%s first=%u count=%u drops=%s",
		 instance->has_settled ? "off" : "on", first, count, keeps_drops ? "keep" : "fail");
	instance->has_settled = true;
	inspection_append_alloc_cpu(instance, line);
	instance_append_keys(instance, line);
	return instance_probe(instance, line, answer, err);
}

int inspection_run(struct instance *instance, const struct inspection *inspection,
		   struct srv6_error *err)
{
	const uint32_t end = inspection->first + inspection->count;

	if (guard_before_tags(instance, err))
		return -1;
	for (uint32_t first = inspection->first; first < end;) {
		struct answer answer;
		int ret;

		if (probe(instance, first, MIN(end - first, SRV6BENCH_MAX_INSPECTED),
			  inspection->keeps_drops, &answer, err))
			return -1;
		ret = visit_flows(instance->job, inspection, first, &answer, err);
		first += answer.reply.probe.inspected;
		if (!instance->has_been_timed)
			instance->is_delayed = answer.reply.probe.delayed >=
					       answer.reply.probe.inspected;
		wire_release(&answer.message);
		if (ret)
			return -1;
	}
	return 0;
}

static int collect(const struct arrival *arrival, void *arg, struct srv6_error *err)
{
	if (arrival->is_cold || !arrival->frame.len)
		return 0;
	return frame_list_copy(arg, arrival->frame.bytes, arrival->frame.len,
			       (struct frame_origin){ .number = arrival->flow }, err);
}

int inspection_collect(struct instance *instance, struct frame_list *output, struct srv6_error *err)
{
	const struct inspection inspection = { 0, instance->job->scenario.flows,
					       .keeps_drops = true, collect, output };

	return inspection_run(instance, &inspection, err);
}
