/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of `srv6ctl doctor --live`. A BPF program on the tracepoint skb:kfree_skb counts the
 * packets that are dropped in this network namespace, and copies samples of them. Afterwards we
 * explain each sample, from the kernel's drop reason, the call stack, the packet's headers and the
 * routes.
 *
 * We use BPF because the program lives only as long as our file descriptors, so nothing stays
 * enabled if srv6ctl is killed. The drop monitor and tracefs would stay enabled, and neither can
 * tell namespaces apart.
 */
#ifndef LIB_DOCTOR_LIVE_H
#define LIB_DOCTOR_LIVE_H

#include <srv6/packet.h>

#include "context.h"

struct btf;

#define STACK_FRAMES 32
#define SAMPLE_BYTES 512
/*
 * On each CPU, the first SAMPLE_PERIOD drops of a class are all sampled. After that, one drop in
 * every SAMPLE_PERIOD is sampled.
 */
#define SAMPLE_PERIOD 256

/*
 * Drops are counted and sampled by class, so that a flood of one class cannot hide another. This
 * struct is the key of a BPF map, so it must have no padding.
 */
struct drop_class {
	uint64_t location; /* the address of the kernel code that freed the packet */
	uint32_t reason;
	uint32_t ifindex; /* the device that the packet was on (skb->dev) */
	uint64_t protocol; /* the protocol or next header field of the packet's IP header */
};

struct drop_sample {
	struct drop_class class;
	uint64_t len; /* how much of `bytes` is filled */
	uint64_t stack[STACK_FRAMES]; /* the call stack, innermost first; unused entries are 0 */
	uint8_t bytes[SAMPLE_BYTES]; /* the packet, starting at its IP header */
};

/* kernel.c */

/* The byte offsets, in the running kernel's structs, of the members that the BPF program reads. */
struct kernel_layout {
	int skb_dev, skb_sk, skb_head, skb_data, skb_len, skb_data_len, skb_network_header;
	int dev_net, dev_ifindex, sk_net, net_inode;
	bool has_reasons;
};

int kernel_find_layout(const struct btf *btf, struct kernel_layout *layout, struct srv6_error *err);
/* Returns the name of a drop reason, such as "NETFILTER_DROP", or "" if it is unknown. */
const char *kernel_reason_name(const struct btf *btf, uint32_t reason);

/* The names and addresses of the kernel's functions. A zeroed struct is a valid, empty table. */
struct kernel_symbols {
	UT_array all;
};

/* Reads /proc/kallsyms. The table stays empty if the kernel hides the addresses from us. */
int kernel_symbols_load(struct kernel_symbols *symbols, struct srv6_error *err);
/* Returns the name of the function that contains this return address, or "" if it is unknown. */
const char *kernel_function_at(const struct kernel_symbols *symbols, uint64_t address);
void kernel_symbols_free(struct kernel_symbols *symbols);

/* program.c */

/*
 * Loads the BPF program, and returns its file descriptor or -1. `counts` is a per-CPU hash map
 * whose key is a struct drop_class, and `samples` is a ring buffer.
 */
int program_load(const struct kernel_layout *layout, int counts, int samples,
		 struct srv6_error *err);

/* causes.c */

/* A decoded struct drop_sample, with names in place of the kernel's numbers and addresses. */
struct drop {
	const char *reason, *function;
	/*
	 * The functions on the call stack that were handling this packet. The list ends with NULL.
	 */
	const char *callers[STACK_FRAMES + 1];
	const struct srv6_device *device; /* may be NULL */
	struct srv6_packet packet; /* has no layers if it could not be parsed as IP */
};

struct explanation {
	enum check check;
	bool is_fault;
	const char *advice; /* what to do; drops with different advice get separate findings */
	char message[512];
};

/*
 * Fills in the explanation of one drop. Returns false if the drop is not worth reporting, as with a
 * duplicate TCP segment.
 */
bool explain_drop(struct doctor *doctor, const struct drop *drop, struct explanation *explanation);

#endif
