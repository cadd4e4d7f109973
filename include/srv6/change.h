/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A change is one command about one object: "route add ...", from a command line or from a line
 * of a file. An object that was found in the kernel has the same form, as the command that would
 * make it. These functions work on any kind of object, through its row in <srv6/object.h>.
 */
#ifndef SRV6_CHANGE_H
#define SRV6_CHANGE_H

#include <srv6/nexthop.h>

struct srv6_key_files;
struct srv6_object;

extern const struct srv6_object srv6_route_object, srv6_nexthop_object, srv6_hmac_object;
#define SRV6_OBJECT_ROUTE (&srv6_route_object)
#define SRV6_OBJECT_NEXTHOP (&srv6_nexthop_object)

struct srv6_change {
	const struct srv6_object *object;
	enum srv6_verb verb;
	/*
	 * The change is about one object exactly as the kernel listed it. So a delete takes no other object,
	 * and an add sends the kernel's own message back.
	 */
	bool is_exact;
	const struct nlmsghdr *message; /* what the model was decoded from, or NULL */
	/*
	 * The model is the struct in which a kind describes its objects, and may be private to its
	 * file: see srv6_model(). Those that the rest of the library builds have names as well.
	 */
	union {
		char model[sizeof(struct srv6_route)];
		struct srv6_route route;
		struct srv6_nexthop nexthop;
	};
};

static inline void *srv6_model(const struct srv6_change *change)
{
	return (void *)change->model;
}

/* Returns 0, or -1 with err set. The change lasts only for the call. */
typedef int srv6_change_visitor(const struct srv6_change *change, void *arg,
				struct srv6_error *err);
/* Tells the user something that is no error. */
typedef SRV6_PRINTF(1, 2) void srv6_notifier(const char *format, ...);

/* The surroundings in which words are read and objects are listed. */
struct srv6_scope {
	struct srv6_nl *nl;
	int family; /* AF_UNSPEC: both */
	const struct srv6_devices *devices; /* NULL: ask the kernel */
	FILE *secrets; /* where a secret with no file comes from, or NULL */
	const char *file; /* the one that has the words, to which paths are relative; or NULL */
	struct srv6_key_files *key_files; /* may be NULL */
	srv6_notifier *note; /* NULL in the lines of a file */
	bool only_own_routes; /* a dump of routes leaves out those that apply did not make */
};

/* Takes `[sr] OBJECT`, abbreviated as ip allows. Returns its row in srv6_objects[], or -1. */
int srv6_object_parse(struct srv6_words *words, struct srv6_error *err);
/* Whether the command that is next in the words has that verb. */
bool srv6_command_is(const struct srv6_words *words, int row, enum srv6_verb verb);
/*
 * Whether the words start like a command, perhaps with a typing error. Other text may be a secret that
 * is in the wrong place, and so an error must not repeat it.
 */
bool srv6_words_resemble_command(struct srv6_words words);
/* Takes the rest: `[COMMAND [WORD...]]`. The command is `show` if there is none. */
int srv6_change_parse(struct srv6_words *words, int row, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err);

/* Sends the change as it is. srv6_change_make() also checks what the kernel made of it. */
int srv6_change_send(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
/* Turns an object that was found, or a change that made one, into the change that deletes it. */
void srv6_change_to_delete(struct srv6_change *change);
/* Looks for the kernel's object with the change's key. Returns 1 and fills `found`, 0 if there is none, or -1. */
int srv6_change_find(struct srv6_nl *nl, const struct srv6_change *change,
		     struct srv6_change *found, struct srv6_error *err);

/* The encapsulations that it installs, counted from 0; NULL after the last. Each path may have one. */
const struct srv6_seg6 *srv6_change_seg6(const struct srv6_change *change, unsigned int index);
/* As srv6_seg6_features(), of all that it installs. */
unsigned int srv6_change_features(const struct srv6_change *change);

#define SRV6_LABEL_TEXT 128
/* Names the object in a message, as "nexthop 7". Returns text. */
const char *srv6_change_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT]);

#endif
