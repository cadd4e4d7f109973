/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The model of a policy routing rule. words.c parses and prints it, and row.c exchanges it with the
 * kernel.
 */
#ifndef LIB_OBJECT_RULE_RULE_H
#define LIB_OBJECT_RULE_RULE_H

#include <linux/fib_rules.h>
#include <srv6/entry.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define RULE_NO_SUPPRESSION UINT32_MAX

/*
 * Everything that distinguishes one rule from another. It is compared and hashed as bytes, so it
 * must be zeroed before it is filled.
 */
struct rule_identity {
	uint32_t priority;
	uint32_t family, action; /* AF_INET or AF_INET6, and one of FR_ACT_* */
	/* The table of FR_ACT_TO_TBL, and the priority that FR_ACT_GOTO jumps to. */
	uint32_t table, target;
	uint32_t tos, mark, mark_mask, ipproto, suppress_prefixlength;
	struct srv6_prefix from, to; /* all zeros if the rule matches any address */
	char iif[IFNAMSIZ], oif[IFNAMSIZ]; /* device names; the devices need not exist */
	bool is_inverted, l3mdev, has_uids;
	struct fib_rule_uid_range uids;
	struct fib_rule_port_range sports, dports;
	/* A digest of the attributes that srv6ctl's syntax cannot express; zeros if none. */
	uint8_t undescribed[16];
};

struct rule {
	struct rule_identity is;
	uint32_t proto;
	bool has_priority;
};

bool rule_is_described(const struct rule *rule);

/* These implement the members of struct srv6_object that have the same names. */
int rule_parse(struct srv6_words *words, const struct srv6_scope *scope, struct srv6_change *change,
	       struct srv6_error *err);
void rule_print(struct srv6_printer *printer, const struct srv6_change *change);
int rule_export(struct srv6_export *export, struct srv6_error *err);
extern const struct srv6_keyword rule_keywords[];

#endif
