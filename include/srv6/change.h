/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A change is one command about one object, such as "route add ...". It comes from the command line
 * or from a line of a file. An object that was read from the kernel is also stored as a change,
 * namely the command that would create it. The functions here work on any kind of object, by
 * calling the operations in the kind's struct srv6_object (<srv6/object.h>).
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
	 * True if the change refers to one object exactly as the kernel listed it. A delete then
	 * removes only that object. An add then reuses the netlink message in which the kernel
	 * listed the object.
	 */
	bool is_exact;
	/* The netlink message from which the model below was decoded, or NULL. */
	const struct nlmsghdr *message;
	/*
	 * The "model" is the struct that describes the object. Each kind of object has its own
	 * model type, which may be private to its source file and is reached through srv6_model().
	 * Routes and nexthops also have named members, because the rest of the library builds them
	 * directly.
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

/*
 * A callback that gets one change, which is valid only during the call. It returns 0, or -1 with
 * `err` set.
 */
typedef int srv6_change_visitor(const struct srv6_change *change, void *arg,
				struct srv6_error *err);
/* A printf-like callback that shows the user a message that is not an error. */
typedef SRV6_PRINTF(1, 2) void srv6_notifier(const char *format, ...);

/* The context that is needed to parse a command or to list objects. */
struct srv6_scope {
	struct srv6_nl *nl;
	int family; /* AF_INET, AF_INET6, or AF_UNSPEC for both */
	/* Where device names are looked up. If this is NULL, the kernel is asked. */
	const struct srv6_devices *devices;
	/*
	 * The stream from which an HMAC secret is read if the command names no key file. May be
	 * NULL.
	 */
	FILE *secrets;
	/* The file that contains the command, or NULL. Relative paths start at its directory. */
	const char *file;
	struct srv6_key_files *key_files; /* a cache of the key files read so far, or NULL */
	srv6_notifier *note; /* prints notes for the user; NULL while a file is parsed */
	bool only_own_routes; /* a route dump returns only the routes that apply created */
};

/*
 * Consumes `[sr] OBJECT` from the words, where OBJECT may be abbreviated as in ip. Returns the
 * index of that kind of object in srv6_objects[], or -1.
 */
int srv6_object_parse(struct srv6_words *words, struct srv6_error *err);
/*
 * Returns true if the next word is a command of srv6_objects[row] that has the given verb. It
 * consumes no words.
 */
bool srv6_command_is(const struct srv6_words *words, int row, enum srv6_verb verb);
/*
 * Returns true if the words start like a command, even one with a typing error. Any other text may
 * be a secret that was put in the wrong place, so an error message must not quote it.
 */
bool srv6_words_resemble_command(struct srv6_words words);
/*
 * Parses the words that follow the object's name, `[COMMAND [WORD...]]`, into `change`. The default
 * command is `show`.
 */
int srv6_change_parse(struct srv6_words *words, int row, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err);

/*
 * Sends the change to the kernel. Unlike srv6_change_make(), it does not check that the kernel
 * installed every part of the encapsulation.
 */
int srv6_change_send(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
/*
 * Converts an object that was read from the kernel, or a change that created an object, into the
 * change that deletes exactly that object.
 */
void srv6_change_to_delete(struct srv6_change *change);
/*
 * Searches the kernel for an object with the same key as `change`. Returns 1 and fills `found`, 0
 * if there is no such object, or -1 on an error.
 */
int srv6_change_find(struct srv6_nl *nl, const struct srv6_change *change,
		     struct srv6_change *found, struct srv6_error *err);

/*
 * Returns the SRv6 encapsulation number `index` (from 0) that the change installs, or NULL if there
 * are no more. Each path of a route can have its own encapsulation.
 */
const struct srv6_seg6 *srv6_change_seg6(const struct srv6_change *change, unsigned int index);
/* Returns the union of srv6_seg6_features() over all encapsulations that the change installs. */
unsigned int srv6_change_features(const struct srv6_change *change);

#define SRV6_LABEL_TEXT 128
/* Writes a short name of the object for use in messages, such as "nexthop 7". Returns `text`. */
const char *srv6_change_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT]);

#endif
