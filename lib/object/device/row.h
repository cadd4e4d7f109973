/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the rows of devices share. srv6_device_object stands for every device, since any can be
 * harmed by a change to the one under it. VLANs, VRFs and dummies are its variants, which have
 * commands.
 */
#ifndef LIB_OBJECT_DEVICE_ROW_H
#define LIB_OBJECT_DEVICE_ROW_H

#include <srv6/entry.h>
#include <srv6/export.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define MAX_STACKED 8 /* the kernel's MAX_NEST_DEV */

/* What differs from one kind of device to another. Its file has it beside its row. */
struct device_type {
	enum srv6_device_kind kind;
	const struct srv6_object *object;
	const char *name; /* in messages */
	struct srv6_device defaults; /* of a new one */
	const char *settable; /* what `set` takes, for a message */
	const char *exists, *unsupported; /* hints, for EEXIST and EOPNOTSUPP */

	/* If the link is of this kind, reads its parameters and returns true. */
	bool (*read)(struct rtnl_link *link, struct srv6_device *device);
	/* Makes the link of this kind, and gives it all its parameters. */
	int (*write_new)(const struct srv6_device *device, struct rtnl_link *link,
			 struct srv6_error *err);
	/* The same, with those that can be changed. NULL if there are none. */
	int (*write_change)(const struct srv6_device *device, struct rtnl_link *link,
			    struct srv6_error *err);
	/* Why no line could make this device again, or NULL if one could. May be NULL. */
	const char *(*why_undescribed)(const struct srv6_device *device);
};

extern const struct device_type vlan_type, vrf_type, dummy_type;

/* NULL for SRV6_DEVICE_OTHER. */
const struct device_type *device_type_of(enum srv6_device_kind kind);
/* The object is a variant of srv6_device_object. */
const struct device_type *device_type_of_object(const struct srv6_object *object);
/* For the keywords that cannot be changed once the device exists. */
#define DEVICE_FIXED .verbs = SRV6_VERB(SRV6_ADD)

/* The rows that end each table of keywords. In a transaction, `mtu` and `master` become lines of `link set`. */
int device_parse_state(struct srv6_parser *p, const char *word);
int device_parse_mtu(struct srv6_parser *p, const char *word);
void device_print_state(struct srv6_printer *printer, const void *device);
void device_print_mtu(struct srv6_printer *printer, const void *device);
/* clang-format off */
#define DEVICE_MTU { "mtu", .parse = device_parse_mtu, device_print_mtu, DEVICE_FIXED }
#define DEVICE_MASTER { "master", SRV6_DEVICE(struct srv6_device, master), DEVICE_FIXED }
#define DEVICE_STATE { "up", .parse = device_parse_state, device_print_state, { "down" }, .bare = true }
/* clang-format on */

/* `link add` and `link delete`, which make the change one about that kind of device. */
int device_parse_link(struct srv6_words *words, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err);
/* The word that must stand before that name in a line of `link`: "dev", or "". */
const char *link_name_keyword(const char *name);
/* Visits a `link set` for each of the two that the words of a new device have given. */
int link_visit_given(const struct srv6_device *device, const struct srv6_scope *scope,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err);

/* Gives a device what a line of `link set` sets. */
void link_apply(struct srv6_device *device, const struct srv6_change *change);

/* The operations of <srv6/object.h>, by the same names. */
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
