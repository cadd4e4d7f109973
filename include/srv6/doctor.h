/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The doctor finds set-ups that look right and are not, and tells what the running kernel can do.
 * It changes nothing in the caller's namespace: whatever it must try, it tries in a scratch one.
 * The one packet that it may send is that of lib/doctor/probe.c, and no SID counts it.
 */
#ifndef SRV6_DOCTOR_H
#define SRV6_DOCTOR_H

#include <srv6/addr.h>
#include <srv6/netlink.h>

enum srv6_finding_level {
	SRV6_FINDING_NOTE, /* worth knowing, but it may be meant */
	SRV6_FINDING_FAULT,
};

extern const char *const srv6_check_names[];
extern const size_t srv6_nchecks;

/* One cause. However many routes it affects, it is told once, for the first of them. */
struct srv6_finding {
	struct srv6_finding *next;
	const char *check; /* the name of the check that found it */
	char *subject; /* what tells it from that check's other findings */
	enum srv6_finding_level level;
	char *message;
	char *fix; /* most often a command, with any blanks in capitals; may be NULL */
	size_t routes; /* 0 if it is about the host */
};

/*
 * Gives a list, faults first, which is NULL if all is well. `segment`, if not NULL, is an address
 * that other nodes use as a segment.
 */
int srv6_doctor_examine(struct srv6_nl *nl, const struct srv6_addr *segment,
			struct srv6_finding **findings, struct srv6_error *err);
void srv6_findings_free(struct srv6_finding *findings);

/* Whether the running kernel has one feature. */
struct srv6_support {
	const char *name;
	const char *since; /* the first kernel to have it; NULL if that is old */
	bool supported;
	char reason[1024]; /* why not */
};

/* Tries every feature, and gives an array for the caller to free. It needs root privilege. */
int srv6_doctor_features(struct srv6_support **features, size_t *count, struct srv6_error *err);

#endif
