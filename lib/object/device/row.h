/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that the files for network devices share. srv6_device_object represents a device of
 * any kind, since deleting or changing a device can affect any device that is stacked on it. VLANs,
 * VRFs and dummies are variants of that object, and only they have commands.
 */
#ifndef LIB_OBJECT_DEVICE_ROW_H
#define LIB_OBJECT_DEVICE_ROW_H

#include <srv6/entry.h>
#include <srv6/export.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define MAX_STACKED 8 /* the deepest stack of devices: the kernel's MAX_NEST_DEV */

/*
 * The data and callbacks that are specific to one kind of device. vlan.c, vrf.c and dummy.c each
 * define one of these, next to their struct srv6_object.
 */
struct device_type {
	enum srv6_device_kind kind;
	const struct srv6_object *object;
	const char *name; /* the kind's name in messages, such as "VLAN" */
	struct srv6_device defaults; /* the initial values of a new device */
	const char *settable; /* the keywords that `set` accepts, as listed in an error */
	const char *exists, *unsupported; /* hints to add to the errors EEXIST and EOPNOTSUPP */

	/* If the link is of this kind, reads its parameters into `device` and returns true. */
	bool (*read)(struct rtnl_link *link, struct srv6_device *device);
	/* Writes the kind and all its parameters into a request that creates a device. */
	int (*write_new)(const struct srv6_device *device, struct rtnl_link *link,
			 struct srv6_error *err);
	/*
	 * Writes the parameters that can be changed into a request that modifies a device. NULL if
	 * the kind has no such parameters.
	 */
	int (*write_change)(const struct srv6_device *device, struct rtnl_link *link,
			    struct srv6_error *err);
	/*
	 * Optional. Returns why no command could recreate this device, which export then leaves
	 * out, or NULL if a command could.
	 */
	const char *(*why_undescribed)(const struct srv6_device *device);
};

extern const struct device_type vlan_type, vrf_type, dummy_type;

/* Returns the type for a kind of device, or NULL for SRV6_DEVICE_OTHER. */
const struct device_type *device_type_of(enum srv6_device_kind kind);
/* Returns the type for an object, which must be the VLAN, VRF or dummy object. */
const struct device_type *device_type_of_object(const struct srv6_object *object);
/* Marks a keyword that only `add` accepts, and not `set`. */
#define DEVICE_FIXED .verbs = SRV6_VERB(SRV6_ADD)

/*
 * The keywords that come last in the keyword table of each kind of device, and their callbacks.
 * `batch` and `apply` split `mtu` and `master` off into separate `link set` changes.
 */
int device_parse_state(struct srv6_parser *p, const char *word);
int device_parse_mtu(struct srv6_parser *p, const char *word);
void device_print_state(struct srv6_printer *printer, const void *device);
void device_print_mtu(struct srv6_printer *printer, const void *device);
/* clang-format off */
#define DEVICE_MTU { "mtu", .parse = device_parse_mtu, device_print_mtu, DEVICE_FIXED }
#define DEVICE_MASTER { "master", SRV6_DEVICE(struct srv6_device, master), DEVICE_FIXED }
#define DEVICE_STATE { "up", .parse = device_parse_state, device_print_state, { "down" }, .bare = true }
/* clang-format on */

/*
 * Parses `link add` or `link delete`, and sets change->object to the VLAN, VRF or dummy object,
 * according to the kind of device.
 */
int device_parse_link(struct srv6_words *words, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err);
/*
 * Returns the keyword to print before a device's name in a `link` command: "dev" if the name could
 * be mistaken for a keyword, and otherwise "".
 */
const char *link_name_keyword(const char *name);
/*
 * Calls `visit` with a `link set` change for the device's `mtu`, and with another for its `master`.
 * Each is skipped unless the device's `add` command gave that keyword.
 */
int link_visit_given(const struct srv6_device *device, const struct srv6_scope *scope,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);

/* Updates the device's model with the MTU, VRF or state that a `link set` change sets. */
void link_apply(struct srv6_device *device, const struct srv6_change *change);

/* These implement the members of struct srv6_object that have the same names. */
extern const struct srv6_command device_commands[];
extern const struct srv6_field device_fields[], link_fields[];
int device_parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err);
void device_print(struct srv6_printer *printer, const struct srv6_change *change);
void device_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT]);
int device_preview(const struct srv6_scope *scope, const struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err);
void device_key(const struct srv6_change *change, struct srv6_key *key);
enum srv6_likeness device_compare(const struct srv6_change *wanted,
				  const struct srv6_change *found);
void device_describe(const struct srv6_change *change, struct srv6_facts *facts);
bool device_matches(const struct srv6_change *selector, const struct srv6_change *found);
int device_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err);
int device_send(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
int device_split(const struct srv6_change *change, const struct srv6_scope *scope,
		 srv6_change_visitor *visit, void *arg, struct srv6_error *err);
int device_export(struct srv6_export *export, struct srv6_error *err);
int device_own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err);
void device_inherit(struct srv6_change *wanted, const struct srv6_change *found, bool adopts);

/* clang-format off */
#define DEVICE_OPERATIONS \
	.label = device_label, \
	.model_size = sizeof(struct srv6_device), \
	.key = device_key, \
	.compare = device_compare, \
	.describe = device_describe, \
	.dump = device_dump, \
	.send = device_send, \
	.has_dependents = true

#define DEVICE_VARIANT_OPERATIONS \
	DEVICE_OPERATIONS, \
	.variant_of = &srv6_device_object, \
	.commands = device_commands, \
	.parse = device_parse, \
	.print = device_print, \
	.preview = device_preview, \
	.matches = device_matches, \
	.export = device_export, \
	.split = device_split, \
	.own = device_own, \
	.inherit = device_inherit, \
	.would_change = "would be changed"
/* clang-format on */

#endif
