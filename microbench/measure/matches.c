// SPDX-License-Identifier: GPL-2.0-only
/*
 * Verifies look-ups. The module only reports which prefix each look-up found. The answers are
 * checked here, so that the kernel under test does not judge itself.
 */
#include <sys/param.h>

#include "measure/matches.h"

void matches_begin_line(const struct job *job, char line[CONTROL_LINE_BYTES])
{
	snprintf(line, CONTROL_LINE_BYTES, "%s", job->scenario.family == AF_INET ? "fib4" : "fib6");
	if (job->spec.values[KEY_ENTRY] == ENTRY_INPUT)
		srv6_append(line, CONTROL_LINE_BYTES, " dev=" IN_DEV);
}

static const char *route_text(const struct srv6_prefix *prefix)
{
	char text[SRV6_ADDR_TEXT];

	if (!prefix)
		return "no route";
	return pool_printf("%s/%u", srv6_addr_format(&prefix->addr, text), prefix->len);
}

static int verify_match(const struct instance *instance, const struct srv6_addr *addr,
			const struct srv6bench_match *match, struct srv6_error *err)
{
	const struct reference *reference = instance->reference;
	const struct srv6_prefix prefix = { srv6_addr_from(addr->family, match->prefix),
					    match->len };
	const struct srv6_prefix *found = match->outcome == SRV6BENCH_MISSED ? NULL : &prefix;
	const bool strayed = match->outcome == SRV6BENCH_STRAYED;
	const struct srv6_prefix *wanted;
	const char *found_text;
	char text[SRV6_ADDR_TEXT];

	if (reference)
		wanted = reference_match(reference, addr);
	else
		wanted = tree_match(&instance->job->scenario.tree, addr);

	if (!strayed && prefixes_equal(found, wanted))
		return 0;
	if (!strayed && reference && reference_has_elsewhere(reference, addr, found))
		return 0;
	found_text = strayed ? "a route with another prefix's gateway" : route_text(found);
	return srv6_refused(err, 0, "the look-up of %s found %s, but the table gives %s",
			    srv6_addr_format(addr, text), found_text, route_text(wanted));
}

static int verify_records(struct instance *instance, size_t first, size_t count,
			  const uint8_t *records, struct srv6_error *err)
{
	const struct scenario *scenario = &instance->job->scenario;
	const size_t address_size = srv6_family_bytes(scenario->family);
	const size_t record_size = srv6bench_match_size(address_size);
	const struct srv6_addr own = topology_address(OUT4);

	for (size_t i = 0; i < count; i++) {
		const uint8_t *bytes = scenario->draw.addresses + (first + i) * address_size;
		const struct srv6_addr addr = srv6_addr_from(scenario->family, bytes);
		struct srv6bench_match match = {};

		memcpy(&match, records + i * record_size, record_size);
		if (match.outcome != SRV6BENCH_MISSED)
			instance->hits++;
		if (address_is_special(&addr, &own))
			continue;
		if (verify_match(instance, &addr, &match, err))
			return -1;
		instance->verified++;
	}
	return 0;
}

static int look_up(const struct instance *instance, size_t first, size_t count,
		   struct answer *answer, struct srv6_error *err)
{
	const struct job *job = instance->job;
	char line[CONTROL_LINE_BYTES];

	if (!scenario_needs_module(&job->scenario))
		return instance_verify_in_agent(instance, first, count, answer, err);
	matches_begin_line(job, line);
	srv6_append(line, sizeof(line), " matches=on first=%zu samples=%zu warmup=0 cpu=%d path=%s",
		    first, count, instance->machine->cpus.timed,
		    spec_value_text(&job->spec, KEY_ENTRY));
	return instance_probe(instance, line, answer, err);
}

static int verify_some(struct instance *instance, size_t first, size_t count,
		       struct srv6_error *err)
{
	const struct job *job = instance->job;
	const size_t len = count * srv6bench_match_size(srv6_family_bytes(job->scenario.family));
	struct answer answer;
	int ret;

	if (look_up(instance, first, count, &answer, err))
		return -1;
	if (answer.message.len == len)
		ret = verify_records(instance, first, count, answer.message.data, err);
	else
		ret = srv6_refused(err, 0, "the module did not look up every address");
	wire_release(&answer.message);
	return ret;
}

int matches_verify(struct instance *instance, struct srv6_error *err)
{
	const size_t count = instance->job->scenario.draw.count;

	instance->hits = 0;
	instance->verified = 0;
	for (size_t first = 0; first < count; first += SRV6BENCH_MAX_MATCHES)
		if (verify_some(instance, first, MIN(count - first, SRV6BENCH_MAX_MATCHES), err))
			return -1;
	return 0;
}
