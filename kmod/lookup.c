// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fib4 and fib6 probes time FIB look-ups, cycling through the addresses of a range or a list.
 *
 * Each timed window holds one batch of look-ups, and the sample is their mean. A mean over hits and
 * misses together would be the cost of neither, so the addresses are first sorted into batches of
 * only hits or only misses. If a batch later has both, the routes have changed, and the run fails.
 */
#include <linux/slab.h>
#include <net/ipv6.h>

#include "fib.h"
#include "isolation.h"
#include "probe.h"
#include "tracing.h"

struct lookup_params {
	struct params shared;
	u32 count; /* the number of addresses in the range; 0 if count= was not given */
	struct address step;
	u32 batch;
	enum fib_path path;
	bool keeps_matches;
};

/* An array of IPv4 or IPv6 addresses, packed back to back. */
struct address_list {
	const u8 *bytes;
	u32 count;
};

struct lookups {
	const struct lookup_params *params;
	const struct fib_family *family;
	struct fib_context context;
	struct fib_query queries[SRV6BENCH_MAX_BATCH];
};

/* The state of one pass over an address list. The list's length is a multiple of `batch`. */
struct pass {
	struct lookups *lookups;
	struct address_list list;
	u32 batch;
	u32 first_batch; /* the batch that the operation with index 0 looks up */
};

static void keep_match(struct run *run, const struct lookups *lookups, const void *address,
		       const struct fib_query *query)
{
	const size_t size = srv6bench_match_size(lookups->family->address_size);
	struct srv6bench_match match = { SRV6BENCH_MISSED };

	if (!fib_missed(query))
		lookups->family->identify(&lookups->context, address, query, &match);
	memcpy(run_add_record(run, size), &match, size);
}

static int look_up_batch(struct run *run, void *arg, int index, u32 *sample)
{
	const struct pass *pass = arg;
	struct lookups *lookups = pass->lookups;
	const struct fib_family *family = lookups->family;
	fib_timer *timer = family->timers[lookups->params->path];
	const size_t size = family->address_size;
	const u32 batch = pass->batch;
	const u32 position = run_position(pass->first_batch, index, pass->list.count / batch);
	const u8 *addresses = pass->list.bytes + size * batch * position;
	u32 window, misses = 0;

	for (u32 i = 0; i < batch; i++)
		family->prepare(&lookups->context, addresses + i * size, &lookups->queries[i]);
	tracing_announce(index);
	window = timer(&lookups->context, lookups->queries, batch);
	for (u32 i = 0; i < batch; i++) {
		struct fib_query *query = &lookups->queries[i];

		if (lookups->params->keeps_matches && run_is_timed(run, index))
			keep_match(run, lookups, addresses + i * size, query);
		misses += fib_missed(query);
		fib_release(query);
	}

	if (misses && misses != batch)
		return run_fail(run, -EAGAIN, "the routes changed during the run");
	*sample = DIV_ROUND_CLOSEST(window, batch);
	if (misses)
		*sample |= SRV6BENCH_SAMPLE_MISS;
	return 0;
}

/* The batch of hits, or of misses, that sort_into_batches() is currently filling. */
struct open_batch {
	u8 *bytes;
	/* The addresses in the batch so far; 0 if the next address starts a new batch. */
	u32 filled;
};

/* Fills the rest of a batch by repeating its own addresses. */
static void pad_batch(const struct open_batch *open, u32 batch, size_t size)
{
	if (!open->filled)
		return;
	for (u32 i = open->filled; i < batch; i++)
		memcpy(open->bytes + i * size, open->bytes + (i - open->filled) * size, size);
}

/*
 * Looks up each address of the pass once, and copies it into a batch of hits or a batch of misses
 * in `sorted`, which then becomes the pass's list. The hits keep their order, and so do the misses.
 */
static int sort_into_batches(struct run *run, struct pass *pass, u8 *sorted)
{
	struct pass singly = { pass->lookups, pass->list, .batch = 1 };
	const size_t size = pass->lookups->family->address_size;
	struct open_batch hits = {}, misses = {};
	u32 used = 0;

	for (u32 i = 0; i < singly.list.count; i++) {
		struct open_batch *open;
		u32 sample;
		const int err = run_once(run, look_up_batch, &singly, i, &sample);

		if (err)
			return err;
		open = (sample & SRV6BENCH_SAMPLE_MISS) ? &misses : &hits;
		if (!open->filled) {
			open->bytes = sorted + used * size;
			used += pass->batch;
		}
		memcpy(open->bytes + open->filled * size, singly.list.bytes + i * size, size);
		open->filled = (open->filled + 1) % pass->batch;
	}
	pad_batch(&hits, pass->batch, size);
	pad_batch(&misses, pass->batch, size);
	pass->list = (struct address_list){ sorted, used };
	return 0;
}

static int sample_pass(struct run *run, struct pass *pass)
{
	run->different = pass->list.count / pass->batch;
	return run_sample(run, look_up_batch, pass);
}

static int sample_in_batches(struct run *run, struct pass *pass)
{
	/* Leave room to pad the last batch of hits and the last batch of misses. */
	const u32 room = pass->list.count + 2 * pass->batch;
	u8 *sorted;
	int err;

	sorted = kvmalloc_array(room, pass->lookups->family->address_size,
				GFP_KERNEL | __GFP_NOWARN);
	if (!sorted)
		return run_fail(run, -ENOMEM, "no memory for the batches");
	err = sort_into_batches(run, pass, sorted);
	if (!err)
		err = sample_pass(run, pass);
	kvfree(sorted);
	return err;
}

static void add_details(struct run *run, u32 addresses, u32 batch)
{
	const u32 samples = run->params->samples;
	u32 missed = 0;

	for (u32 i = 0; i < samples; i++)
		if (run->result->samples[i] & SRV6BENCH_SAMPLE_MISS)
			missed++;
	run_detail(run, " addresses=%llu hits=%u misses=%u batch=%u",
		   min_t(u64, addresses, (u64)samples * batch), (samples - missed) * batch,
		   missed * batch, batch);
}

static int time_list(struct run *run, struct lookups *lookups, struct address_list list)
{
	struct params *params = run->params;
	const u32 batch = lookups->params->batch;
	struct pass pass = { lookups, list, batch, .first_batch = params->first / batch };
	int err;

	if (params->first >= list.count)
		return run_fail(run, -EINVAL, "first=%u is beyond the %u addresses", params->first,
				list.count);
	if (params->warmup == PARAM_UNSET)
		params->warmup = run_default_warmup(list.count) / batch;
	run->result->step = DIV_ROUND_UP(run->result->step, batch);
	if (batch > 1)
		err = sample_in_batches(run, &pass);
	else
		err = sample_pass(run, &pass);
	if (err)
		return err;
	add_details(run, list.count, batch);
	return 0;
}

/* Adds two big-endian numbers of `size` bytes. Returns true if the sum overflows. */
static bool add_addresses(u8 *sum, const u8 *a, const u8 *b, int size)
{
	unsigned int carry = 0;

	for (int i = size - 1; i >= 0; i--) {
		carry += a[i] + b[i];
		sum[i] = carry;
		carry >>= 8;
	}
	return carry;
}

static int fill_range(struct run *run, const struct lookups *lookups, u8 *bytes, u32 count)
{
	const size_t size = lookups->family->address_size;
	struct address step = lookups->params->step;

	if (!step.family)
		step.bytes[size - 1] = 1;
	if (!memchr_inv(step.bytes, 0, size))
		return run_fail(run, -EINVAL, "step must not be zero");

	memcpy(bytes, run->params->dst.bytes, size);
	for (u32 i = 1; i < count; i++) {
		u8 *address = bytes + i * size;
		const bool overflows = add_addresses(address, address - size, step.bytes, size);

		if (overflows)
			return run_fail(
				run, -EINVAL,
				"the range passes the last address after %u of %u addresses; reduce count= or step=",
				i, count);
		cond_resched();
	}
	return 0;
}

static int time_range(struct run *run, struct lookups *lookups)
{
	const u32 count = lookups->params->count ?: 1;
	u8 *bytes;
	int err;

	bytes = kvmalloc_array(count, lookups->family->address_size, GFP_KERNEL | __GFP_NOWARN);
	if (!bytes)
		return run_fail(run, -ENOMEM, "no memory for %u addresses", count);
	err = fill_range(run, lookups, bytes, count);
	if (!err)
		err = time_list(run, lookups, (struct address_list){ bytes, count });
	kvfree(bytes);
	return err;
}

/*
 * Times look-ups of the range that starts at dst= or, without dst=, of the list in the `addresses`
 * file.
 */
static int time_addresses(struct run *run, struct lookups *lookups)
{
	const u32 size = lookups->family->address_size;
	const struct blob *written = run->addresses;

	if (run->params->dst.family)
		return time_range(run, lookups);
	if (lookups->params->count || lookups->params->step.family)
		return run_fail(run, -EINVAL, "count= and step= need dst=");
	if (!written->len)
		return run_fail(run, -EINVAL, "give dst=, or write a list to the addresses file");
	if (written->len % size || written->len / size > SRV6BENCH_MAX_ADDRESSES)
		return run_fail(
			run, -EINVAL,
			"the addresses file has %zu bytes; it takes up to %u addresses of %u bytes",
			written->len, SRV6BENCH_MAX_ADDRESSES, size);
	return time_list(run, lookups, (struct address_list){ written->data, written->len / size });
}

/*
 * Allocates the dummy packet for path=input. It has zeroed headers, because a multipath hash or a
 * rule may read them.
 */
static struct sk_buff *make_received_packet(struct net_device *dev)
{
	struct sk_buff *skb = alloc_skb(ETH_ZLEN, GFP_KERNEL);

	if (!skb)
		return NULL;
	skb_put_zero(skb, ETH_ZLEN);
	skb_reset_network_header(skb);
	skb->protocol = htons(ETH_P_IP);
	skb->dev = dev;
	return skb;
}

static int time_input(struct run *run, struct lookups *lookups)
{
	const bool allows_real_devices = true; /* safe, since this probe sends no packets */
	struct net_device *dev;
	int err;

	if (!run->params->dev[0])
		return run_fail(run, -EINVAL, "path=input needs dev=, the device to receive on");
	dev = isolation_begin(run, allows_real_devices);
	if (IS_ERR(dev))
		return PTR_ERR(dev);

	lookups->context.skb = make_received_packet(dev);
	if (lookups->context.skb)
		err = time_addresses(run, lookups);
	else
		err = run_no_memory(run);
	consume_skb(lookups->context.skb);
	isolation_end(run);
	return err;
}

static const struct lookup_params *params_of(const struct run *run)
{
	return container_of(run->params, struct lookup_params, shared);
}

static int reserve_matches(struct run *run, const struct fib_family *family)
{
	const size_t samples = run->params->samples;

	if (params_of(run)->batch > 1 || samples > SRV6BENCH_MAX_MATCHES)
		return run_fail(run, -EINVAL, "matches=on takes no batch=, and up to %u samples",
				SRV6BENCH_MAX_MATCHES);
	return run_reserve_records(run, samples * srv6bench_match_size(family->address_size));
}

static int measure(struct run *run, const struct fib_family *family)
{
	const struct lookup_params *params = params_of(run);
	struct lookups *lookups;
	int err;

	if (params->path != FIB_PATH_INPUT && params->shared.dev[0])
		return run_fail(run, -EINVAL, "dev= needs path=input");
	if (params->keeps_matches) {
		err = reserve_matches(run, family);
		if (err)
			return err;
	}
	lookups = kvzalloc(sizeof(*lookups), GFP_KERNEL);
	if (!lookups)
		return run_no_memory(run);

	lookups->params = params;
	lookups->family = family;
	lookups->context.net = run->net;
	if (params->path == FIB_PATH_INPUT)
		err = time_input(run, lookups);
	else
		err = time_addresses(run, lookups);
	kvfree(lookups);
	return err;
}

static int run_fib4(struct run *run)
{
	return measure(run, &fib_family4);
}

static int run_fib6(struct run *run)
{
	if (!fib_family6.timers[params_of(run)->path])
		return run_fail(
			run, -EOPNOTSUPP,
			"path=table needs fib6_lookup(), which this kernel exports only with CONFIG_NFT_FIB_IPV6=m");
	/* If the kernel was booted with ipv6.disable=1, the IPv6 routing tables do not exist. */
	if (!ipv6_mod_enabled())
		return run_fail(run, -EAFNOSUPPORT, "IPv6 is disabled in this kernel");
	return measure(run, &fib_family6);
}

#define AT(field) offsetof(struct lookup_params, field)

static const char *const paths[] = {
	[FIB_PATH_TABLE] = "table",
	[FIB_PATH_OUTPUT] = "output",
	[FIB_PATH_INPUT] = "input",
	NULL,
};

static const struct param_key key_count = NUMBER_KEY("count", AT(count), 1,
						     SRV6BENCH_MAX_ADDRESSES);
static const struct param_key key_step = ADDRESS_KEY("step", AT(step));
static const struct param_key key_batch = NUMBER_KEY("batch", AT(batch), 1, SRV6BENCH_MAX_BATCH);
static const struct param_key key_path = CHOICE_KEY("path", AT(path), paths);
static const struct param_key key_matches = SWITCH_KEY("matches", AT(keeps_matches), "off", "on");

static const struct param_key *const keys[] = {
	&key_samples, &key_warmup,    &key_cpu,	     &key_dst,	      &key_count, &key_step,
	&key_first,   &key_batch,     &key_evict,    &key_dev,	      &key_path,  &key_matches,
	&key_rcu,     &key_leak_test, &key_deferred, &key_other_cpus, NULL,
};

static const struct lookup_params defaults4 = {
	.shared = PARAMS_DEFAULTS,
	.batch = 1,
	.path = FIB_PATH_TABLE,
};

static const struct lookup_params defaults6 = {
	.shared = PARAMS_DEFAULTS,
	.batch = 1,
	.path = FIB_PATH_OUTPUT,
};

const struct probe fib4_probe = {
	.name = "fib4",
	.keys = keys,
	.defaults = &defaults4.shared,
	.params_size = sizeof(defaults4),
	.family = AF_INET,
	.takes_samples = true,
	.run = run_fib4,
};

const struct probe fib6_probe = {
	.name = "fib6",
	.keys = keys,
	.defaults = &defaults6.shared,
	.params_size = sizeof(defaults6),
	.family = AF_INET6,
	.takes_samples = true,
	.run = run_fib6,
};
