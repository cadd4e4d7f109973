/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A catalogue is a list of named scenarios of one kind, with the code that makes a struct scenario
 * from an entry and the values of its keys. Two catalogues, file_catalogue and command_catalogue,
 * have no fixed list: their entries are the user's scenario files.
 */
#ifndef SCENARIO_CATALOGUE_H
#define SCENARIO_CATALOGUE_H

#include "base/pool.h"
#include "table/generate.h"

struct frame;
struct packet;
struct scenario;
struct spec;

/* How a scenario gets its routing table. */
struct table_recipe {
	enum table_shape shape; /* the kind of table to generate */
	bool takes_file; /* a file given with --table replaces the generated table */
};

/*
 * What the router does with a scenario's packets. This decides which invalid packets it must drop
 * (see cases.c).
 */
enum packet_role {
	ROLE_SENDS_ON, /* forwards a plain packet, or steers it into an SRv6 policy */
	ROLE_TRANSIT, /* forwards an SRv6 packet to its next segment */
	ROLE_UNWRAPS_PACKET,
	ROLE_UNWRAPS_FRAME,
};

/*
 * How a packet scenario builds the frame to send and the frame to expect. Both are derived from a
 * plain UDP or TCP frame.
 */
struct packet_recipe {
	/* Builds the frame that the router must send out. */
	void (*expect)(const struct packet *packet, struct frame *out);
	/* Builds the frame that the router receives. NULL if that is the plain frame itself. */
	void (*wrap)(const struct packet *packet, struct frame *in);
	const char *mode; /* the seg6 mode in which the route adds an SRH or a tunnel, or NULL */
	bool signs; /* the SRH that the route adds has an HMAC */
	const char *needs; /* configuration lines that must come before the route, or NULL */
	enum packet_role role;
	/*
	 * An End behaviour looks up a route to send the packet on, and the next three members
	 * describe that look-up. `onward` is the prefix of the route that it finds, which is the
	 * route that ecmp= makes multipath. `looks_in_table` is true if that route is in SID_TABLE.
	 * `has_fixed_lookup` is true if the behaviour looks up a fixed address, such as its
	 * next hop, and not the per-flow destination that is chosen with table=on.
	 */
	const char *onward;
	bool looks_in_table, has_fixed_lookup;
	bool takes_both_families;
	/*
	 * Configuration lines that send the packet to the decoy device (see cases.h) if the kernel
	 * ignores the behaviour's parameter, such as nh6 or table. May be NULL.
	 */
	const char *decoys;
	/*
	 * What the scenario needs beyond basic seg6 support: a kernel CONFIG_ option, and the
	 * oldest kernel version that can run it. Either may be NULL.
	 */
	const char *option, *since;
};

enum control_operation {
	CONTROL_ADD,
	CONTROL_DELETE,
	CONTROL_REPLACE,
	CONTROL_DUMP,
};

/* The operation that a control-plane scenario times. */
struct control_recipe {
	enum control_operation operation;
	bool is_of_nexthops; /* it operates on nexthop objects instead of routes */
};

/* A key that a scenario file declares for itself with a `param` line. */
struct file_param {
	const char *name, *value;
	const char *standard; /* the default value, from the `param` line */
};

struct catalogue_entry {
	const char *name;
	const char *summary;
	int family; /* the address family of the innermost packet, or of the routing table */
	unsigned int keys; /* a KEY_BIT() for each key that the scenario accepts */
	/*
	 * The scenario's route, in the syntax of `srv6ctl route add`, with the word SEGS in place
	 * of the segment list. If there is a routing table, each of its prefixes gets a copy of
	 * this route.
	 */
	const char *route;
	const char *defaults; /* KEY=VALUE,... for defaults that differ from key_table's, or NULL */
	/* The scenario that this one's extra cost is measured against, or NULL. */
	const char *baseline;
	struct table_recipe table;
	struct packet_recipe packet;
	struct control_recipe control;
	/*
	 * For a scenario file, the catalogue that its lines select: file_catalogue or
	 * command_catalogue; otherwise NULL.
	 */
	const struct catalogue *catalogue;
	const char *baseline_place; /* the file and line that name the baseline, or NULL */
	LIST_OF(struct file_param) params;
};

/* The inputs from the command line that all scenarios share. */
struct scenario_inputs {
	const struct table *table, *addresses; /* read from --table and --addresses, or NULL */
	const char *table_path, *addresses_path;
	uint32_t samples, seed;
};

struct catalogue {
	const struct catalogue_entry *entries;
	size_t count;
	/*
	 * Sets the keys whose defaults depend on other keys, and rejects keys that conflict. May be
	 * NULL.
	 */
	int (*complete)(struct spec *spec, struct srv6_error *err);
	/* Fills in a scenario, which scenario_make() has initialised with its family. */
	int (*make)(const struct spec *spec, const struct scenario_inputs *inputs,
		    struct scenario *scenario, struct srv6_error *err);
	/*
	 * A catalogue of files has this instead of `entries`. It reads the file at `path`, and
	 * returns an entry for it, or NULL on failure. The file's params take their values from
	 * `pairs`, which is KEY=VALUE,... or empty.
	 */
	const struct catalogue_entry *(*open)(const char *path, const char *pairs,
					      struct srv6_error *err);
};

/* A function that lists all catalogues: it returns the one at `index`, or NULL after the last. */
typedef const struct catalogue *catalogue_table(size_t index);

extern const struct catalogue lookup_catalogue, packet_catalogue, outcome_catalogue,
	control_catalogue, file_catalogue, command_catalogue;

#endif
