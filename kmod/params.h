/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parameters of a run, and the keys of the control line that set them. This file has the
 * parameters that several probes share. A parameter that only one probe reads is defined in that
 * probe's file. srv6bench(4) says what each key means.
 */
#ifndef KMOD_PARAMS_H
#define KMOD_PARAMS_H

#include <linux/in6.h>
#include <linux/netdevice.h>

#include <srv6bench/abi.h>

/* Marks a number that was not given, for parameters where 0 is a valid value. */
#define PARAM_UNSET U32_MAX
#define PARAM_MAX_CPU 65535

struct address {
	int family; /* AF_INET or AF_INET6; AF_UNSPEC if the address was not given */
	union {
		__be32 v4;
		struct in6_addr v6;
		u8 bytes[sizeof(struct in6_addr)];
	};
};

enum send_path {
	SEND_FORWARD, /* the packet is received on a device */
	SEND_LOCAL, /* the packet is routed and sent as if it were locally generated */
	SEND_SOCKET, /* the packet's payload is written to a real socket */
};

/* The values of input=, which says where a run's flows come from. */
enum input {
	INPUT_FRAME, /* one frame, with the flow's number added to its destination address */
	INPUT_FRAMES, /* each flow has its own frame in the `frames` file */
	INPUT_ADDRESSES, /* one frame, with each flow's destination from the `addresses` file */
};

/* The values of csum=, which correspond to the CHECKSUM_ values of skb->ip_summed. */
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
	/* These members control the sampling loop in run.c. */
	u32 samples, warmup, cpu;
	u32 first; /* the index of the address or flow that the first timed operation uses */
	u32 evict_mib;
	bool awaits_rcu; /* wait for RCU callbacks before each reading of the memory in use */
	u32 leak_test; /* the operations in each pass of the leak test; 0 for no test */
	u32 deferred; /* the most operations whose deferred work is counted; 0 for no count */
	struct cpu_list other_cpus; /* CPUs that repeat the same operation during the run */

	char dev[IFNAMSIZ]; /* the ingress device; empty if not given */
	bool real_devices;

	/* These members describe the frame that frame.c builds. */
	struct address dst, src;
	u32 size, vlan; /* the IP packet's length and the VLAN ID; 0 if not given */

	/* These members describe the flows that traffic.c makes from the frame. */
	enum input input;
	enum packet_outcome outcome;
	u32 flows;
	enum checksum_state csum;
	u32 gso; /* the number of segments in a GSO packet; 0 if not given */

	/* These members control how sender.c passes packets to the stack. */
	u32 headroom;
	u32 burst; /* the number of packets in a burst; 0 if not given */
	enum send_path send_path;
	bool cloned;
	bool cold_dst_cache;
	bool remote_free; /* free_cpu=other: another CPU allocates each packet */
	u32 alloc_cpu;
};

#define PARAMS_DEFAULTS                                                                     \
	{                                                                                   \
		.samples = 10000, .warmup = PARAM_UNSET, .cpu = PARAM_UNSET,                \
		.headroom = SRV6BENCH_IXGBE_HEADROOM, .flows = 1, .alloc_cpu = PARAM_UNSET, \
	}

struct run;
struct param_key;

/* Parses `word`, the text after the key's `=`, and stores the result in `value`. */
typedef int param_parser(struct run *run, const struct param_key *key, const char *word,
			 void *value);

param_parser param_parse_number, param_parse_switch, param_parse_choice, param_parse_address,
	param_parse_device, param_parse_cpus;

struct param_key {
	const char *name;
	size_t offset; /* the offset of the key's field in the probe's struct of parameters */
	param_parser *parse;
	u32 min, max; /* for a number: the allowed range */
	const char *off, *on; /* for a switch: the words for false and true */
	const char *const *choices; /* for a choice: the words in enum order, ending with NULL */
};

/*
 * Initialisers of struct param_key for a field of type u32, bool, enum, struct address, device name
 * and struct cpu_list, in that order.
 */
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
