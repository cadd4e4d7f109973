/* SPDX-License-Identifier: GPL-2.0-only */
/* A rule of policy routing, between its words (words.c) and the kernel (row.c). */
#ifndef LIB_OBJECT_RULE_RULE_H
#define LIB_OBJECT_RULE_RULE_H

#include <linux/fib_rules.h>
#include <srv6/entry.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define RULE_NO_SUPPRESSION UINT32_MAX

/* All that makes one rule differ from another. It is compared as bytes, so it is always zeroed first. */
struct rule_identity {
	uint32_t priority;
	uint32_t family, action; /* FR_ACT_* */
	uint32_t table, target; /* of FR_ACT_TO_TBL, and of FR_ACT_GOTO */
	uint32_t tos, mark, mark_mask, ipproto, suppress_prefixlength;
	struct srv6_prefix from, to; /* zeroed for all addresses */
	char iif[IFNAMSIZ], oif[IFNAMSIZ]; /* names, which no device need have yet */
	bool is_inverted, l3mdev, has_uids;
	struct fib_rule_uid_range uids;
	struct fib_rule_port_range sports, dports;
	uint8_t undescribed
		[16]; /* a digest of the attributes that words lack; zeros if there are none */
};

struct rule {
	struct rule_identity is;
	uint32_t proto;
	bool has_priority;
};

bool rule_is_described(const struct rule *rule);

/* The operations of <srv6/object.h>, by the same names. */
int rule_parse(struct srv6_words *words, const struct srv6_scope *scope, struct srv6_change *change,
	       struct srv6_error *err);
void rule_print(struct srv6_printer *printer, const struct srv6_change *change);
int rule_export(struct srv6_export *export, struct srv6_error *err);
extern const struct srv6_keyword rule_keywords[];

#endif
