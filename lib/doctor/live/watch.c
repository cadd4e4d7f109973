// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs `doctor --live`: it attaches the BPF program, collects samples of dropped packets, and turns
 * them into findings. Even a flood of drops has a limited cost. Between two of our reads, the
 * kernel copies only as many samples as fit into the ring buffer, and we store only a limited
 * number of them.
 */
#include <sys/param.h>

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>

#include "live/live.h"

#define MAX_CLASSES 1024
#define RING_BYTES (512 * 1024)
#define READING_MICROSECONDS 100000
#define MAX_SAMPLES_A_CLASS 512
#define MAX_SAMPLES 16384

struct class_tally {
	struct srv6_keyed keyed;
	uint64_t samples; /* the number of samples that we have stored for this class */
	uint64_t drops; /* the number of drops that the kernel has counted in this class */
	const char *reason;
};

/* A group of samples that have the same explanation. Each group becomes one finding. */
struct group {
	struct srv6_keyed keyed;
	struct explanation explanation;
	struct srv6_drops drops;
	double packets;
};

struct watch {
	struct doctor *doctor;
	struct btf *btf;
	int counts, ring, program, attachment;
	struct ring_buffer *reader;
	UT_array samples;
	struct srv6_keymap classes, groups;
	struct kernel_symbols symbols;
	struct srv6_error *err;
};

static struct srv6_key key_of_class(const struct drop_class *class)
{
	struct srv6_key key = { .number = class->reason,
				.metric = class->ifindex,
				.family = class->protocol };

	memcpy(key.bytes, &class->location, sizeof(class->location));
	return key;
}

/*
 * Stores a sample from the ring buffer, unless its class or the whole store is at its limit. A new
 * class still gets one sample stored after other classes have filled the store.
 */
static int keep_sample(void *arg, void *data, size_t size)
{
	const struct drop_sample *sample = data;
	const struct srv6_key key = key_of_class(&sample->class);
	struct watch *watch = arg;
	const bool is_full = utarray_len(&watch->samples) >= MAX_SAMPLES;
	struct class_tally *tally = srv6_keymap_find(&watch->classes, &key);

	if (tally ? is_full || tally->samples == MAX_SAMPLES_A_CLASS :
		    srv6_keymap_count(&watch->classes) == MAX_SAMPLES)
		return 0;
	tally = srv6_keymap_add(&watch->classes, &key, sizeof(*tally), watch->err);
	if (!tally || srv6_array_push(&watch->samples, sample, sizeof(*sample), watch->err))
		return -ENOMEM;
	tally->samples++;
	return 0;
}

static int attach(struct watch *watch, struct srv6_error *err)
{
	struct kernel_layout layout;

	libbpf_set_print(NULL);
	watch->btf = btf__parse_raw("/sys/kernel/btf/vmlinux");
	if (!watch->btf)
		return srv6_refused(
			err, errno,
			"cannot read /sys/kernel/btf/vmlinux, which needs CONFIG_DEBUG_INFO_BTF");
	if (kernel_find_layout(watch->btf, &layout, err))
		return -1;
	watch->counts = bpf_map_create(BPF_MAP_TYPE_PERCPU_HASH, "srv6ctl_counts",
				       sizeof(struct drop_class), sizeof(uint64_t), MAX_CLASSES,
				       NULL);
	if (watch->counts >= 0)
		watch->ring = bpf_map_create(BPF_MAP_TYPE_RINGBUF, "srv6ctl_samples", 0, 0,
					     RING_BYTES, NULL);
	if (watch->ring >= 0)
		watch->reader = ring_buffer__new(watch->ring, keep_sample, watch, NULL);
	if (!watch->reader)
		return srv6_refused(err, errno, "cannot make a BPF map");
	watch->program = program_load(&layout, watch->counts, watch->ring, err);
	if (watch->program < 0)
		return -1;
	watch->attachment = bpf_raw_tracepoint_open("kfree_skb", watch->program);
	return watch->attachment < 0 ?
		       srv6_refused(err, errno, "cannot attach to the tracepoint kfree_skb") :
		       0;
}

static void close_descriptor(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static int read_samples(struct watch *watch)
{
	return watch->reader && ring_buffer__consume(watch->reader) < 0 ?
		       srv6_no_memory(watch->err) :
		       0;
}

static int wait_and_read(struct watch *watch)
{
	struct srv6_examination *examination = watch->doctor->examination;
	const double start = srv6_seconds();

	while (!*examination->stop && srv6_seconds() - start < examination->live_seconds) {
		usleep(READING_MICROSECONDS);
		if (read_samples(watch))
			return -1;
	}
	close_descriptor(&watch->attachment);
	examination->watched_seconds = srv6_seconds() - start;
	return read_samples(watch);
}

static int complete_tally(const struct watch *watch, const struct drop_class *class,
			  struct class_tally *tally)
{
	const int cpus = libbpf_num_possible_cpus();
	uint64_t *counts = cpus > 0 ? calloc(cpus, sizeof(*counts)) : NULL;

	if (!counts)
		return srv6_no_memory(watch->err);
	bpf_map_lookup_elem(watch->counts, class, counts);
	for (int cpu = 0; cpu < cpus; cpu++)
		tally->drops += counts[cpu];
	free(counts);
	tally->drops = MAX(tally->drops, tally->samples);
	tally->reason = kernel_reason_name(watch->btf, class->reason);
	return 0;
}

/*
 * Names the functions on the sample's call stack, up to the first softirq frame. The frames beyond
 * that belong to whatever the CPU was doing before, perhaps in another namespace.
 */
static void name_callers(const struct watch *watch, const struct drop_sample *sample,
			 struct drop *drop)
{
	for (size_t i = 0; i < STACK_FRAMES && sample->stack[i]; i++) {
		const char *name = kernel_function_at(&watch->symbols, sample->stack[i]);

		if (strstr(name, "softirq"))
			return;
		drop->callers[i] = name;
	}
}

static void describe_first(const struct drop *drop, struct srv6_drops *drops)
{
	const struct srv6_packet *packet = &drop->packet;

	snprintf(drops->reason, sizeof(drops->reason), "%s", drop->reason);
	snprintf(drops->function, sizeof(drops->function), "%s", drop->function);
	snprintf(drops->dev, sizeof(drops->dev), "%s", drop->device ? drop->device->name : "");
	if (!packet->nlayers)
		return;
	drops->src = packet->layers->src;
	drops->dst = packet->layers->dst;
	drops->size = packet->layers->size;
	if (packet->nlayers == 1)
		return;
	drops->inner_src = srv6_packet_inner(packet)->src;
	drops->inner_dst = srv6_packet_inner(packet)->dst;
}

/* Adds a sample to its group. Each sample represents an equal share of the drops of its class. */
static int add_to_group(struct watch *watch, const struct drop *drop,
			const struct explanation *explanation, const struct class_tally *tally)
{
	const void *const identity[] = { drop->reason, drop->function, drop->device,
					 explanation->advice };
	struct srv6_key key = { .number = explanation->check, .metric = explanation->is_fault };
	struct group *group;

	srv6_key_digest(&key, identity, sizeof(identity));
	group = srv6_keymap_add(&watch->groups, &key, sizeof(*group), watch->err);
	if (!group)
		return -1;
	if (!group->packets) {
		group->explanation = *explanation;
		describe_first(drop, &group->drops);
	}
	group->packets += (double)tally->drops / (double)tally->samples;
	group->drops.is_estimate |= tally->drops > tally->samples;
	if (drop->packet.nlayers && !srv6_addr_equal(&drop->packet.layers->dst, &group->drops.dst))
		group->drops.has_other_destinations = true;
	return 0;
}

static int explain_sample(struct watch *watch, const struct drop_sample *sample)
{
	const struct srv6_key key = key_of_class(&sample->class);
	struct class_tally *tally = srv6_keymap_find(&watch->classes, &key);
	struct explanation explanation;
	struct drop drop = {};

	if (!tally->reason && complete_tally(watch, &sample->class, tally))
		return -1;
	drop.reason = tally->reason;
	drop.function = kernel_function_at(&watch->symbols, sample->class.location);
	drop.device = srv6_devices_indexed(&watch->doctor->devices, sample->class.ifindex);
	name_callers(watch, sample, &drop);
	srv6_packet_read(sample->bytes, sample->len, &drop.packet);
	if (!explain_drop(watch->doctor, &drop, &explanation))
		return 0;
	return add_to_group(watch, &drop, &explanation, tally);
}

static int most_packets_first(const struct srv6_keyed *left, const struct srv6_keyed *right)
{
	const struct group *a = (const void *)left, *b = (const void *)right;

	return (a->packets < b->packets) - (a->packets > b->packets);
}

static int report_drops(struct watch *watch)
{
	unsigned int number = 0;

	if (utarray_len(&watch->samples) && kernel_symbols_load(&watch->symbols, watch->err))
		return -1;
	srv6_for_each_item(struct drop_sample, sample, &watch->samples)
		if (explain_sample(watch, sample))
			return -1;
	srv6_keymap_sort(&watch->groups, most_packets_first);
	srv6_for_each_keyed(struct group, group, &watch->groups) {
		const struct explanation *explanation = &group->explanation;
		char subject[SRV6_DECIMAL_TEXT];
		struct srv6_finding *finding;

		srv6_decimal(subject, number++);
		finding = doctor_report(watch->doctor, explanation->is_fault, explanation->check,
					subject, "%s", explanation->message);
		if (finding)
			finding->drops = malloc(sizeof(*finding->drops));
		if (!finding || !finding->drops)
			return srv6_no_memory(watch->err);
		*finding->drops = group->drops;
		finding->drops->packets = (uint64_t)(group->packets + 0.5);
		finding->advice = explanation->advice;
	}
	return 0;
}

static int run(struct watch *watch, struct counter_baseline *baseline, struct srv6_error *err)
{
	struct doctor *doctor = watch->doctor;
	struct srv6_examination *examination = doctor->examination;

	if (attach(watch, err)) {
		if (err->errnum == EPERM)
			srv6_hint(err, "that needs root privilege outside any user namespace");
		snprintf(examination->why_blind, sizeof(examination->why_blind), "%.500s",
			 err->text);
	}
	if (doctor_read_counters(doctor, baseline, err) || wait_and_read(watch))
		return -1;
	/* Read the devices and sysctls again, since they may have changed during the watch. */
	srv6_devices_free(&doctor->devices);
	if (srv6_devices_load(doctor->nl, &doctor->devices, err))
		return -1;
	doctor_read_forwarding(doctor);
	return doctor_report_risen_counters(doctor, baseline, err) ?: report_drops(watch);
}

int doctor_watch(struct doctor *doctor, struct srv6_error *err)
{
	struct watch watch = { doctor,	      .counts = -1,	.ring = -1,
			       .program = -1, .attachment = -1, .err = err };
	struct counter_baseline baseline = {};
	const int ret = run(&watch, &baseline, err);

	close_descriptor(&watch.attachment);
	close_descriptor(&watch.program);
	ring_buffer__free(watch.reader);
	close_descriptor(&watch.ring);
	close_descriptor(&watch.counts);
	btf__free(watch.btf);
	srv6_array_free(&watch.samples);
	srv6_keymap_free(&watch.classes);
	srv6_keymap_free(&watch.groups);
	srv6_keymap_free(&baseline.sids);
	kernel_symbols_free(&watch.symbols);
	return ret;
}
