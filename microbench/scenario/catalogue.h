/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A catalogue is a list of named scenarios of one kind, with the code that makes a struct scenario
 * from an entry and its keys. The entries of two are the user's files.
 */
#ifndef SCENARIO_CATALOGUE_H
#define SCENARIO_CATALOGUE_H

#include "base/pool.h"
#include "table/generate.h"

struct frame;
struct packet;
struct scenario;
struct spec;

/* How a scenario gets its table. */
struct table_recipe {
	enum table_shape shape; /* of the generated one */
	bool takes_file; /* --table replaces that */
};

/* What the router does with a scenario's packets, which decides what it must drop. */
enum packet_role {
	ROLE_SENDS_ON, /* forwards a plain packet, or steers it into SRv6 */
	ROLE_TRANSIT, /* passes a tunnel on to its next segment */
	ROLE_UNWRAPS_PACKET,
	ROLE_UNWRAPS_FRAME,
};

/* How a packet scenario gets its frames. Both start from a plain frame of UDP. */
struct packet_recipe {
	/* Makes the frame that must come out. */
	void (*expect)(const struct packet *packet, struct frame *out);
	/* Makes the frame that is sent. NULL if the plain one is sent itself. */
	void (*wrap)(const struct packet *packet, struct frame *in);
	const char *mode; /* of the route's seg6 encapsulation, or NULL */
	bool signs; /* the SRH has an HMAC */
	const char *needs; /* lines of configuration that come before the route, or NULL */
	enum packet_role role;
	/*
	 * Of a behaviour: the prefix of the route that it looks up, and which ecmp= multiplies; whether
	 * that is in SID_TABLE; and whether it looks up an address that table= cannot choose.
	 */
	const char *onward;
	bool looks_in_table, has_fixed_lookup;
	bool takes_both_families;
	/* Lines that send a packet to the decoy if the kernel ignores the route's parameter, or NULL. */
	const char *decoys;
	/* Beyond what any seg6 route needs: an option of the kernel, and its first version. */
	const char *option, *since;
};

enum control_operation {
	CONTROL_ADD,
	CONTROL_DELETE,
	CONTROL_REPLACE,
	CONTROL_DUMP,
};

/* What a scenario of the control plane does. */
struct control_recipe {
	enum control_operation operation;
	bool is_of_nexthops; /* and not of routes */
};

/* A key that a scenario file has declared for itself. */
struct file_param {
	const char *name, *value;
	const char *standard; /* the value that the file gives it */
};

struct catalogue_entry {
	const char *name;
	const char *summary;
	int family; /* of the innermost packet, or of the table */
	unsigned int keys; /* a KEY_BIT() for each key that it takes */
	/* As for `srv6ctl route add`, with SEGS for the segments. A table's routes are copies of it. */
	const char *route;
	const char *defaults; /* KEY=VALUE,... where they differ from the usual, or NULL */
	const char *baseline; /* the scenario over which its cost is given, or NULL */
	struct table_recipe table;
	struct packet_recipe packet;
	struct control_recipe control;
	const struct catalogue *catalogue; /* of a file, which tells by its lines; otherwise NULL */
	const char *baseline_place; /* the file and line that name the baseline, or NULL */
	LIST_OF(struct file_param) params;
};

/* What the command line gives to every scenario. */
struct scenario_inputs {
	const struct table *table, *addresses; /* as read from these two files, or NULL */
	const char *table_path, *addresses_path;
	uint32_t samples, seed;
};

struct catalogue {
	const struct catalogue_entry *entries;
	size_t count;
	/* Sets the keys whose defaults depend on others, and refuses a clash. May be NULL. */
	int (*complete)(struct spec *spec, struct srv6_error *err);
	/* Fills in a scenario that has only its family so far. */
	int (*make)(const struct spec *spec, const struct scenario_inputs *inputs,
		    struct scenario *scenario, struct srv6_error *err);
	/*
	 * In place of entries: makes one of a file. Its params take their values from `pairs`, which is
	 * KEY=VALUE,... or empty. Returns NULL on failure.
	 */
	const struct catalogue_entry *(*open)(const char *path, const char *pairs,
					      struct srv6_error *err);
};

/* All catalogues: the one at each index, and NULL after the last. */
typedef const struct catalogue *catalogue_table(size_t index);

extern const struct catalogue lookup_catalogue, packet_catalogue, outcome_catalogue,
	control_catalogue, file_catalogue, command_catalogue;

#endif
