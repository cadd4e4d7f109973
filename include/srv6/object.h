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
#include <srv6/facts.h>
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

/* For a `rank` operation. All is done to a device before anything is to one that is stacked on it. */
static inline unsigned int srv6_device_rank(const struct srv6_devices *devices,
					    unsigned int ifindex, enum srv6_stage stage)
{
	return srv6_devices_depth(devices, ifindex) * SRV6_NSTAGES + stage;
}

/*
 * A sweep is a change that leaves a device in place, but makes the kernel remove or reset what stands
 * on it. Joining a VRF is one: the device goes down and up again.
 */
enum srv6_sweep_effect {
	SRV6_SWEEP_DOWN = 1 << 0, /* it goes down, if only for a moment */
	SRV6_SWEEP_UP = 1 << 1, /* it comes up */
	SRV6_SWEEP_MTU = 1 << 2, /* its MTU changes */
	SRV6_SWEEP_IPV4 = 1 << 3, /* it loses its last IPv4 address */
	SRV6_SWEEP_IPV6 = 1 << 4, /* IPv6 is turned off on it */
	SRV6_SWEEP_ADVERTISED =
		1 << 5, /* IPv6 forwards, and so forgets the routers that it has heard */
	SRV6_SWEEP_CARRIER = 1 << 6, /* it may lose its carrier, since its port or peer goes down */
	/* These remove nothing, but bear on what the others do. */
	SRV6_SWEEP_KEEPS = 1 << 7, /* keep_addr_on_down is turned on first */
	SRV6_SWEEP_UNKEEPS = 1 << 8, /* or off */
	SRV6_SWEEP_BY_PARENT = 1 << 9, /* so it comes before any change to the device itself */
	SRV6_SWEEP_AT_WORST = 1 << 10, /* the sysctls may be any by then, and an undo may follow */
};

/* Zeroed, it is none. */
struct srv6_sweep {
	unsigned int effects; /* enum srv6_sweep_effect */
	unsigned int ifindex; /* 0 for every device */
	bool reaches_stack; /* the devices that are stacked on it, or tied to it, follow */
};

static inline unsigned int srv6_sweep_of_family(int family)
{
	return family == AF_INET ? SRV6_SWEEP_IPV4 : SRV6_SWEEP_IPV6;
}

/* Tells whether a route or a group can use that base now. */
typedef bool srv6_base_test(const struct srv6_key *base, void *arg);

/* How near an object is to a wanted one with the same key. */
enum srv6_likeness {
	SRV6_INCOMPATIBLE, /* it must be deleted before the wanted one can be made */
	SRV6_CHANGEABLE, /* it differs, and can be changed in place */
	SRV6_EQUIVALENT, /* it is what the wanted line asks for, but may be another tool's */
	SRV6_IDENTICAL, /* it is also the same in its owner, and in all that lines cannot say */
};

struct srv6_object {
	/*
	 * Words. A kind without `commands` cannot be named in them. It is in the table so that an
	 * undo can bring its objects back, and needs only a name, a label, an identity, `dump`,
	 * and the operations of an undo.
	 */
	const char *name; /* required */
	const char *alias; /* another spelling */
	size_t shortest; /* the fewest letters that may stand for the name */
	const struct srv6_command *commands; /* required; ends with {}; the first fit is taken */
	const char *const *left_out; /* commands of ip's that it lacks; ends with NULL */
	const char *summary; /* required, unless an earlier row has the name and reads its lines */
	const char *help; /* required; has a line that starts with "Example" */
	bool lists_modes; /* its help shows the seg6 modes and behaviours */
	bool has_ipv4, has_ipv6, has_counters, has_secrets; /* so it takes -4, -6, -s, --secrets */
	/* Required. Reads the words after the command. The change has its object and verb. */
	int (*parse)(struct srv6_words *words, const struct srv6_scope *scope,
		     struct srv6_change *change, struct srv6_error *err);
	/* Required. Prints those words again, or the fields of JSON. */
	void (*print)(struct srv6_printer *printer, const struct srv6_change *change);
	/* Whether it has a secret, which `print` leaves out unless the printer has `secrets`. */
	bool (*is_secret)(const struct srv6_change *change);
	/* In a transaction, a line that sets several things is a change for each. This visits them. */
	int (*split)(const struct srv6_change *change, const struct srv6_scope *scope,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);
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
	bool is_setting; /* it is a value that is there anyway, so it is set, and never deleted */
	/* The kind whose keys and dump it shares, as a VLAN does those of all devices. */
	const struct srv6_object *variant_of;
	/* Required, except for a singleton. Fills a zeroed key, apart from its `object`. */
	void (*key)(const struct srv6_change *change, struct srv6_key *key);
	/* Required. Both have the same key. */
	enum srv6_likeness (*compare)(const struct srv6_change *wanted,
				      const struct srv6_change *found);
	/* Required. The facts are zeroed, and their phase is SRV6_PHASE_SETTINGS. */
	void (*describe)(const struct srv6_change *change, struct srv6_facts *facts);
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
	/*
	 * For a kind with too many to list: a transaction calls this in place of `dump`. It visits the
	 * object in the change's place, if any; and with `related`, all that sending the change can alter.
	 */
	int (*read)(const struct srv6_change *change, bool related, srv6_change_visitor *visit,
		    void *arg, struct srv6_error *err);
	/* Required. May complete the model with what the kernel chose, such as an id. */
	int (*send)(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
	/* Makes of an object's model a selector that deletes it. Without it, it is one already. */
	void (*to_delete)(struct srv6_change *change);
	/* With these two, a transaction keeps a request in place of the larger model. */
	struct nl_msg *(*encode)(const struct srv6_change *change, struct srv6_error *err);
	/* Also needed if the dump gives messages, since an undo then keeps those. */
	int (*decode)(const struct nlmsghdr *message, struct srv6_change *change,
		      struct srv6_error *err);
	/* Whether a message of the kernel's is about one of this kind. Without it, any is. */
	bool (*recognises)(const struct nlmsghdr *message);
	/* As `key`, and quicker than decoding the message first. */
	void (*message_key)(const struct nlmsghdr *message, struct srv6_key *key);
	/* Sent many to a system call, and a place can hold several. Only routes are so. */
	bool bulk;
	uint16_t notification; /* its RTM_NEW*, if the kernel announces its changes */

	/* Encapsulations. A kind that can have one sets all three. */
	const struct srv6_seg6 *(*seg6)(const struct srv6_change *change, unsigned int index);
	unsigned int (*features)(const struct srv6_change *change);
	/* As `send`, and reads back which of the features the kernel kept. */
	int (*install)(struct srv6_nl *nl, struct srv6_change *change, unsigned int *kept,
		       struct srv6_error *err);

	/* What goes with what. */
	bool is_base; /* others can stand on it; its key is then only a number */
	/* Lists what it stands on, with srv6_bases_add(). */
	void (*bases)(const struct srv6_change *change, struct srv6_bases *bases);
	bool holds_addresses; /* changing it can remove an address of this host */
	/* The sweep that the change is, at worst. A delete is one only if it takes the last of its sort. */
	struct srv6_sweep (*sweep)(const struct srv6_change *change);
	/* Whether those effects, on a device among its bases, remove or reset it. */
	bool (*is_swept)(const struct srv6_change *change, unsigned int effects);
	/* Whether sending `other` may write this setting too. If it surely does, gives it that value. */
	bool (*follows)(struct srv6_change *setting, const struct srv6_change *other);
	/* Drops the paths or members that fail the test. Returns true if some went, and some stay. */
	bool (*narrow)(struct srv6_change *change, srv6_base_test *is_usable, void *arg);
	/* Whether the change can remove others, of which the kernel sends no notification. */
	bool (*removes_silently)(const struct srv6_change *change);
	/* The address of this host that it is. */
	const struct srv6_addr *(*address)(const struct srv6_change *change);
	/* The one, on any device, that it needs; or NULL. */
	const struct srv6_addr *(*source)(const struct srv6_change *change);
	/*
	 * These two are for devices, which other lines name. `track` makes a directory follow one
	 * line of a batch. `declare` enters a line of a configuration in the directory `wanted`.
	 */
	int (*track)(struct srv6_change *change, struct srv6_devices *devices,
		     struct srv6_error *err);
	int (*declare)(struct srv6_change *change, const struct srv6_devices *present,
		       struct srv6_devices *wanted, struct srv6_error *err);

	/* export, diff and apply. */
	const char *
		section; /* its key in a JSON configuration; without one it has no lines in an export */
	bool is_of_node; /* only `export node` has it */
	bool is_named_by_any_export; /* its `export` is called for others too, to say what they lack */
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
	/* Within a phase the lowest goes first, and equals keep their order. Without it, it is 0. */
	unsigned int (*rank)(const struct srv6_change *wanted, const struct srv6_devices *devices);
	/*
	 * Where the order of some objects counts, as that of the rules of one priority, this fills the key
	 * that they share. The kernel puts a new one last, and so does the verb SRV6_APPEND an old one.
	 */
	void (*rivals)(const struct srv6_change *change, struct srv6_key *key);
	/* Checks that a line may be in a configuration, and marks its object as apply's own. */
	int (*own)(struct srv6_change *wanted, const struct srv6_scope *scope,
		   struct srv6_error *err);
	/* Reads that mark. Without it, apply overwrites any object, and deletes none. */
	enum srv6_maker (*maker)(const struct srv6_change *found);
	/*
	 * For what the kernel keeps no mark of: see <srv6/record.h>. `line` is a copy of a wanted change.
	 * This makes it the change that is due once that line has gone, or returns false if none is.
	 * `found` is what is in its place now, or NULL; `devices` are those that will be there.
	 */
	bool (*retire)(struct srv6_change *line, const struct srv6_change *found, bool adopts,
		       const struct srv6_devices *devices);
	/* Whether it could be what the record has in its place, which may have gone since. Without it, it is. */
	bool (*fits_record)(const struct srv6_change *found);
	/* Whether diff should say that it stays, when it is neither ours nor in the configuration. */
	bool (*is_notable)(const struct srv6_change *found);
	/* Whether it can be changed in place. Without it, it can if there is a verb for that. */
	bool (*can_become)(const struct srv6_change *found, const struct srv6_change *wanted);
	/*
	 * Fills the key that it shares with any object that could be meant to take over from it. A partial
	 * transaction does not delete it while a line with that key waits.
	 */
	void (*role)(const struct srv6_change *change, struct srv6_key *key);
	/* Whether it must be deleted before the devices that are wanted can be made. */
	bool (*obstructs)(const struct srv6_change *found, const struct srv6_devices *wanted);
	/* Copies what a line leaves open from an object that stays. Not with `encode`. */
	void (*inherit)(struct srv6_change *wanted, const struct srv6_change *found, bool adopts);
	/*
	 * Where a dump cannot tell whether all of an object is ours, this visits deletes that fail
	 * with ESRCH unless it is. They are sent before it is overwritten.
	 */
	int (*probe)(const struct srv6_change *found, const struct srv6_change *wanted,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);
	const char *probe_failure;
	/* What apply says of another tool's object, in place of "would be overwritten". */
	const char *would_change;
	/*
	 * The same, in place of "would be deleted". It returns NULL if that is no harm. `with_base`: its
	 * base is deleted.
	 */
	const char *(*would_go)(const struct srv6_change *found, bool with_base);

	/* Undo. */
	/* Whether it could not be made again, and if so, its label. `orphaned`: its base goes. */
	bool (*is_irrecoverable)(const struct srv6_change *found, bool orphaned,
				 char label[SRV6_LABEL_TEXT]);
	bool is_part_of_base; /* it is saved only if its base is deleted or swept */
	bool is_saved_whole; /* a step can touch any of them, whatever its key */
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
#define SRV6_MAX_OBJECTS 32
/* Any network device. Its key is the ifindex. */
extern const struct srv6_object srv6_device_object;
/* A device's MTU, VRF or state. */
extern const struct srv6_object srv6_link_object;
extern const struct srv6_object srv6_address_object, srv6_neighbour_object, srv6_rule_object;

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
/* For a dump: sends the request, and visits each reply that the row recognises, decoded. */
int srv6_object_ask(struct srv6_nl *nl, const struct srv6_object *object, struct nl_msg *request,
		    srv6_change_visitor *visit, void *arg, struct srv6_error *err);
/* Reads a notification as the object that it is about. Returns 1, 0 if it is of no kind, or -1. */
int srv6_news_read(const struct nlmsghdr *message, struct srv6_change *news,
		   struct srv6_error *err);
/*
 * For one that is of no kind. A neighbour that is not permanent is no object, but it may have been one
 * until now. This reads the notification of such a neighbour as a delete, and is false for any other.
 */
bool srv6_news_read_learnt_neighbour(const struct nlmsghdr *message, struct srv6_change *news);

static inline bool srv6_news_is_delete(const struct srv6_change *news)
{
	return news->message->nlmsg_type != news->object->notification;
}

/* Sends the kernel's own message of an object back, as a request of that type and those flags. */
int srv6_message_replay(struct srv6_nl *nl, const struct nlmsghdr *message, int type, int flags,
			struct srv6_error *err);
/* An attribute of a message whose header has that length, if it has the size; or NULL. */
const void *srv6_message_value(const struct nlmsghdr *message, size_t header_len, int type,
			       size_t size);
/* The same for an address. Its family is AF_UNSPEC if there is none. */
struct srv6_addr srv6_message_addr(const struct nlmsghdr *message, size_t header_len, int type,
				   int family);
/* Copies an object of a dump, so that it can be altered. The copy too lasts only for the visit. */
int srv6_found_copy(struct srv6_change *copy, const struct srv6_change *found,
		    struct srv6_error *err);
/* Sets the first `len` bits of an address in a mask of traits. */
void srv6_traits_mask(uint8_t mask[16], unsigned int len);
/* The maker of a route or a rule with that protocol. */
enum srv6_maker srv6_protocol_maker(uint32_t proto);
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
void srv6_change_describe(const struct srv6_change *change, struct srv6_facts *facts);
int srv6_change_split(const struct srv6_change *change, const struct srv6_scope *scope,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err);
struct srv6_sweep srv6_change_sweep(const struct srv6_change *change);
const struct srv6_addr *srv6_change_source(const struct srv6_change *change);
bool srv6_change_is_secret(const struct srv6_change *change);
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
