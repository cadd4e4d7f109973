/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that the checks of `srv6ctl doctor` share. doctor.c walks all routes, and calls the
 * route checks for each path that has a seg6 or seg6local encapsulation. The comments call that
 * path the "current path", and its route the "current route". The host-wide checks run last, and
 * use what the walk has gathered.
 */
#ifndef LIB_DOCTOR_CONTEXT_H
#define LIB_DOCTOR_CONTEXT_H

#include <srv6/doctor.h>
#include <srv6/forwarding.h>
#include <srv6/keymap.h>

#define SHELL_WORD 256
#define SUBJECT_TEXT 128 /* buffer size for a finding's subject: an address and a number */

/* Identifies the check that made a finding. srv6_check_names[] has the names that users see. */
enum check {
	CHECK_BACKUP,
	CHECK_COUNTERS,
	CHECK_DEAD_ROUTE,
	CHECK_DROP_FIREWALL,
	CHECK_DROP_FORWARDING,
	CHECK_DROP_HOP_LIMIT,
	CHECK_DROP_LINK,
	CHECK_DROP_MTU,
	CHECK_DROP_NEIGHBOUR,
	CHECK_DROP_NO_ROUTE,
	CHECK_DROP_OTHER,
	CHECK_DROP_SID,
	CHECK_FIRST_SEGMENT,
	CHECK_FLOWLABEL,
	CHECK_FORWARDING,
	CHECK_HMAC_KEY,
	CHECK_HMAC_LENGTH,
	CHECK_IPV6_OFF,
	CHECK_KERNEL,
	CHECK_L2ENCAP,
	CHECK_LAST_SEGMENT,
	CHECK_LINK_LOCAL,
	CHECK_LINK_LOCAL_SID,
	CHECK_LOCATOR,
	CHECK_LOOP,
	CHECK_LOOPBACK,
	CHECK_MTU,
	CHECK_NAT,
	CHECK_NEXT_CSID,
	CHECK_NEXT_HOP,
	CHECK_NOT_SRV6,
	CHECK_OIF,
	CHECK_REQUIRE_HMAC,
	CHECK_RP_FILTER,
	CHECK_SEG6_ENABLED,
	CHECK_SEGMENT,
	CHECK_SID_COUNTERS,
	CHECK_SID_ERRORS,
	CHECK_SID_IS_ADDRESS,
	CHECK_SID_SHADOWED,
	CHECK_SID_UNREACHABLE,
	CHECK_STRICT_MODE,
	CHECK_TABLE,
	CHECK_TUNSRC,
	CHECK_VLAN_HEADER,
	CHECK_VRF,
	CHECK_VRF_SEGMENT,
	CHECK_VRFTABLE,
};

struct finding_list {
	struct srv6_finding *first, *last;
};

/* A summary of one routing table: what it contains, and how SIDs and routing rules use it. */
struct table_use {
	struct table_use *next;
	uint32_t table;
	bool has_routes4, has_routes6; /* not counting link-local and discarding routes */
	/*
	 * Packets can reach the table in a way that our route look-ups cannot imitate: through a
	 * `table` or `lookup` parameter, or through a rule that matches on something like a mark.
	 */
	bool has_side_entrance;
	bool carries_srv6; /* a SID decapsulates into the table, or it has an SRv6 route */
	/* The remaining members apply only to a VRF's table, and serve the rp_filter check. */
	bool decapsulates_ipv4; /* an End.DT4 or End.DT46 hands packets to this VRF */
	/*
	 * The table has an IPv4 seg6 route whose device is inside the VRF (returns_inside), or
	 * outside it (returns_outside). Such routes are the return path for decapsulated packets.
	 */
	bool returns_inside, returns_outside;
};

/* What happens to a packet in this host after the current path has added segments to it. */
struct encap_outcome {
	struct srv6_forwarding local; /* for a packet that this host sends itself */
	struct srv6_forwarding forwarded; /* for a packet that this host forwards */
	bool key_missing, key_unreadable; /* the path's HMAC key is absent, or we may not read it */
};

/*
 * What we know about the routes that share one prefix. A dump lists them consecutively, with the
 * lowest metric first. The first route that is not dead (RTNH_F_DEAD) is the "primary" route, which
 * packets take. The later ones are its backups.
 */
struct prefix_group {
	struct srv6_key key; /* identifies the prefix and its table, without a metric */
	unsigned int usable; /* the number of routes seen so far that are not dead */
	/* The primary route's device, and the device by which its packets really leave. */
	unsigned int primary_ifindex, primary_exit;
	uint32_t primary_metric;
	bool primary_has_segments, primary_is_single, primary_lacks_carrier, primary_loses_packets;
	/* The primary route discards packets, or is one that the kernel added for an address. */
	bool primary_leads_nowhere;
	bool has_dead_route;
	struct srv6_route dead_route; /* the prefix's first SRv6 route that is dead */
};

/* The state of one run of the doctor. */
struct doctor {
	struct srv6_examination *examination;
	struct srv6_nl *nl; /* our socket for look-ups; the caller's is busy with the dump */
	struct srv6_devices devices;
	bool forwards4, forwards6, makes_flow_labels;
	uint64_t unforwarded4, unforwarded6; /* packets refused for forwarding (InAddrErrors) */
	bool has_checked_seg6_enabled;
	size_t ingress_links;

	const struct srv6_route *route; /* the current route; NULL during the host-wide checks */
	const struct srv6_path *path;
	char dst[SRV6_ADDR_TEXT]; /* the current route's prefix, as text */
	bool is_standby; /* the current path is in a seg6 backup route, which no packet takes yet */
	struct prefix_group group;
	struct encap_outcome outcome;
	struct srv6_lookups lookups;
	/* Caches of HMAC key look-ups and of forwarding look-ups, for encapsulation.c. */
	struct srv6_keymap keys, ways;

	/* The members below are gathered by survey.c and by the walk over the routes. */
	bool has_seg6_routes; /* some route has a seg6 or seg6local encapsulation */
	bool has_sids;
	struct srv6_keymap sids; /* the prefixes of all SIDs */
	bool has_sid_length[129];
	unsigned int node_usids; /* the number of uN SIDs (End with the flavor next-csid) */
	struct srv6_prefix node_usid; /* the prefix of the last uN that was seen */
	uint32_t node_usid_bits; /* the nflen of the last uN that was seen */
	bool has_adjacency_usid; /* there is a uA SID (End.X with the flavor next-csid) */
	/*
	 * cross_connects_ipv4 means that there is an End.DX4, and cross_connects that there is an
	 * End.DX4 or an End.DX6.
	 */
	bool cross_connects_ipv4, cross_connects;
	bool needs_srh; /* some SID works only on packets that have an SRH */
	bool encapsulates; /* some route has encap seg6 */
	struct table_use *tables;
	/* The links that have routes from router advertisements, keyed by ifindex. */
	struct srv6_keymap advertised;

	struct finding_list faults, notes;
	void *finding_index; /* a tsearch() tree of the findings, by check, level and subject */
	bool out_of_memory; /* an allocation has failed, so the findings may be incomplete */
};

/* findings.c */

/*
 * Adds a finding and returns it. The finding is about the current route, or about the host if there
 * is no current route. If this check has already reported the same subject, the function only adds
 * the route to that finding's count, and returns NULL. It also returns NULL if memory runs out.
 */
SRV6_PRINTF(5, 6)
struct srv6_finding *doctor_report(struct doctor *doctor, bool is_fault, enum check check,
				   const char *subject, const char *format, ...);
#define doctor_fault(doctor, ...) doctor_report(doctor, true, __VA_ARGS__)
#define doctor_note(doctor, ...) doctor_report(doctor, false, __VA_ARGS__)
/* Returns all the findings as one list, with the faults first. The caller must free the list. */
struct srv6_finding *doctor_take_findings(struct doctor *doctor);

/* fixes.c. The doctor_fix*() functions do nothing if the finding is NULL. */

/* Replaces the finding's whole fix. The arguments may point into the old fix. */
SRV6_PRINTF(3, 4)
void doctor_fix(struct doctor *doctor, struct srv6_finding *finding, const char *format, ...);
/* Appends net.FAMILY.conf.DEV.NAME=VALUE to the fix, which is a single `sysctl -w` command. */
void doctor_fix_sysctl(struct doctor *doctor, struct srv6_finding *finding, const char *family,
		       const char *dev, const char *name, int value);
/*
 * These three functions append commands about the current route to the fix. The first replaces the
 * route, with `path` in place of the current path. The second deletes the route. The third moves
 * the route to a new prefix, which the user must fill in.
 */
void doctor_fix_route(struct doctor *doctor, struct srv6_finding *finding,
		      const struct srv6_path *path);
void doctor_fix_by_deleting(struct doctor *doctor, struct srv6_finding *finding);
void doctor_fix_by_moving(struct doctor *doctor, struct srv6_finding *finding);
/* Appends commands that add the current route with a new metric, and delete the old route. */
void doctor_fix_metric(struct doctor *doctor, struct srv6_finding *finding, uint32_t metric);
/*
 * Replaces the first occurrence of `text` in the fix with `blank`, which has a placeholder in
 * capitals for the user to fill in.
 */
void doctor_fix_leave_blank(struct doctor *doctor, struct srv6_finding *finding, const char *text,
			    const char *blank);
/* Returns the word, with quotes if a shell needs them. */
const char *doctor_shell_word(const char *word, char text[SHELL_WORD]);

/* doctor.c */

/*
 * Returns an address within the prefix that is unlikely to belong to this host, or to have a more
 * specific route.
 */
struct srv6_addr doctor_typical_address(const struct srv6_prefix *prefix);
/*
 * Looks up the route for a packet that this host sends in `vrf`, or outside any VRF if `vrf` is
 * NULL. Returns false if there is no route.
 */
bool doctor_find_route(struct doctor *doctor, const struct srv6_addr *dst,
		       const struct srv6_device *vrf, struct srv6_route *match);
/* Makes `route` the current route, and `path` the current path. */
void doctor_select(struct doctor *doctor, const struct srv6_route *route,
		   const struct srv6_path *path);
/* Returns the device's name, or the placeholder "DEV" if the device no longer exists. */
const char *doctor_device_name(const struct doctor *doctor, unsigned int ifindex);
/* Returns true if packets from other hosts can arrive on the device. */
bool doctor_is_ingress(const struct srv6_device *device);
bool doctor_is_link_local(const struct srv6_addr *addr);

/* survey.c */

int doctor_survey(struct doctor *doctor, struct srv6_error *err);
/* Returns true if the address is within the prefix of some SID, in any table. */
bool doctor_may_be_sid(const struct doctor *doctor, const struct srv6_addr *address);
/* Returns the table's summary, and creates it if necessary. Returns NULL if memory runs out. */
struct table_use *doctor_table_use(struct doctor *doctor, uint32_t table);

/* These functions check the current path. */
void doctor_check_forwarding(struct doctor *doctor);
void doctor_check_behaviour(struct doctor *doctor);
void doctor_check_arrival(struct doctor *doctor);
void doctor_check_departure(struct doctor *doctor);
/* The caller must have filled in doctor->outcome. `vrf` is the current route's VRF, or NULL. */
void doctor_check_segments(struct doctor *doctor, const struct srv6_device *vrf);
int doctor_check_encapsulation(struct doctor *doctor, struct srv6_error *err);

/*
 * backup.c. These two functions are called for every route, SRv6 or not: the first before the
 * route's paths are checked, and the second afterwards.
 */

void doctor_enter_route(struct doctor *doctor, const struct srv6_route *route);
void doctor_leave_route(struct doctor *doctor, const struct srv6_route *route);
/* Finishes the checks of the prefix in doctor->group. Call it after the dump's last route. */
void doctor_end_prefix(struct doctor *doctor);

/* counters.c */

#define DOCTOR_COUNTERS 14

/* The values of the SNMP counters and the SIDs' counters when `doctor --live` starts to watch. */
struct counter_baseline {
	uint64_t snmp[DOCTOR_COUNTERS];
	struct srv6_keymap sids;
};

void doctor_check_sid_errors(struct doctor *doctor);
/* Reports the drops that the SNMP counters have recorded, however long ago they happened. */
void doctor_check_counters(struct doctor *doctor);
int doctor_read_counters(struct doctor *doctor, struct counter_baseline *baseline,
			 struct srv6_error *err);
int doctor_report_risen_counters(struct doctor *doctor, const struct counter_baseline *baseline,
				 struct srv6_error *err);

/* nat.c */

void doctor_check_nat(struct doctor *doctor);

/* live/watch.c */

int doctor_watch(struct doctor *doctor, struct srv6_error *err);

/* host.c */

void doctor_read_forwarding(struct doctor *doctor);
/* Returns the number in a file under /proc/sys, or -1 if the file cannot be read. */
int doctor_read_number(const char *path);
bool doctor_lacks_strict_mode(void);
/*
 * Returns true if seg6_enabled lets some link accept a packet with an SRH whose active segment is
 * an ordinary address of this host.
 */
bool doctor_accepts_srh(const struct doctor *doctor);
/*
 * Checks the seg6_enabled sysctls for `segment`, which is an ordinary address of this host and not
 * a SID. If `segment` is NULL, no such segment is known, and only inconsistent settings are
 * reported.
 */
void doctor_check_seg6_enabled(struct doctor *doctor, const struct srv6_addr *segment);
/*
 * Checks whether rp_filter drops the IPv4 packets that End.DX4 decapsulates. The current route is
 * the route back to their source, and `ingress` is the link on which they are expected to arrive.
 */
int doctor_check_cross_connect(struct doctor *doctor, unsigned int ingress, struct srv6_error *err);
int doctor_check_host(struct doctor *doctor, struct srv6_error *err);

/* address_use.c */

bool doctor_address_is_used(struct doctor *doctor, const struct srv6_addr *address,
			    unsigned int ifindex);

/* probe.c */

/*
 * Sends a test packet to the SID, and returns true if the packet does not reach the VRF. Returns
 * false if the test cannot be made.
 */
bool doctor_probe_is_lost(const struct srv6_route *sid, const struct srv6_device *vrf);

/* features.c */

/* Tests whether the kernel has one feature. `name` is its name in srv6_doctor_features(). */
int doctor_try_feature(const char *name, struct srv6_support *support, struct srv6_error *err);

#endif
