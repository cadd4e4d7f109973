/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table of objects. Each kind of thing that srv6ctl configures is one struct srv6_object, a row
 * in lib/object/table.c. The command line, --help, batch, undo, export, diff and apply are written
 * against that struct: they ask a row what it can do, and never which kind it is.
 *
 * A simple kind sets only the members marked "required"; lib/object/tunsrc.c is a short example.
 * Any other may be left zero, and its comment says what happens then.
 */
#ifndef SRV6_OBJECT_H
#define SRV6_OBJECT_H

#include <srv6/change.h>
#include <srv6/print.h>

struct srv6_export;
struct srv6_field;

struct srv6_command {
	const char *name;
	enum srv6_verb verb;
	bool is_keyword; /* the word is left for the object's parser to read too */
};

/* ip's three spellings, for a list of commands. */
/* clang-format off */
#define SRV6_SHOW_COMMANDS { "show", SRV6_LIST }, { "list", SRV6_LIST }, { "lst", SRV6_LIST }
/* clang-format on */

/*
 * The place that an object takes, by which it is looked up. A kind fills the fields that suit it,
 * and the rest stay 0. It is compared as bytes, so it has no padding.
 */
struct srv6_key {
	const struct srv6_object *object;
	uint32_t number, metric;
	uint8_t family, len, source_len, tos;
	uint32_t any_metric; /* 1 for a delete that names none, and so stands for several places */
	uint8_t bytes[16], source[16];
};

/* The key of a delete that would find this place, but names no metric. */
static inline struct srv6_key srv6_key_any_metric(struct srv6_key key)
{
	key.metric = 0;
	key.any_metric = 1;
	return key;
}

/* What a selector can ask of an object. A mask has the same form, with the bits that it asks. */
struct srv6_traits {
	uint32_t family, table, type, proto, scope, metric, tos, nhid, ifindex, encap, dst_len;
	uint8_t dst[16], from[16], src[16], via[16];
};

/* `mask` is NULL for an object. */
typedef int srv6_traits_visitor(const struct srv6_traits *values, const struct srv6_traits *mask,
				void *arg, struct srv6_error *err);

/*
 * A base is an object that another stands on, as a route does on its device. The tie says what the
 * kernel does to the object on top when the base is deleted.
 */
enum srv6_tie {
	SRV6_TIE_NEEDS, /* deletes it too */
	SRV6_TIE_MEMBER, /* leaves it, a group, with one member less */
	SRV6_TIE_MASTER, /* leaves it, a device, outside its VRF */
};

struct srv6_bases {
	size_t count;
	struct srv6_base {
		struct srv6_key key;
		enum srv6_tie tie;
	} all[SRV6_MAX_MEMBERS + 1];
};

/* The order in which apply makes objects, so that each finds what it needs. */
enum srv6_phase {
	SRV6_PHASE_DEVICES,
	SRV6_PHASE_SETTINGS, /* what needs at most a device */
	SRV6_PHASE_LINK_ROUTES, /* those with no gateway, by which gateways are reached */
	SRV6_PHASE_NEXTHOPS,
	SRV6_PHASE_GROUPS,
	SRV6_PHASE_GATEWAY_ROUTES,
	SRV6_PHASE_ENCAP_ROUTES, /* last, so that their first segments are reachable */
	SRV6_NPHASES,
};

enum srv6_maker {
	SRV6_MADE_BY_APPLY,
	SRV6_MADE_BY_OTHER,
	SRV6_MADE_BY_KERNEL, /* for another object, with which it comes and goes */
};

struct srv6_object {
	/*
	 * Words. A kind without `commands` cannot be named in them. It is in the table so that an
	 * undo can bring its objects back, and needs only a name, a label, an identity, `dump`,
	 * and the operations of an undo.
	 */
	const char *name; /* required */
	size_t shortest; /* the fewest letters that may stand for the name */
	const struct srv6_command *commands; /* required; ends with {}; the first fit is taken */
	const char *const *left_out; /* commands of ip's that it lacks; ends with NULL */
	const char *summary; /* required */
	const char *help; /* required; has a line that starts with "Example" */
	bool lists_modes; /* its help shows the seg6 modes and behaviours */
	bool has_ipv4, has_ipv6, has_counters, has_secrets; /* so it takes -4, -6, -s, --secrets */
	/* Required. Reads the words after the command. The change has its object and verb. */
	int (*parse)(struct srv6_words *words, const struct srv6_scope *scope,
		     struct srv6_change *change, struct srv6_error *err);
	/* Required. Prints those words again, or the fields of JSON. */
	void (*print)(struct srv6_printer *printer, const struct srv6_change *change);
	/* The family that a line must have as -4 or -6, since those words do not tell it; or 0. */
	int (*unsaid_family)(const struct srv6_change *change);
	/* For srv6_change_label(). Without it, a message has all the object's words. */
	void (*label)(const struct srv6_change *change, char text[SRV6_LABEL_TEXT]);
	/* Answers `show` and `get`. Without it, all that match are listed. */
	int (*show)(const struct srv6_scope *scope, const struct srv6_change *query,
		    struct srv6_printer *printer, struct srv6_error *err);
	/* For a dry run: fails if the host's settings would make the kernel refuse to make it. */
	int (*check)(const struct srv6_change *change, struct srv6_error *err);
	/* Answers --dry-run. Without it, the change is printed and the kernel is not asked. */
	int (*preview)(const struct srv6_scope *scope, const struct srv6_change *change,
		       struct srv6_printer *printer, struct srv6_error *err);

	/* Identity. */
	size_t model_size; /* required; a model is copied as bytes, so it owns no memory */
	bool singleton; /* a namespace always has exactly one, and deleting it resets it */
	/* The kind whose keys and dump it shares, as a VLAN does those of all devices. */
	const struct srv6_object *variant_of;
	/* Required, except for a singleton. Fills a zeroed key, apart from its `object`. */
	void (*key)(const struct srv6_change *change, struct srv6_key *key);
	/* Whether the selector of a `show` or a `flush` selects it. Without it, any does. */
	bool (*matches)(const struct srv6_change *selector, const struct srv6_change *found);
	/*
	 * Required with a `flush`, so that many selectors can be held against many objects. Visits
	 * the traits of an object or a selector, perhaps several. A selector can match only if one
	 * of its visits agrees, under its mask, with one of the object's.
	 */
	int (*traits)(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		      struct srv6_error *err);
	/* Whether sending it means to list all objects, and to delete those that `matches` passes. */
	bool (*searches)(const struct srv6_change *change);

	/* The kernel. */
	/* Required. Visits every object; see srv6_found_init(). The visitor sends nothing. */
	int (*dump)(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		    struct srv6_error *err);
	/* Required. May complete the model with what the kernel chose, such as an id. */
	int (*send)(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
	/* Makes of an object's model a selector that deletes it. Without it, it is one already. */
	void (*to_delete)(struct srv6_change *change);
	/* With these two, a transaction keeps a request in place of the larger model. */
	struct nl_msg *(*encode)(const struct srv6_change *change, struct srv6_error *err);
	/* Also needed if the dump gives messages, since an undo then keeps those. */
	int (*decode)(const struct nlmsghdr *message, struct srv6_change *change,
		      struct srv6_error *err);
	/* As `key`, and quicker than decoding the message first. */
	void (*message_key)(const struct nlmsghdr *message, struct srv6_key *key);
	/* Sent many to a system call, and a place can hold several. Only routes are so. */
	bool bulk;
	uint16_t notification; /* its RTM_NEW*, if a struct srv6_journal has its changes */

	/* Encapsulations. A kind that can have one sets all three. */
	const struct srv6_seg6 *(*seg6)(const struct srv6_change *change);
	unsigned int (*features)(const struct srv6_change *change);
	/* As `send`, and reads back which of the features the kernel kept. */
	int (*install)(struct srv6_nl *nl, struct srv6_change *change, unsigned int *kept,
		       struct srv6_error *err);

	/* What goes with what. */
	bool is_base; /* others can stand on it; its key is then only a number */
	/* Lists what it stands on, with srv6_bases_add(). */
	void (*bases)(const struct srv6_change *change, struct srv6_bases *bases);
	bool holds_addresses; /* changing it can remove an address of this host */
	/* Whether the change can remove others, of which the kernel sends no notification. */
	bool (*removes_silently)(const struct srv6_change *change);
	/* Whether it goes with an address that could be on any device. */
	bool (*needs_address)(const struct srv6_change *change);
	/*
	 * These two are for devices, which other lines name. `track` makes a directory follow one
	 * line of a batch. `declare` enters a line of a configuration in the directory `wanted`.
	 */
	int (*track)(struct srv6_change *change, struct srv6_devices *devices,
		     struct srv6_error *err);
	int (*declare)(struct srv6_change *change, const struct srv6_devices *present,
		       struct srv6_devices *wanted, struct srv6_error *err);

	/* export, diff and apply. */
	const char *section; /* its key in a JSON configuration; without one it is not exported */
	const struct srv6_field *fields; /* JSON keys that are more than a keyword and its value */
	/* Chooses what is exported. Without it, all is that the kernel did not make. */
	int (*export)(struct srv6_export *export, struct srv6_error *err);
	/* Required. Whether `found` is what the kernel would make of `wanted`. */
	bool (*fulfils)(const struct srv6_change *wanted, const struct srv6_change *found);
	/* Whether it must be sent again though it looks right, given the devices now and to come. */
	bool (*is_stale)(const struct srv6_change *found, const struct srv6_devices *present,
			 const struct srv6_devices *wanted);
	/* Without it, the phase is SRV6_PHASE_SETTINGS. */
	enum srv6_phase (*phase)(const struct srv6_change *wanted);
	/* Checks that a line may be in a configuration, and marks its object as apply's own. */
	int (*own)(struct srv6_change *wanted, const struct srv6_scope *scope,
		   struct srv6_error *err);
	/* Reads that mark. Without it, apply overwrites any object, and deletes none. */
	enum srv6_maker (*maker)(const struct srv6_change *found);
	/* Whether it can be changed in place. Without it, it can if there is a verb for that. */
	bool (*can_become)(const struct srv6_change *found, const struct srv6_change *wanted);
	/* Whether it must be deleted before the devices that are wanted can be made. */
	bool (*obstructs)(const struct srv6_change *found, const struct srv6_devices *wanted);
	/* Copies what a line leaves open from an object that stays. Not with `encode`. */
	void (*inherit)(struct srv6_change *wanted, const struct srv6_change *found);
	/*
	 * Where a dump cannot tell whether all of an object is ours, this visits deletes that fail
	 * with ESRCH unless it is. They are sent before it is overwritten.
	 */
	int (*probe)(const struct srv6_change *found, const struct srv6_change *wanted,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);
	const char *probe_failure;
	/* What apply says of another tool's object, in place of "would be overwritten". */
	const char *would_change;
	/* The same, in place of "would be deleted". It returns NULL if that is no harm. */
	const char *(*would_go)(const struct srv6_change *found);

	/* Undo. */
	/* Whether it could not be made again, and if so, its label. `orphaned`: its base goes. */
	bool (*is_irrecoverable)(const struct srv6_change *found, bool orphaned,
				 char label[SRV6_LABEL_TEXT]);
	bool is_part_of_base; /* only a delete of its base disturbs it, so only then is it saved */
	/* Whether it is as it `was`. Without it, `fulfils` tells. */
	bool (*is_restored)(const struct srv6_change *was, const struct srv6_change *now);
	/*
	 * Brings it nearer to that; `now` is NULL if it is gone. The undo comes back while it
	 * differs. Without it, srv6_change_put_back() is called.
	 */
	int (*restore)(struct srv6_nl *nl, struct srv6_change *was, struct srv6_change *now,
		       struct srv6_error *err);
};

/* A kind stands only on those after it, so objects are made from the last row to the first. */
extern const struct srv6_object *const srv6_objects[];
extern const size_t srv6_nobjects;
/* Any network device. Its key is the ifindex. */
extern const struct srv6_object srv6_device_object;

/* Its place in srv6_objects[]. */
size_t srv6_object_row(const struct srv6_object *object);
/* The object's word for a verb, or NULL if it has no such command. */
const char *srv6_verb_name(const struct srv6_object *object, enum srv6_verb verb);
/* The verb of the line that makes an object in a configuration: `add`, or else `set`. */
enum srv6_verb srv6_object_making_verb(const struct srv6_object *object);
/* The verb that gives an object new contents, where one `exists` in its place or none does. */
enum srv6_verb srv6_object_update_verb(const struct srv6_object *object, bool exists);

/* The kind under which its objects are dumped and looked up. */
static inline const struct srv6_object *srv6_object_general(const struct srv6_object *object)
{
	return object->variant_of ?: object;
}

/* For a dump: sets all of a found object but its model. `message` may be NULL. */
void srv6_found_init(struct srv6_change *found, const struct srv6_object *object,
		     const struct nlmsghdr *message);
/* Copies an object of a dump, so that it can be altered. The copy too lasts only for the visit. */
int srv6_found_copy(struct srv6_change *copy, const struct srv6_change *found,
		    struct srv6_error *err);
/* Sets the first `len` bits of an address in a mask of traits. */
void srv6_traits_mask(uint8_t mask[16], unsigned int len);
/* For an `own` operation: sets a protocol to SRV6_OWNER, and refuses if another was `given`. */
int srv6_own_protocol(uint32_t *proto, bool given, struct srv6_error *err);
/* `number` is the base's key. With 0, nothing is added. */
void srv6_bases_add(struct srv6_bases *bases, const struct srv6_object *object, uint32_t number,
		    enum srv6_tie tie);
/* Sends what turns `now`, which may be NULL, into `was`. Both are altered. */
int srv6_change_put_back(struct srv6_nl *nl, struct srv6_change *was, struct srv6_change *now,
			 struct srv6_error *err);

/* Each of these calls the row's operation of that name, or does what stands for a missing one. */
struct srv6_key srv6_change_key(const struct srv6_change *change);
bool srv6_change_matches(const struct srv6_change *selector, const struct srv6_change *found);
void srv6_change_bases(const struct srv6_change *change, struct srv6_bases *bases);
enum srv6_phase srv6_change_phase(const struct srv6_change *wanted);
enum srv6_maker srv6_change_maker(const struct srv6_change *found);
bool srv6_change_is_restored(const struct srv6_change *was, const struct srv6_change *now);
bool srv6_change_can_become(const struct srv6_change *found, const struct srv6_change *wanted);
int srv6_change_show(const struct srv6_scope *scope, const struct srv6_change *query,
		     struct srv6_printer *printer, struct srv6_error *err);
int srv6_change_preview(const struct srv6_scope *scope, const struct srv6_change *change,
			struct srv6_printer *printer, struct srv6_error *err);

#endif
