/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The requests that the lab (the side of srv6bench that controls a machine) sends to the agent (the
 * process on the kernel under test), and the replies. These structs are sent as the bodies of
 * messages (see wire.h), so they must not contain pointers. Anything of variable size is sent as
 * the message's data.
 */
#ifndef PROTOCOL_MESSAGES_H
#define PROTOCOL_MESSAGES_H

#include <sys/utsname.h>

#include "base/cpus.h"
#include "protocol/steps.h"

#define MAX_VULNERABILITIES 48
#define NO_NETNS (-1)
/* The hint that is added to an error when the kernel module cannot be built or loaded. */
#define WORKS_WITHOUT_MODULE \
	"these need no module: fib4:path=bpf, fib6:path=bpf, route-add4 and the other route-* and nexthop-* scenarios, and files that time a command"

/* The body of the agent's first WIRE_HELLO. A string is empty if its value is unknown. */
struct machine_description {
	char version[16]; /* the version of srv6bench */
	struct utsname system;
	char boot_parameters[4096];
	char compiler[512];
	char cpu_model[128];
	struct {
		char name[48], state[256];
	} vulnerabilities[MAX_VULNERABILITIES];
	uint32_t nvulnerabilities;
	int cpus;

	/*
	 * The lab, not the agent, fills in the remaining members. `lab --serve` passes them on to
	 * each of its clients in the WIRE_HELLO.
	 */
	char machine[16]; /* the name of the kind of machine */
	/* The host CPUs used; `second` is NO_CPU if the work needs only one. */
	struct cpu_pair real_cpus;
	enum cpu_kind cpu_kind;
	bool shared_core;
};

/*
 * In the comments below, "data" is the data of the request, and "reply" is the data of the reply.
 */
enum request_type {
	REQUEST_EXEC, /* data: a directory and then the command's words, each NUL-terminated */
	REQUEST_INSTALL, /* data: a packed scenario, to be installed in a new network namespace */
	REQUEST_CONFIG, /* reply: the module's `config` file, with unusable options commented out */
	/*
	 * Applies configuration lines. data: a directory, a file's name, and the file's text in
	 * `srv6ctl batch` syntax, each NUL-terminated.
	 */
	REQUEST_CONFIGURE,
	REQUEST_WAY_BACK, /* adds a route to tunsrc for ICMP errors; see agent/way_back.h */
	REQUEST_DOCTOR, /* runs `srv6ctl doctor`; reply: a line for each fault found */
	REQUEST_INSPECT,
	/*
	 * Like REQUEST_INSPECT, but also lists the routes. reply: a series of struct route_group,
	 * each followed by its packed prefixes.
	 */
	REQUEST_LIST_ROUTES,
	REQUEST_SET_FRAME, /* data: a frame that replaces the scenario's frame */
	REQUEST_SET_FRAMES, /* data: the contents for the module's `frames` file */
	REQUEST_SET_ADDRESSES, /* data: the contents for the module's `addresses` file */
	/*
	 * Runs a probe of the module. data: the control line. reply: the probe's records if it has
	 * any, and otherwise its samples and its output frame.
	 */
	REQUEST_PROBE,
	/*
	 * Runs the untimed verification of a scenario that the agent runs without the module.
	 * reply: the records, if there are any.
	 */
	REQUEST_VERIFY,
	/*
	 * Times one round of a scenario that the agent runs without the module. reply: the samples,
	 * and then their overlaps (see struct runner_samples).
	 */
	REQUEST_TIME,
	REQUEST_PKTGEN,
	REQUEST_REMOVE,
	REQUEST_RECORD_START,
	REQUEST_RECORD_STOP, /* reply: the output of `perf script` */
	/*
	 * Loads the module with its observer. This must come before REQUEST_STEPS, and before any
	 * other request that loads the module.
	 */
	REQUEST_ABILITIES,
	REQUEST_STEPS, /* data: packed steps, to be run in a new namespace; reply: their events */
	/* data: a shell pattern for gcov's files; reply: those files, as a .tar.gz. */
	REQUEST_COVERAGE,
	NREQUEST_TYPES,
};

/*
 * The parameters of one pktgen trial, which sends UDP from the test topology's sender to its
 * destination.
 */
struct pktgen_request {
	double pps, seconds;
	int family;
	uint32_t size; /* the length of the IP packet, in bytes */
};

/*
 * What to time or verify. `first`, `count` and `warmup` are numbers of samples. In a request to
 * verify look-ups, they are numbers of addresses instead.
 */
struct timing_request {
	uint32_t first, count, warmup;
	bool counts_deferred;
	/*
	 * A debugger is tracing this round. Deferred work is then not counted during the samples,
	 * but for one extra operation after them.
	 */
	bool is_traced;
};

struct request {
	enum request_type type;
	int netns; /* the scenario's number, as returned by REQUEST_INSTALL, or NO_NETNS */
	/*
	 * cpus.timed is the CPU that is timed or profiled, or that forwards packets; cpus.second
	 * sends the traffic.
	 */
	struct cpu_pair cpus;
	struct pktgen_request pktgen;
	struct timing_request timing;
	bool enables_hooks; /* for REQUEST_STEPS: turn the sysctl nf_hooks_lwtunnel on first */
	bool is_unweighed; /* for REQUEST_INSTALL: do not measure the memory that the table takes */
	bool is_alone; /* for REQUEST_INSTALL: do not start the CPUs that change routes */
	/*
	 * The request is a timed round, so any route-changing CPUs (see agent/changers.h) must run
	 * while it is handled.
	 */
	bool is_timed;
	/* The message's data is only the path of a file with the real data; see lab/channel.c. */
	bool data_is_path;
};

/* Facts about an installed scenario, as found on the kernel under test. */
struct netns_facts {
	/* The ID of the routing table that the scenario's prefixes are loaded into. */
	uint32_t table;
	uint32_t routes; /* the number of the scenario's routes in that table */
	double load_seconds;
	int64_t table_bytes;
	unsigned int out_ifindex; /* the ifindex of the scenario's first sink (output device) */
};

/*
 * The header of a group of prefixes from one routing table: either those whose routes reject
 * packets, or all the others. `packed_len` bytes of prefixes follow, as packed by table_pack().
 */
struct route_group {
	uint32_t table;
	bool rejects;
	size_t packed_len;
};

/*
 * The values in the module's `result` file, under the names that srv6bench(4) describes. Each probe
 * sets only some of them, and the rest are 0.
 */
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
	/* The fewest operations that any other CPU did during the samples. */
	uint64_t other_operations;
	uint64_t changes; /* the fewest route changes that any other CPU made during the round */
	uint64_t judged_bytes, has_sum, wrong_sum;
	uint64_t counted, reallocs, lookups;
	uint64_t headrooms, damaged, first_damaged;
	uint64_t offered, sent, received, busy;
	uint64_t tracing_point, tracing_deferred, netif_receive_skb, netlink_rcv_skb;
	/*
	 * For control-plane scenarios (agent/control.c): the number of samples in one pass over all
	 * objects, and the number of requests that were sent again after ENOMEM.
	 */
	uint64_t pass_samples, retries;
	/*
	 * For pktgen. held_back is the number of packets that it could not send because the
	 * forwarder's queue was full. stopped_after_us is for how long it had been sending when the
	 * deadline stopped it, or 0 if it finished in time.
	 */
	uint64_t held_back, stopped_after_us;
};

struct command_outcome {
	int status;
	/* The time from just before the command was started until it exited. */
	uint64_t nanoseconds;
	bool is_emulated; /* the CPU is emulated; set only if the command was timed */
};

union reply {
	struct command_outcome command; /* the reply to REQUEST_EXEC */
	int netns; /* the reply to REQUEST_INSTALL: the scenario's number for later requests */
	struct netns_facts facts; /* the reply to REQUEST_INSPECT and REQUEST_LIST_ROUTES */
	struct kernel_abilities abilities; /* the reply to REQUEST_ABILITIES */
	/*
	 * The reply to REQUEST_PROBE, REQUEST_VERIFY and REQUEST_TIME, and to REQUEST_PKTGEN, which
	 * fills it in as the load probe does.
	 */
	struct probe_result probe;
};

#endif
