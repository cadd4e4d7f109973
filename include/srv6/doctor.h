/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The library behind `srv6ctl doctor`. It finds configurations that look right but lose packets,
 * and reports which SRv6 features the running kernel has. It changes nothing in the caller's
 * network namespace, and runs its experiments in a temporary namespace. The only packet that it may
 * send is the probe in lib/doctor/probe.c, which does not increase any SID's counters.
 */
#ifndef SRV6_DOCTOR_H
#define SRV6_DOCTOR_H

#include <net/if.h>
#include <signal.h>
#include <srv6/addr.h>
#include <srv6/netlink.h>

enum srv6_finding_level {
	SRV6_FINDING_NOTE, /* worth knowing, but does not necessarily lose packets */
	/*
	 * Packets are being lost now, or every packet that takes the affected route would be lost.
	 */
	SRV6_FINDING_FAULT,
};

extern const char *const srv6_check_names[];
extern const size_t srv6_nchecks;

/* A group of packets that the kernel dropped during `doctor --live`. */
struct srv6_drops {
	uint64_t packets;
	bool is_estimate; /* `packets` is estimated, as there were too many to inspect */
	char reason[64]; /* the kernel's name for the drop reason; empty before Linux 5.17 */
	/* The kernel function that dropped the packets. Empty if kernel symbols are hidden. */
	char function[96];
	char dev[IFNAMSIZ];
	/*
	 * The addresses and size of one sample packet. An address has the family AF_UNSPEC if it
	 * could not be read from the kernel's packet buffer.
	 */
	struct srv6_addr src, dst, inner_src, inner_dst;
	uint32_t size;
	bool has_other_destinations;
};

/*
 * One problem that the doctor has found. A problem that affects many routes is reported once, with
 * the first of those routes as the example.
 */
struct srv6_finding {
	struct srv6_finding *next;
	const char *check; /* the name of the check that found the problem */
	char *subject; /* distinguishes this finding from others of the same check */
	enum srv6_finding_level level;
	char *message;
	/*
	 * How to fix the problem, or NULL. It is usually a command, with placeholders in capital
	 * letters.
	 */
	char *fix;
	const char *advice; /* what to do if no single command fixes the problem; may be NULL */
	size_t routes; /* the number of affected routes; 0 for a host-wide problem */
	struct srv6_drops *drops; /* the packet drops that were observed, or NULL */
};

/*
 * The input and the results of a run of the doctor. The caller sets the first three members, and
 * leaves the rest zero.
 */
struct srv6_examination {
	/* An optional address to check, which other nodes use as a segment. */
	struct srv6_addr segment;
	uint32_t live_seconds; /* seconds to watch live traffic before the checks; 0 for none */
	/*
	 * Setting this flag ends the watching of live traffic early. It is required only if
	 * `live_seconds` is not 0.
	 */
	const volatile sig_atomic_t *stop;

	struct srv6_finding *findings; /* a list with faults before notes; NULL if empty */
	/* The number of encapsulating routes, SIDs and devices that were examined. */
	size_t headends, sids, devices;
	double watched_seconds;
	/* The reason why the kernel's packet drops could not be traced. Empty if tracing worked. */
	char why_blind[512];
};

int srv6_doctor_examine(struct srv6_nl *nl, struct srv6_examination *examination,
			struct srv6_error *err);
void srv6_findings_free(struct srv6_finding *findings);

/* The result of testing the running kernel for one feature. */
struct srv6_support {
	const char *name;
	const char *since; /* the first Linux version with the feature; NULL for old features */
	bool supported;
	char reason[1024]; /* why the feature is not supported */
};

/*
 * Tests the running kernel for every feature, which needs root privilege. The caller must free the
 * array `*features`.
 */
int srv6_doctor_features(struct srv6_support **features, size_t *count, struct srv6_error *err);

#endif
