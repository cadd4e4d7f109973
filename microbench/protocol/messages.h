/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the lab may ask of the agent, and what it gets back. These structs are the bodies of
 * messages, so none has a pointer. Whatever has no fixed size travels as a message's data.
 */
#ifndef PROTOCOL_MESSAGES_H
#define PROTOCOL_MESSAGES_H

#include <sys/utsname.h>

#include "base/cpus.h"
#include "protocol/steps.h"

#define MAX_VULNERABILITIES 48
#define NO_NETNS (-1)
/* For an error that says that the module cannot be had. */
#define WORKS_WITHOUT_MODULE \
	"these need no module: fib4:path=bpf, fib6:path=bpf, route-add4 and the other route-* and nexthop-* scenarios, and files that time a command"

/* The body of the first WIRE_HELLO. A text is empty if it is not known. */
struct machine_description {
	char version[16]; /* of srv6bench */
	struct utsname system;
	char boot_parameters[4096];
	char compiler[512];
	char cpu_model[128];
	struct {
		char name[48], state[256];
	} vulnerabilities[MAX_VULNERABILITIES];
	uint32_t nvulnerabilities;
	int cpus;

	/* The lab adds the rest. `lab --serve` hands them on to each client with the hello. */
	char machine[16]; /* its kind's name */
	struct cpu_pair real_cpus; /* the second is NO_CPU unless the work uses it */
	enum cpu_kind cpu_kind;
	bool shared_core;
};

enum request_type {
	REQUEST_EXEC, /* data: a directory and a command's words, each ended by a NUL */
	REQUEST_INSTALL, /* data: a packed scenario, which gets a network namespace of its own */
	REQUEST_CONFIG, /* back: a line of the module's config file for each option that is usable */
	/* data: a directory, a file's name and its lines for `srv6ctl batch`, each ended by a NUL */
	REQUEST_CONFIGURE,
	REQUEST_WAY_BACK, /* see agent/way_back.h */
	REQUEST_DOCTOR, /* back: a line for each fault that it finds */
	REQUEST_INSPECT,
	REQUEST_LIST_ROUTES, /* as REQUEST_INSPECT; back: every struct route_group and its table */
	REQUEST_SET_FRAME, /* data: a frame, in place of the scenario's */
	REQUEST_SET_FRAMES, /* data: the module's frames file */
	REQUEST_SET_ADDRESSES, /* data: the module's addresses file, likewise */
	/* data: a control line of the module; back: its records, or its samples and its frame */
	REQUEST_PROBE,
	REQUEST_VERIFY, /* the untimed pass of a scenario with no module; back: any records */
	REQUEST_TIME, /* a round of one; back: its samples, and then their overlaps */
	REQUEST_PKTGEN,
	REQUEST_REMOVE,
	REQUEST_RECORD_START,
	REQUEST_RECORD_STOP, /* back: the output of `perf script` */
	REQUEST_ABILITIES, /* must come before any other request that loads the module, and before steps */
	REQUEST_STEPS, /* data: packed steps, which get a namespace of their own; back: the events */
	REQUEST_COVERAGE, /* data: a pattern for gcov's files; back: those files, as a .tar.gz */
	NREQUEST_TYPES,
};

/* One trial of UDP from the topology's sender to its destination. */
struct pktgen_request {
	double pps, seconds;
	int family;
	uint32_t size; /* of the IP packet */
};

/* In samples, or in addresses for the untimed pass of look-ups. */
struct timing_request {
	uint32_t first, count, warmup;
	bool counts_deferred;
	bool is_traced; /* so deferred work is counted apart, for one more operation */
};

struct request {
	enum request_type type;
	int netns; /* the number that REQUEST_INSTALL gave, or NO_NETNS */
	struct cpu_pair cpus; /* to forward, record or time on, and to send from */
	struct pktgen_request pktgen;
	struct timing_request timing;
	bool enables_hooks; /* nf_hooks_lwtunnel, before the steps */
	bool is_unweighed; /* of an install: see struct job */
	bool is_alone; /* likewise: no other CPU is to change its routes */
	bool is_timed; /* it is a round, so those CPUs work meanwhile; see agent/changers.h */
	bool data_is_path; /* of a file that has the real data; see lab/channel.c */
};

/* What the kernel says of an installed scenario. */
struct netns_facts {
	uint32_t table; /* the number of the one that its prefixes are loaded into */
	uint32_t routes; /* of those */
	double load_seconds;
	int64_t table_bytes;
	unsigned int out_ifindex; /* of its first sink */
};

/* The prefixes of one routing table that either lead somewhere or do not. They follow it, packed. */
struct route_group {
	uint32_t table;
	bool rejects;
	size_t packed_len;
};

/* The words of the module's result file; see srv6bench(4). Each probe gives some, and the rest are 0. */
struct probe_result {
	char unit[32];
	uint64_t count, overhead, step, khz, init_on_alloc;
	uint64_t pace, records;
	int64_t slab_growth;
	uint64_t leak_tested, leaked_objects, leaked_bytes;
	char leaked_by[128];
	uint64_t hits;
	uint64_t forwarded, headroom, out_bytes, out_ifindex, out_total;
	uint64_t inspected, delayed;
	uint64_t deferred, deferred_of, deferred_sustained;
	uint64_t other_operations; /* the fewest that another CPU did during the samples */
	uint64_t changes; /* the fewest routes that another CPU changed during the round */
	uint64_t judged_bytes, has_sum, wrong_sum;
	uint64_t counted, reallocs, lookups;
	uint64_t headrooms, damaged, first_damaged;
	uint64_t offered, sent, received, busy;
	uint64_t tracing_point, tracing_deferred, netif_receive_skb, netlink_rcv_skb;
	uint64_t pass_samples, retries; /* of the control plane; see agent/control.c */
	uint64_t held_back, stopped_after_us; /* pktgen's; see struct trial */
};

struct command_outcome {
	int status;
	uint64_t nanoseconds; /* from before its start until its end */
	bool is_emulated; /* known only if it was timed */
};

union reply {
	struct command_outcome command; /* to REQUEST_EXEC */
	int netns; /* to REQUEST_INSTALL */
	struct netns_facts facts; /* to REQUEST_INSPECT */
	struct kernel_abilities abilities; /* to REQUEST_ABILITIES */
	struct probe_result probe; /* to REQUEST_PROBE; pktgen answers as the load probe does */
};

#endif
