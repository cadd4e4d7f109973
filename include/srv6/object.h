/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface that every kind of object implements. Each kind of thing that srv6ctl configures
 * (routes, nexthops, sysctls and so on) has one struct srv6_object, which is listed in
 * lib/object/table.c and is also called a "row" of that table. The command line, --help, batch,
 * undo, export, diff and apply use only that struct, and do not test which kind they are handling.
 *
 * A simple kind sets only the members that are marked "required"; lib/object/tunsrc.c is a short
 * example. Any other member may be left zero, and its comment gives the default.
 */
#ifndef SRV6_OBJECT_H
#define SRV6_OBJECT_H

#include <srv6/change.h>
#include <srv6/facts.h>
#include <srv6/print.h>

struct srv6_export;
struct srv6_field;
struct srv6_keyword;

struct srv6_command {
	const char *name;
	enum srv6_verb verb;
	bool is_keyword; /* the command word is not consumed, so the object's parser also sees it */
};

/* The three spellings of `show` that ip accepts, for use in an array of struct srv6_command. */
/* clang-format off */
#define SRV6_SHOW_COMMANDS { "show", SRV6_LIST }, { "list", SRV6_LIST }, { "lst", SRV6_LIST }
/* clang-format on */

/*
 * The "traits" of an object are the values that a selector, such as that of a flush, can filter on.
 * A second struct of this type serves as a mask, with the bits that a selector compares set to 1.
 */
struct srv6_traits {
	uint32_t family, table, type, proto, scope, metric, tos, nhid, ifindex, encap, dst_len;
	uint8_t dst[16], from[16], src[16], via[16];
};

/* A callback that gets the traits of an object or of a selector. `mask` is NULL for an object. */
typedef int srv6_traits_visitor(const struct srv6_traits *values, const struct srv6_traits *mask,
				void *arg, struct srv6_error *err);

/*
 * A callback that returns true if a route or a nexthop group can currently use the dependency with
 * this key.
 */
typedef bool srv6_dependency_test(const struct srv6_key *key, void *arg);

/* How an existing object compares with a wanted object that has the same key. */
enum srv6_likeness {
	/* The existing object must be deleted before the wanted one is created. */
	SRV6_INCOMPATIBLE,
	SRV6_CHANGEABLE, /* the existing object differs, but can be changed in place */
	/*
	 * The existing object is what the configuration asks for, but may belong to another
	 * program.
	 */
	SRV6_EQUIVALENT,
	/*
	 * The objects are equivalent, and also agree in their owner and in the attributes that no
	 * command can express.
	 */
	SRV6_IDENTICAL,
};

struct srv6_object {
	/*
	 * Parsing and printing. A kind without `commands` cannot be named in a command. Such a kind
	 * is in the table only so that an undo can restore its objects, and from this group it
	 * needs only `name` and `label`.
	 */
	const char *name; /* required; the word that names the kind, such as "route" */
	const char *alias; /* another spelling of the name */
	size_t shortest; /* the minimum length of an abbreviation of the name */
	/*
	 * Required. The array ends with {}. An abbreviation means the first command that it
	 * matches.
	 */
	const struct srv6_command *commands;
	/*
	 * The commands that ip has for this object and srv6ctl does not. The array ends with NULL.
	 */
	const char *const *left_out;
	/*
	 * The description in `srv6ctl --help`. It is required, except for a kind that has the same
	 * name as an earlier kind in the table, which then parses the commands of both.
	 */
	const char *summary;
	/*
	 * Required. The text of `srv6ctl OBJECT --help`, which must have a line that starts with
	 * "Example".
	 */
	const char *help;
	const struct srv6_keyword *keywords; /* the keyword table; see <srv6/keywords.h> */
	bool lists_modes; /* --help also lists the seg6 modes and seg6local behaviours */
	/* As in sysctl(8), `[-w] NAME=VALUE` is accepted as short for `set NAME=VALUE`. */
	bool takes_assignments;
	/* These allow the options -4, -6, --stats and --secrets respectively. */
	bool has_ipv4, has_ipv6, has_counters, has_secrets;
	/*
	 * Required. Parses the words after the command word into the change's model. The change's
	 * `object` and `verb` are already set.
	 */
	int (*parse)(struct srv6_words *words, const struct srv6_scope *scope,
		     struct srv6_change *change, struct srv6_error *err);
	/* Required. Prints the object as the words that `parse` accepts, or as JSON fields. */
	void (*print)(struct srv6_printer *printer, const struct srv6_change *change);
	/*
	 * Splits a command that sets several things into one change for each, and calls `visit` for
	 * each change. Transactions use this. By default a command is one change.
	 */
	int (*split)(const struct srv6_change *change, const struct srv6_scope *scope,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);
	/*
	 * Writes the object's short name for srv6_change_label(). By default the label has all the
	 * words that `print` gives.
	 */
	void (*label)(const struct srv6_change *change, char text[SRV6_LABEL_TEXT]);
	/*
	 * Runs the `show` and `get` commands. By default all objects that match the query are
	 * dumped and printed.
	 */
	int (*show)(const struct srv6_scope *scope, const struct srv6_change *query,
		    struct srv6_printer *printer, struct srv6_error *err);
	/* Prints the --dry-run output for a single change, if this kind needs a special format. */
	int (*preview)(const struct srv6_scope *scope, const struct srv6_change *change,
		       struct srv6_printer *printer, struct srv6_error *err);

	/* The identity of an object, and the properties that the planner needs. */
	/*
	 * Required. The size of the kind's model struct. Models are copied with memcpy(), so they
	 * must not own allocated memory.
	 */
	size_t model_size;
	bool singleton; /* a namespace always has exactly one such object; a delete resets it */
	/* The object is a value that always exists, so it is set but never deleted. */
	bool is_setting;
	bool shares_keys; /* several objects can have the same key */
	/* The objects' order matters, and the kernel adds only at the end of their list. */
	bool is_ordered;
	bool has_dependents; /* deleting such an object makes the kernel delete other objects too */
	bool needs_privilege; /* even listing the objects needs privilege */
	/*
	 * A change can affect objects with other keys, so the undo snapshot saves all objects of
	 * this kind.
	 */
	bool is_saved_whole;
	/* An undo needs to restore the object only if its device has been deleted or reset. */
	bool is_part_of_device;
	/*
	 * The more general kind whose keys and dump this kind shares, or NULL. For example, a VLAN
	 * is a variant of a device.
	 */
	const struct srv6_object *variant_of;
	/*
	 * Required, except for a singleton. Fills in the object's key. On entry key->object is set,
	 * and the rest of the key is zero.
	 */
	void (*key)(const struct srv6_change *change, struct srv6_key *key);
	/*
	 * Required. Compares two objects that have the same key. If wanted->is_exact is set,
	 * `wanted` is an object saved from the kernel, and not a configuration line.
	 */
	enum srv6_likeness (*compare)(const struct srv6_change *wanted,
				      const struct srv6_change *found);
	/*
	 * Required. Fills in the object's facts (<srv6/facts.h>). On entry they are zero, except
	 * that the phase is SRV6_PHASE_SETTINGS.
	 */
	void (*describe)(const struct srv6_change *change, struct srv6_facts *facts);
	/*
	 * Returns true if the selector of a `show`, `flush` or delete matches the object. By
	 * default every object matches.
	 */
	bool (*matches)(const struct srv6_change *selector, const struct srv6_change *found);
	/*
	 * Calls `visit` with each set of traits (struct srv6_traits) of an object or a selector;
	 * there may be several. A selector can match an object only if some set of the selector
	 * equals some set of the object, in the bits of the selector's mask. This lets many
	 * selectors be matched quickly against many objects. It is required if the kind has a
	 * `flush` command or sets `is_ordered`.
	 */
	int (*traits)(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		      struct srv6_error *err);
	/*
	 * Removes the paths of a route, or the members of a group, for which `is_usable` is false.
	 * Returns true if some were removed and some remain.
	 */
	bool (*narrow)(struct srv6_change *change, srv6_dependency_test *is_usable, void *arg);
	/*
	 * Returns the object's SRv6 encapsulation number `index` (from 0), or NULL if there are no
	 * more.
	 */
	const struct srv6_seg6 *(*seg6)(const struct srv6_change *change, unsigned int index);

	/* Communication with the kernel. */
	/* The RTM_NEW* type of this kind's notifications, or 0 if it has none. */
	uint16_t notification;
	/*
	 * Required. Calls `visit` for every object of this kind in the kernel; see
	 * srv6_found_init(). `visit` must not send requests.
	 */
	int (*dump)(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		    struct srv6_error *err);
	/*
	 * Required. Sends the change to the kernel. It may store values that the kernel chose, such
	 * as an id, in the change.
	 */
	int (*send)(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
	/*
	 * Required if `seg6` is set. Like `send`, and also fills `kept` with the object as the
	 * kernel installed it. If that object cannot be read back, it sets kept->object to NULL.
	 */
	int (*install)(struct srv6_nl *nl, struct srv6_change *change, struct srv6_change *kept,
		       struct srv6_error *err);
	/*
	 * Converts a change to a netlink request. If a kind has both `encode` and `decode`, a
	 * transaction stores the request instead of the model, which is larger.
	 */
	struct nl_msg *(*encode)(const struct srv6_change *change, struct srv6_error *err);
	/*
	 * Converts a netlink message to a change. This is also required if `dump` sets
	 * change->message, because the undo snapshot then stores those messages.
	 */
	int (*decode)(const struct nlmsghdr *message, struct srv6_change *change,
		      struct srv6_error *err);
	/*
	 * Returns true if a message from the kernel describes an object of this kind. By default
	 * every message of the right type does.
	 */
	bool (*recognises)(const struct nlmsghdr *message);

	/* Support for export, diff and apply. */
	/*
	 * The kind's key in a JSON configuration. If it is NULL, an export has no lines of this
	 * kind.
	 */
	const char *section;
	bool is_of_node; /* only `export node` prints this kind */
	/*
	 * The `export` operation is called even without `node`, so that it can report the objects
	 * that the export omits.
	 */
	bool is_named_by_any_export;
	/* The JSON keys that are not plain keywords; see <srv6/entry.h>. */
	const struct srv6_field *fields;
	/*
	 * The phrase with which apply refuses to modify another program's object. The default is
	 * "would be overwritten".
	 */
	const char *would_change;
	/*
	 * Prints the objects that belong in an export. By default, all objects that the kernel did
	 * not create itself are printed.
	 */
	int (*export)(struct srv6_export *export, struct srv6_error *err);
	/*
	 * Checks that the command is allowed in a configuration, and marks its object as owned by
	 * apply.
	 */
	int (*own)(struct srv6_change *wanted, const struct srv6_scope *scope,
		   struct srv6_error *err);
	/*
	 * Completes `wanted` with the values that its configuration line does not specify, by
	 * copying them from the existing object `found`. `adopts` is true with --adopt, and the
	 * existing object's owner is then not copied.
	 */
	void (*inherit)(struct srv6_change *wanted, const struct srv6_change *found, bool adopts);
	/*
	 * Set this for a kind that uses the ownership record (<srv6/record.h>). It converts `line`,
	 * a copy of a configuration line, into the change to make when that line is later removed
	 * from the configuration. It returns false if no change will be needed. `found` is the
	 * object that now has the line's key, or NULL. `adopts` is true with --adopt. `devices` are
	 * the devices that will exist after the apply.
	 */
	bool (*earlier_value)(struct srv6_change *line, const struct srv6_change *found,
			      bool adopts, const struct srv6_devices *devices);
};

/*
 * All kinds of object. A kind depends only on kinds that come after it, so objects are created from
 * the last kind to the first.
 */
extern const struct srv6_object *const srv6_objects[];
extern const size_t srv6_nobjects;
#define SRV6_MAX_OBJECTS 32
/* The kind for a network device of any type. Its key is the ifindex. */
extern const struct srv6_object srv6_device_object;
/* The kind for a setting of a device: its MTU, its VRF membership or its up/down state. */
extern const struct srv6_object srv6_link_object;
extern const struct srv6_object srv6_address_object, srv6_neighbour_object, srv6_rule_object,
	srv6_sysctl_object;

/* Returns the index of the kind in srv6_objects[]. */
size_t srv6_object_row(const struct srv6_object *object);
/* Returns the command word that this kind uses for the verb, or NULL if it has no such command. */
const char *srv6_verb_name(const struct srv6_object *object, enum srv6_verb verb);
/*
 * Returns the verb that creates an object of this kind in a configuration: that of `add` if the
 * kind has that command, and otherwise that of `set`.
 */
enum srv6_verb srv6_object_making_verb(const struct srv6_object *object);
/*
 * Returns the verb that gives an object new contents. `exists` says whether an object with the same
 * key is already in the kernel.
 */
enum srv6_verb srv6_object_update_verb(const struct srv6_object *object, bool exists);

/*
 * Returns the kind under which these objects are dumped and looked up: `variant_of` if it is set,
 * and otherwise the kind itself.
 */
static inline const struct srv6_object *srv6_object_general(const struct srv6_object *object)
{
	return object->variant_of ?: object;
}

/* Returns true if this kind's `add` command creates a network device. */
static inline bool srv6_object_makes_devices(const struct srv6_object *object)
{
	return object == &srv6_link_object || object->variant_of == &srv6_device_object;
}

/*
 * A helper for `dump` operations. Initialises every member of `found` except the model. `message`
 * may be NULL.
 */
void srv6_found_init(struct srv6_change *found, const struct srv6_object *object,
		     const struct nlmsghdr *message);
/*
 * A helper for `dump` operations. Sends the request, decodes each reply that the kind recognises,
 * and passes the result to `visit`.
 */
int srv6_object_ask(struct srv6_nl *nl, const struct srv6_object *object, struct nl_msg *request,
		    srv6_change_visitor *visit, void *arg, struct srv6_error *err);

/*
 * Decodes a kernel notification into a change. Returns 1 on success, 0 if no kind of object
 * recognises the message, or -1 on an error.
 */
int srv6_notification_read(const struct nlmsghdr *message, struct srv6_change *notification,
			   struct srv6_error *err);
/*
 * Call this for a message that srv6_notification_read() did not recognise. A dynamically learnt
 * neighbour entry is not one of our objects, but it may have just replaced a configured entry. This
 * function decodes the notification of such an entry as a delete. It returns false for any other
 * message.
 */
bool srv6_notification_read_learnt_neighbour(const struct nlmsghdr *message,
					     struct srv6_change *notification);

static inline bool srv6_notification_is_delete(const struct srv6_change *notification)
{
	return notification->message->nlmsg_type != notification->object->notification;
}

/*
 * Allocates a request with the given type and flags, whose payload is copied from a message of the
 * kernel's. The request's buffer is one page. Returns NULL if memory runs out.
 */
struct nl_msg *srv6_message_replay(const struct nlmsghdr *message, int type, int flags);
/*
 * Returns the payload of the message's attribute `type`, or NULL if the attribute is missing or is
 * not `size` bytes long. `header_len` is the size of the header before the attributes.
 */
const void *srv6_message_value(const struct nlmsghdr *message, size_t header_len, int type,
			       size_t size);
/*
 * Like srv6_message_value(), for an attribute that holds an address. If the attribute is missing,
 * the result has the family AF_UNSPEC.
 */
struct srv6_addr srv6_message_addr(const struct nlmsghdr *message, size_t header_len, int type,
				   int family);

/* Sets the first `len` bits of an address mask in a struct srv6_traits. */
void srv6_traits_mask(uint8_t mask[16], unsigned int len);
/* Returns who created a route or a rule, judging by its protocol number. */
enum srv6_maker srv6_protocol_maker(uint32_t proto);
/*
 * A helper for `own` operations. Sets `*proto` to SRV6_OWNER, but fails if the user has `given` a
 * different protocol.
 */
int srv6_own_protocol(uint32_t *proto, bool given, struct srv6_error *err);

/*
 * Each of these five functions calls the operation of the same name in the change's struct
 * srv6_object, or applies the default if that operation is NULL.
 */
struct srv6_key srv6_change_key(const struct srv6_change *change);
void srv6_change_describe(const struct srv6_change *change, struct srv6_facts *facts);
int srv6_change_split(const struct srv6_change *change, const struct srv6_scope *scope,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err);
bool srv6_change_matches(const struct srv6_change *selector, const struct srv6_change *found);
int srv6_change_show(const struct srv6_scope *scope, const struct srv6_change *query,
		     struct srv6_printer *printer, struct srv6_error *err);
/* Each of these three functions returns one member of the change's struct srv6_facts. */
bool srv6_change_is_secret(const struct srv6_change *change);
enum srv6_maker srv6_change_maker(const struct srv6_change *found);
int srv6_change_unsaid_family(const struct srv6_change *change);

#endif
