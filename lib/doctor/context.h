/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the doctor's checks share. doctor.c walks the routes, and calls the route checks for each
 * path that has a seg6 or seg6local encapsulation: the "current path" of the "current route". The
 * checks of the host come last, and use what the walk has gathered.
 */
#ifndef LIB_DOCTOR_CONTEXT_H
#define LIB_DOCTOR_CONTEXT_H

#include <srv6/doctor.h>
#include <srv6/forwarding.h>

#define FIX_TEXT 4096
#define SHELL_WORD 192

struct finding_list {
	struct srv6_finding *first, *last;
};

/* What the routes do with one VRF's table, for the check of rp_filter. */
struct table_use {
	struct table_use *next;
	uint32_t table;
	bool decapsulates_ipv4; /* an End.DT4 or End.DT46 hands packets to it */
	/* It has an IPv4 route with segments on a device of the VRF; and on one outside the VRF. */
	bool returns_inside, returns_outside;
};

/* What becomes of a packet once a path has given it segments. */
struct encap_outcome {
	struct srv6_path path; /* and its route's table: what this was worked out for */
	uint32_t table;
	struct srv6_forwarding local; /* a packet of this host's own */
	struct srv6_forwarding forwarded; /* one that came in to the table's VRF, if it has one */
	bool key_missing, key_unreadable; /* of the path's HMAC key */
};

struct doctor {
	struct srv6_nl *nl; /* for questions, since the caller's socket is busy with the dump */
	struct srv6_devices devices;
	bool forwards4, forwards6;

	const struct srv6_route *route; /* NULL while the host is checked */
	const struct srv6_path *path;
	char dst[SRV6_ADDR_TEXT]; /* the route's prefix */
	struct encap_outcome
		outcome; /* kept from route to route, since most share their segments */

	/* Gathered by the walk. */
	bool has_seg6_routes; /* of either encapsulation */
	bool encapsulates; /* some route has encap seg6 */
	struct table_use *tables;

	struct finding_list faults, notes;
	void *finding_index; /* a tsearch() tree, by check and subject */
	bool out_of_memory; /* something was lost, so the findings are not to be trusted */
};

/* findings.c */

/*
 * These two add a finding about the current route, if there is one, and return it. If the check has
 * reported the subject already, they only count the route, and return NULL.
 */
SRV6_PRINTF(4, 5)
struct srv6_finding *doctor_fault(struct doctor *doctor, const char *check, const char *subject,
				  const char *format, ...);
SRV6_PRINTF(4, 5)
struct srv6_finding *doctor_note(struct doctor *doctor, const char *check, const char *subject,
				 const char *format, ...);
/* These two give a finding its fix, and do nothing for NULL. */
SRV6_PRINTF(3, 4)
void doctor_fix(struct doctor *doctor, struct srv6_finding *finding, const char *format, ...);
/* The fix is to replace the current route, with `path` in place of the current one. */
void doctor_fix_route(struct doctor *doctor, struct srv6_finding *finding,
		      const struct srv6_path *path);
/* Hands over all the findings, faults first. */
struct srv6_finding *doctor_take_findings(struct doctor *doctor);
/* The word, quoted if a shell needs that. */
const char *doctor_shell_word(const char *word, char text[SHELL_WORD]);

/* doctor.c */

/* "DEV" for a device that has gone. */
const char *doctor_device_name(const struct doctor *doctor, unsigned int ifindex);
/* Makes the entry if there is none. NULL without memory. */
struct table_use *doctor_table_use(struct doctor *doctor, uint32_t table);

/* The checks of the current path. */
void doctor_check_forwarding(struct doctor *doctor);
void doctor_check_behaviour(struct doctor *doctor);
int doctor_check_encapsulation(struct doctor *doctor, struct srv6_error *err);

/* host.c */

void doctor_read_forwarding(struct doctor *doctor);
/* Of a segment that is an address of this host and no SID. NULL stands for any such address. */
void doctor_check_seg6_enabled(struct doctor *doctor, const struct srv6_addr *segment);
int doctor_check_host(struct doctor *doctor, const struct srv6_addr *segment,
		      struct srv6_error *err);

/* features.c */

/* Tries one feature, by the name that srv6_doctor_features() gives it. */
int doctor_try_feature(const char *name, struct srv6_support *support, struct srv6_error *err);

#endif
