// SPDX-License-Identifier: GPL-2.0-only
/*
 * Verifies the frames that a packet scenario forwards. For each frame that comes out, the expected
 * frame is built again from the scenario's catalogue entry.
 */
#include <errno.h>

#include "base/errors.h"
#include "measure/arrivals.h"
#include "measure/support.h"
#include "scenario/routing.h"

static int verify_shape(const struct instance *instance, const struct packet_shape *shape,
			const struct arrival *arrival, struct srv6_error *err)
{
	struct frame expected;

	if (arrival->ifindex != instance->facts.out_ifindex)
		return srv6_refused(err, 0, "packets did not leave by the device '" OUT_DEV "'");
	packet_leaving(&instance->job->spec, shape, &expected);
	if (frame_verify(&expected, arrival->frame.bytes, arrival->frame.len, err))
		return job_accept_difference(instance->job, err);
	return 0;
}

static uint8_t path_taken(const struct instance *instance, const struct arrival *arrival)
{
	return routing_path_taken(&instance->job->spec, arrival->frame.bytes, arrival->frame.len);
}

int arrivals_verify_one(const struct instance *instance, const struct arrival *arrival,
			struct srv6_error *err)
{
	struct packet_shape shape = routing_shape_of_flow(&instance->job->scenario, arrival->flow);

	shape.place = arrival->place;
	if (instance->job->spec.values[KEY_ECMP] > 1)
		shape.path = path_taken(instance, arrival);
	return verify_shape(instance, &shape, arrival, err);
}

static int hint_of_route(const struct arrival *arrival, struct srv6_error *err)
{
	return srv6_hint(err, "the route was %s", arrival->is_cold ? "cold" : "warm");
}

static int locate(const struct job *job, const struct arrival *arrival, struct srv6_error *err)
{
	const struct scenario *scenario = &job->scenario;
	char text[SRV6_ADDR_TEXT];
	struct srv6_addr destination;

	if (spec_train(&job->spec) > 1)
		srv6_context(err, "frame %u of %u", arrival->place + 1, spec_train(&job->spec));
	if (scenario->draw.count) {
		destination = scenario_address(scenario, arrival->flow);
		return srv6_context(err, "the packet to %s", srv6_addr_format(&destination, text));
	}
	if (!scenario_has_list(scenario))
		hint_of_route(arrival, err);
	return scenario->flows > 1 ? srv6_context(err, "flow %u", arrival->flow) : -1;
}

struct flow_pass {
	const struct instance *instance;
	uint64_t paths; /* bit N is set if a flow took ECMP path N */
};

static int verify_flow(const struct arrival *arrival, void *arg, struct srv6_error *err)
{
	struct flow_pass *pass = arg;

	if (arrivals_verify_one(pass->instance, arrival, err))
		return locate(pass->instance->job, arrival, err);
	pass->paths |= 1ULL << path_taken(pass->instance, arrival);
	return 0;
}

/*
 * The kernel's hash decides which flow takes which ECMP path, so that is not checked. But with
 * enough flows, every path must be used.
 */
static int verify_spread(const struct instance *instance, struct srv6_error *err)
{
	const uint32_t paths = instance->job->spec.values[KEY_ECMP];
	const uint32_t flows = instance->job->scenario.flows;
	const uint32_t least = MIN(paths, flows / FLOWS_TO_FIND_A_PATH);

	if (instance->paths_taken < least)
		return srv6_refused(err, 0, "%u flows took only %u of the %u paths", flows,
				    instance->paths_taken, paths);
	return 0;
}

/*
 * Improves the error for a lost GSO packet or burst. The module's hint is to check the routes, but
 * such packets are most often lost in segmentation.
 */
static int explain_failure(const struct instance *instance, struct srv6_error *err)
{
	if (err->errnum != ENOLINK || spec_train(&instance->job->spec) == 1)
		return -1;
	err->text[strcspn(err->text, ";")] = '\0';
	return srv6_hint(
		err,
		"this kernel may be unable to segment such packets, which 'srv6bench check gso' tests");
}

int arrivals_verify_flows(struct instance *instance, struct srv6_error *err)
{
	const uint32_t flows = instance->job->scenario.flows;
	struct flow_pass pass = { instance };
	const struct inspection inspection = { 0, flows, .visit = verify_flow, &pass };

	if (inspection_run(instance, &inspection, err))
		return explain_failure(instance, err);
	instance->verified = flows;
	instance->paths_taken = __builtin_popcountll(pass.paths);
	return verify_spread(instance, err);
}

struct case_pass {
	const struct instance *instance;
	const struct packet_case *row;
};

static int verify_arrival_of_case(const struct arrival *arrival, void *arg, struct srv6_error *err)
{
	const struct case_pass *pass = arg;
	int ret = 0;

	if (pass->row->group != CASES_DROPS)
		ret = verify_shape(pass->instance, &pass->row->shape, arrival, err);
	else if (arrival->frame.len)
		ret = srv6_refused(err, 0, "it must be dropped, but came out");
	return ret ? hint_of_route(arrival, err) : 0;
}

static int verify_case(struct instance *instance, const struct packet_case *row,
		       struct srv6_error *err)
{
	const struct request request = { REQUEST_SET_FRAME, instance->netns };
	struct case_pass pass = { instance, row };
	const struct inspection inspection = { 0, 1, row->group == CASES_DROPS,
					       verify_arrival_of_case, &pass };
	struct frame frame;

	packet_arriving(&instance->job->spec, &row->shape, &frame);
	if (machine_call(instance->machine, &request, frame.bytes, frame.len, NULL, err))
		return -1;
	return inspection_run(instance, &inspection, err);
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
		if (verify_case(instance, row, err)) {
			srv6_context(err, "a packet %s", row->name);
			if (instance->machine->lost || job_accept_difference(instance->job, err))
				return -1;
		}
		if (row->group == CASES_DROPS)
			tally->dropped++;
		else
			tally->forwarded++;
	}
	return 0;
}

int arrivals_verify_cases(struct machine *machine, const struct job *timed, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err)
{
	const struct spec own_spec = cases_spec(&timed->spec);
	const char *config = support_read_config(machine, err);
	struct job job;
	struct instance instance = { machine, &job };
	bool has_hmac;
	int ret;

	if (!config || job_make(&own_spec, &job, err))
		return -1;
	job.differences = timed->differences;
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
