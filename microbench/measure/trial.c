// SPDX-License-Identifier: GPL-2.0-only
#include "measure/trial.h"
#include "result/fields.h"
#include "scenario/frame.h"
#include "scenario/topology.h"

/* Between rounds other scenarios have run, and have taken the caches. */
#define REWARM 100
/* A table's part in the caches is what the look-ups before put there. This is enough to fill them. */
#define MAX_REWARM_LOOKUPS 100000

static int write_file(const struct trial *trial, const char *file, const void *data, size_t len,
		      struct srv6_error *err)
{
	return machine_call(trial->machine,
			    json_pack("{ss si ss}", "op", "write", "id", trial->id, "file", file),
			    data, len, NULL, err);
}

static int probe(const struct trial *trial, const char *line, struct message *reply,
		 struct srv6_error *err)
{
	return machine_call(trial->machine,
			    json_pack("{ss si ss}", "op", "probe", "id", trial->id, "line", line),
			    NULL, 0, reply, err);
}

static const char *lookup_probe(const struct job *job)
{
	return job->spec.scenario->family == AF_INET ? "fib4" : "fib6";
}

static void append_device(const struct job *job, char *line, size_t size)
{
	if (!job_is_lookup(job) || job->spec.values[KEY_ENTRY] == ENTRY_INPUT)
		srv6_append(line, size, " dev=" IN_DEV);
}

/* Every address must hit or miss as the table says. This pass also warms each one. */
static int verify_lookups(struct trial *trial, bool strict, struct srv6_error *err)
{
	const struct job *job = trial->job;
	const struct draw *draw = &job->draw;
	const int family = job->spec.scenario->family;
	char line[128], text[SRV6_ADDR_TEXT];
	struct message reply;
	int ret = 0;

	snprintf(line, sizeof(line), "%s samples=%zu warmup=0 cpu=%d path=%s", lookup_probe(job),
		 draw->count, trial->machine->cpus.timed,
		 key_format(KEY_ENTRY, job->spec.values[KEY_ENTRY], text));
	append_device(job, line, sizeof(line));
	if (probe(trial, line, &reply, err))
		return -1;
	trial->matched = field_integer(reply.body, "hits");
	for (size_t i = 0; strict && !ret && i < reply.len / sizeof(uint32_t); i++) {
		const bool missed = ((const uint32_t *)reply.data)[i] & SRV6BENCH_SAMPLE_MISS;
		const struct srv6_addr addr =
			srv6_addr_from(family, draw->addresses + i * srv6_family_bytes(family));

		if (draw->outcomes[i] == (missed ? OUTCOME_HIT : OUTCOME_MISS))
			ret = srv6_refused(
				err, 0,
				"the look-up of %s %s, though the table has %s route for it",
				srv6_addr_format(&addr, text), missed ? "missed" : "hit",
				missed ? "a" : "no");
	}
	wire_release(&reply);
	return ret;
}

static int hand_input(const struct trial *trial, struct srv6_error *err)
{
	const struct job *job = trial->job;
	struct frame frame;

	if (job_is_lookup(job))
		return write_file(trial, "addresses", job->draw.addresses,
				  job->draw.count * srv6_family_bytes(job->spec.scenario->family),
				  err);
	frame_input(&job->spec, &frame);
	return write_file(trial, "frame", frame.bytes, frame.len, err);
}

static int run_setup(const struct trial *trial, const char *setup, struct srv6_error *err)
{
	const int status = machine_exec(trial->machine, trial->id,
					(const char *[]){ "sh", "-c", setup, NULL }, err);

	return status > 0 ?
		       srv6_refused(err, 0, "the --setup command failed with status %d", status) :
		       status;
}

static int inspect(struct trial *trial, struct srv6_error *err)
{
	struct message reply;

	if (machine_call(trial->machine, json_pack("{ss si}", "op", "inspect", "id", trial->id),
			 NULL, 0, &reply, err))
		return -1;
	trial->routes = field_integer(reply.body, "routes");
	trial->load_seconds = field_number(reply.body, "load_seconds");
	trial->table_bytes = field_integer(reply.body, "table_bytes");
	trial->out_ifindex = (int)field_integer(reply.body, "out_ifindex");
	wire_release(&reply);
	return 0;
}

static int build_stage(struct trial *trial, struct srv6_error *err)
{
	size_t len;
	uint8_t *packed = table_pack(&trial->job->table, &len);
	struct message reply;
	int ret;

	if (!packed)
		return srv6_no_memory(err);
	ret = machine_call(trial->machine,
			   json_pack("{ss ss}", "op", "prepare", "scenario", trial->job->spec.name),
			   packed, len, &reply, err);
	free(packed);
	if (ret)
		return -1;
	trial->id = (int)field_integer(reply.body, "id");
	wire_release(&reply);
	return 0;
}

int trial_prepare(struct trial *trial, const char *setup, struct srv6_error *err)
{
	const struct table *table = &trial->job->table;

	if (build_stage(trial, err))
		return -1;
	if ((setup && run_setup(trial, setup, err)) || inspect(trial, err))
		return -1;
	if (!setup && trial->routes != table->count)
		return srv6_refused(err, 0, "the kernel holds %u routes of the %zu loaded",
				    trial->routes, table->count);
	if (hand_input(trial, err))
		return -1;
	return job_is_lookup(trial->job) ? verify_lookups(trial, !setup, err) : 0;
}

static void append_keys(const struct spec *spec, char *line, size_t size)
{
	char value[12];

	for (int key = 0; key < NKEYS; key++)
		if (key_table[key].for_module && (spec->scenario->keys & KEY_BIT(key)))
			srv6_append(line, size, " %s=%s", key_table[key].name,
				    key_format(key, spec->values[key], value));
}

/* Twice the last level of cache, since none replaces strictly the oldest line. */
static long eviction_mib(void)
{
	const long cache = MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));

	return cache > 0 ? MIN(2 * (cache >> 20) + 1, SRV6BENCH_MAX_EVICT_MIB) : 64;
}

/* After a short warm-up each round would find its part of the table cold, and time the memory. */
static void lookup_line(const struct trial *trial, char *line, size_t size)
{
	const struct job *job = trial->job;
	const uint32_t *values = job->spec.values;
	const size_t before = trial->machine->kind->real_time && !values[KEY_CACHE] ?
				      MIN(job->draw.count, MAX_REWARM_LOOKUPS) / values[KEY_BATCH] :
				      0;

	snprintf(line, size, "%s first=%zu warmup=%zu evict=%ld", lookup_probe(job),
		 (size_t)trial->timed * values[KEY_BATCH] % job->draw.count, MAX(before, REWARM),
		 values[KEY_CACHE] ? eviction_mib() : 0);
}

/* The first round has the module's own, full warm-up, and counts. */
static void packet_line(const struct trial *trial, char *line, size_t size)
{
	const uint32_t flows = trial->job->spec.values[KEY_FLOWS] ?: 1;

	snprintf(line, size, "packet first=%u", trial->timed % flows);
	if (trial->timed)
		srv6_append(line, size, " counters=off warmup=%u", MAX(flows, REWARM));
}

static void control_line(const struct trial *trial, uint32_t count, char *line, size_t size)
{
	const struct cpu_pair *cpus = &trial->machine->cpus;

	(job_is_lookup(trial->job) ? lookup_line : packet_line)(trial, line, size);
	append_device(trial->job, line, size);
	append_keys(&trial->job->spec, line, size);
	srv6_append(line, size, " samples=%u cpu=%d", count, cpus->timed);
	if (trial->job->spec.values[KEY_FREE_CPU] && cpus->second != NO_CPU)
		srv6_append(line, size, " alloc_cpu=%d", cpus->second);
}

static int verify(const struct trial *trial, uint32_t count, const struct message *reply,
		  struct srv6_error *err)
{
	const char *unit = field_text(reply->body, "unit"), *expected = trial->machine->kind->unit;
	const size_t samples_len = count * sizeof(uint32_t);

	if (reply->len < samples_len || field_integer(reply->body, "count") != count)
		return srv6_refused(err, 0, "the module did not give the %u samples asked for",
				    count);
	if (expected && !streq(unit, expected))
		return srv6_refused(err, 0, "this machine's clock counts %s, not %s", unit,
				    expected);
	if (job_is_lookup(trial->job))
		return 0;
	if (field_integer(reply->body, "forwarded") != count ||
	    field_integer(reply->body, "out_ifindex") != trial->out_ifindex)
		return srv6_refused(err, 0, "packets did not leave by the device '" OUT_DEV "'");
	return frame_verify(&trial->job->spec, (const uint8_t *)reply->data + samples_len,
			    reply->len - samples_len, err);
}

int trial_guard(struct trial *trial, struct srv6_error *err)
{
	const bool cloned = trial->job->spec.values[KEY_CLONED];
	struct message reply;
	char line[64];

	snprintf(line, sizeof(line), "guard dev=" IN_DEV " cloned=%s cpu=%d", cloned ? "on" : "off",
		 trial->machine->cpus.timed);
	if (probe(trial, line, &reply, err))
		return -1;
	trial->details = json_incref(reply.body);
	wire_release(&reply);
	return 0;
}

/* The module times no tagged frame before this, and none afterwards if the kernel has the fault. */
static int guard_machine(struct machine *machine, struct srv6_error *err)
{
	struct job job = {};
	struct trial trial = { machine, &job };

	if (spec_parse("encap:vlan=1,reorder_hdr=off", &job.spec, err) ||
	    trial_prepare(&trial, NULL, err) || trial_guard(&trial, err))
		return srv6_context(err, "cannot find out whether tagged frames are safe");
	json_decref(trial.details);
	machine->guarded = true;
	return trial_release(&trial, err);
}

int trial_round(struct trial *trial, uint32_t *samples, uint32_t count, struct srv6_error *err)
{
	struct message reply;
	char line[256];
	int ret;

	if (trial->job->spec.values[KEY_VLAN] && !trial->machine->guarded &&
	    guard_machine(trial->machine, err))
		return -1;
	control_line(trial, count, line, sizeof(line));
	if (probe(trial, line, &reply, err))
		return -1;
	ret = verify(trial, count, &reply, err);
	if (!ret) {
		memcpy(samples, reply.data, count * sizeof(*samples));
		trial->details = trial->details ?: json_incref(reply.body);
		trial->timed += count;
	}
	wire_release(&reply);
	return ret;
}

int trial_release(struct trial *trial, struct srv6_error *err)
{
	return machine_call(trial->machine, json_pack("{ss si}", "op", "release", "id", trial->id),
			    NULL, 0, NULL, err);
}
