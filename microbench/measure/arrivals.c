// SPDX-License-Identifier: GPL-2.0-only
/* The module's inspect probe sends each packet twice, cold and then warm, and keeps what arrives. */
#include <sys/param.h>

#include "base/errors.h"
#include "measure/arrivals.h"
#include "measure/support.h"

static const char *const temperatures[] = { "cold", "warm" };

/* What is left of the probe's records. */
struct records {
	const uint8_t *next;
	size_t len;
};

/* `expected` is NULL if the packet must be dropped. */
static int verify_arrival(const struct instance *instance, struct records *records,
			  const struct frame *expected, struct srv6_error *err)
{
	struct srv6bench_arrival arrival = {};
	const uint8_t *frame = records->next + sizeof(arrival);

	memcpy(&arrival, records->next, MIN(sizeof(arrival), records->len));
	if (records->len < sizeof(arrival) + arrival.len)
		return srv6_refused(err, 0, "the module did not send every packet");
	records->next += sizeof(arrival) + arrival.len;
	records->len -= sizeof(arrival) + arrival.len;

	if (!expected)
		return arrival.len ? srv6_refused(err, 0, "it must be dropped, but came out") : 0;
	if (arrival.ifindex != instance->facts.out_ifindex)
		return srv6_refused(err, 0, "packets did not leave by the device '" OUT_DEV "'");
	return frame_verify(expected, frame, arrival.len, err);
}

static int verify_both_arrivals(const struct instance *instance, struct records *records,
				const struct frame *expected, struct srv6_error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(temperatures); i++)
		if (verify_arrival(instance, records, expected, err))
			return srv6_hint(err, "the route was %s", temperatures[i]);
	return 0;
}

void arrivals_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	const int second_cpu = instance->machine->cpus.second;

	if (instance->job->spec.values[KEY_FREE_CPU] == FREE_CPU_OTHER && second_cpu != NO_CPU)
		srv6_append(line, CONTROL_LINE_BYTES, " alloc_cpu=%d", second_cpu);
}

/* `more` has keys for the control line. */
static int inspect(struct instance *instance, const char *more, struct answer *answer,
		   struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];

	snprintf(line, sizeof(line), "inspect dev=" IN_DEV " settle=%s %s",
		 instance->has_settled ? "off" : "on", more);
	instance->has_settled = true;
	arrivals_append_alloc_cpu(instance, line);
	instance_append_keys(instance, line);
	return instance_probe(instance, line, answer, err);
}

static int verify_flow_records(const struct instance *instance, uint32_t first, uint32_t count,
			       const struct message *message, struct srv6_error *err)
{
	const struct spec *spec = &instance->job->spec;
	struct records records = { message->data, message->len };

	for (uint32_t flow = first; flow < first + count; flow++) {
		const struct packet_shape shape = { .flow = flow };
		struct frame expected;

		packet_leaving(spec, &shape, &expected);
		if (verify_both_arrivals(instance, &records, &expected, err) == 0)
			continue;
		return spec_flows(spec) > 1 ? srv6_context(err, "flow %u", flow) : -1;
	}
	return 0;
}

int arrivals_verify_flows(struct instance *instance, struct srv6_error *err)
{
	const uint32_t flows = spec_flows(&instance->job->spec);

	for (uint32_t first = 0; first < flows; first += SRV6BENCH_MAX_INSPECTED) {
		const uint32_t count = MIN(flows - first, SRV6BENCH_MAX_INSPECTED);
		struct answer answer;
		int ret;

		if (inspect(instance, pool_printf("first=%u count=%u", first, count), &answer, err))
			return -1;
		ret = verify_flow_records(instance, first, count, &answer.message, err);
		wire_release(&answer.message);
		if (ret)
			return -1;
	}
	instance->verified = flows;
	return 0;
}

static int verify_case(struct instance *instance, const struct packet_case *row,
		       struct srv6_error *err)
{
	const struct request request = { REQUEST_SET_FRAME, instance->netns };
	const struct spec *spec = &instance->job->spec;
	const bool is_dropped = row->group == CASES_DROPS;
	struct records records;
	struct answer answer;
	struct frame frame;
	int ret;

	packet_arriving(spec, &row->shape, &frame);
	if (machine_call(instance->machine, &request, frame.bytes, frame.len, NULL, err))
		return -1;
	if (inspect(instance, is_dropped ? "drops=keep" : "", &answer, err))
		return -1;
	if (!is_dropped)
		packet_leaving(spec, &row->shape, &frame);
	records = (struct records){ answer.message.data, answer.message.len };
	ret = verify_both_arrivals(instance, &records, is_dropped ? NULL : &frame, err);
	wire_release(&answer.message);
	return ret;
}

static int verify_each_case(struct instance *instance, enum case_group groups, bool has_hmac,
			    struct case_tally *tally, struct srv6_error *err)
{
	for (size_t i = 0; i < npacket_cases; i++) {
		const struct packet_case *row = &packet_cases[i];

		if (!(row->group & groups) || !row->applies(&instance->job->spec))
			continue;
		if (row->shape.signature != SIGNATURE_NONE && !has_hmac)
			continue;
		if (verify_case(instance, row, err))
			return srv6_context(err, "a packet %s", row->name);
		if (row->group == CASES_DROPS)
			tally->dropped++;
		else
			tally->forwarded++;
	}
	return 0;
}

int arrivals_verify_cases(struct machine *machine, const struct spec *spec, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err)
{
	const struct spec own_spec = cases_spec(spec);
	const char *config = support_read_config(machine, err);
	struct job job;
	struct instance instance = { machine, &job };
	bool has_hmac;
	int ret;

	if (!config || job_make(&own_spec, &job, err))
		return -1;
	has_hmac = support_has_option(config, HMAC_OPTION);
	cases_add_decoys(&own_spec, has_hmac, &job.scenario);
	if (instance_install(&instance, NULL, err))
		return -1;
	*tally = (struct case_tally){};
	ret = verify_each_case(&instance, groups, has_hmac, tally, err);
	if (!machine->lost)
		ret |= instance_remove(&instance, first_error(ret, err));
	return ret;
}
