/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parameters of a run, and the keys of the control line that set them. Those here are read by
 * code that several probes share. One that only a probe's own file reads is defined in that file.
 * srv6bench(4) says what each means.
 */
#ifndef KMOD_PARAMS_H
#define KMOD_PARAMS_H

#include <linux/in6.h>
#include <linux/netdevice.h>

#include <srv6bench/abi.h>

/* A number that was not given, where 0 is a value like any other. */
#define PARAM_UNSET U32_MAX
#define PARAM_MAX_CPU 65535

struct address {
	int family; /* AF_UNSPEC: not given */
	union {
		__be32 v4;
		struct in6_addr v6;
		u8 bytes[sizeof(struct in6_addr)];
	};
};

enum send_path {
	SEND_FORWARD, /* the packet is received on a device */
	SEND_LOCAL, /* it is sent as a socket's would be */
	SEND_SOCKET, /* its payload is written to a real socket */
};

/* Where the flows come from. */
enum input {
	INPUT_FRAME, /* one frame, with the flow's number added to its destination */
	INPUT_FRAMES, /* a frame each, from the `frames` file */
	INPUT_ADDRESSES, /* one frame, with a destination each from the `addresses` file */
};

/* As skb->ip_summed. */
enum checksum_state {
	SUM_NONE,
	SUM_PARTIAL,
	SUM_COMPLETE,
};

struct cpu_list {
	u32 count;
	u32 cpus[SRV6BENCH_MAX_CPUS - 1];
};

struct params {
	/* The sampling loop's. */
	u32 samples, warmup, cpu;
	u32 first; /* the address or flow of the first timed operation */
	u32 evict_mib;
	bool awaits_rcu; /* before each reading of the memory in use */
	u32 leak_test; /* operations in each pass of that test; 0 for no test */
	u32 deferred; /* operations whose deferred work is counted; 0 for none */
	struct cpu_list other_cpus; /* that run the same operations meanwhile */

	char dev[IFNAMSIZ]; /* the ingress device; empty if not given */
	bool real_devices;

	/* The frame's. */
	struct address dst, src;
	u32 size, vlan; /* 0 if not given */

	/* The traffic's. */
	enum input input;
	enum packet_outcome outcome;
	u32 flows;
	enum checksum_state csum;
	u32 gso; /* segments; 0 if not given */

	/* The sender's. */
	u32 headroom;
	u32 burst; /* packets; 0 if not given */
	enum send_path send_path;
	bool cloned;
	bool cold_dst_cache;
	bool remote_free; /* free_cpu=other */
	u32 alloc_cpu;
};

#define PARAMS_DEFAULTS                                                                     \
	{                                                                                   \
		.samples = 10000, .warmup = PARAM_UNSET, .cpu = PARAM_UNSET,                \
		.headroom = SRV6BENCH_IXGBE_HEADROOM, .flows = 1, .alloc_cpu = PARAM_UNSET, \
	}

struct run;
struct param_key;

/* Checks the word after the key's `=`, and stores it in `value`. */
typedef int param_parser(struct run *run, const struct param_key *key, const char *word,
			 void *value);

param_parser param_parse_number, param_parse_switch, param_parse_choice, param_parse_address,
	param_parse_device, param_parse_cpus;

struct param_key {
	const char *name;
	size_t offset; /* of its field, from the start of the probe's parameters */
	param_parser *parse;
	u32 min, max; /* a number's */
	const char *off, *on; /* a switch's words */
	const char *const *choices; /* a choice's words, by their enumerators; NULL ends them */
};

/* Keys for a field that is a u32, a bool, an enum, a struct address and a device's name. */
/* clang-format off */
#define NUMBER_KEY(name, offset, least, most) \
	{ name, offset, param_parse_number, .min = (least), .max = (most) }
#define SWITCH_KEY(name, offset, off_word, on_word) \
	{ name, offset, param_parse_switch, .off = (off_word), .on = (on_word) }
#define CHOICE_KEY(name, offset, words) { name, offset, param_parse_choice, .choices = (words) }
#define ADDRESS_KEY(name, offset) { name, offset, param_parse_address }
#define DEVICE_KEY(name, offset) { name, offset, param_parse_device }
#define CPUS_KEY(name, offset) { name, offset, param_parse_cpus }
/* clang-format on */

extern const struct param_key key_samples, key_warmup, key_cpu, key_first, key_evict, key_rcu,
	key_leak_test, key_deferred, key_other_cpus;
extern const struct param_key key_dev, key_real_devices;
extern const struct param_key key_dst, key_src, key_size, key_vlan;
extern const struct param_key key_input, key_flows, key_csum, key_gso, key_outcome;
extern const struct param_key key_headroom, key_burst, key_send_path, key_cloned, key_dst_cache,
	key_free_cpu, key_alloc_cpu;

#endif
