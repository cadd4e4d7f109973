// SPDX-License-Identifier: GPL-2.0-only
/* What is no difference, but would surprise whoever takes "no difference" for "all is as written". */
#include <srv6/hmac.h>
#include <stdarg.h>

#include "diff.h"

#define MAX_REMARKS 10

struct key_use {
	struct srv6_keyed keyed;
	uint32_t line;
};

static SRV6_PRINTF(3, 4) void remark(struct diff *diff, uint32_t line, const char *format, ...)
{
	srv6_notifier *note = diff->transaction->options.note;
	struct srv6_error remark = {};
	va_list args;

	if (!note || ++diff->remarks.count > MAX_REMARKS)
		return;
	va_start(args, format);
	vsnprintf(remark.text, sizeof(remark.text), format, args);
	va_end(args);
	if (line)
		transaction_locate(diff->transaction, line, &remark);
	note("%s", remark.text);
}

int remarks_note_line(struct diff *diff, const struct srv6_change *change, uint32_t line,
		      struct srv6_error *err)
{
	const struct srv6_seg6 *seg6;

	for (unsigned int i = 0; (seg6 = srv6_change_seg6(change, i)); i++) {
		const struct srv6_key key = { &srv6_hmac_object,
					      srv6_seg6_number(seg6, SRV6_HMAC) };
		struct key_use *use;

		if (!key.number)
			continue;
		use = srv6_keymap_add(&diff->remarks.keys, &key, sizeof(*use), err);
		if (!use)
			return -1;
		use->line = use->line ?: line;
	}
	return 0;
}

/* The kernel lists the routes of a prefix together, in the order in which packets would take them. */
static void check_shadow(struct diff *diff, const struct srv6_change *found,
			 const struct step *step)
{
	const struct srv6_key prefix = srv6_key_any_metric(srv6_change_key(found));
	char label[SRV6_LABEL_TEXT], proto[SRV6_NUMBER_TEXT];
	struct remarks *remarks = &diff->remarks;

	if (memcmp(&prefix, &remarks->prefix, sizeof(prefix)) != 0) {
		remarks->prefix = prefix;
		remarks->is_shadowed = !step && !ownership_has(diff, found);
		remarks->shadow_metric = found->route.metric;
		remarks->shadow_proto = found->route.proto;
	} else if (step && remarks->is_shadowed) {
		remark(diff, step->line,
		       "%s is shadowed: packets take another tool's, with metric %u and protocol %s",
		       srv6_change_label(found, label), remarks->shadow_metric,
		       srv6_name_format(SRV6_NAMES_PROTO, remarks->shadow_proto, proto));
	}
}

static void note_uncovered(struct uncovered *uncovered, const struct srv6_change *found)
{
	if (!uncovered->count++)
		srv6_change_label(found, uncovered->first);
}

static void tell_uncovered(srv6_notifier *note, const struct uncovered *uncovered)
{
	char others[64] = "";

	if (uncovered->count > 1)
		snprintf(others, sizeof(others), ", with %zu more of its kind",
			 uncovered->count - 1);
	if (uncovered->count)
		note("%s stays%s: apply owns it and it has no line, but no file covers it",
		     uncovered->first, others);
}

void remarks_note_found(struct diff *diff, const struct srv6_change *found, const struct step *step)
{
	const struct srv6_transaction_options *options = &diff->transaction->options;
	const struct srv6_object *object = found->object;
	char label[SRV6_LABEL_TEXT];

	/* The first comparison has told all. */
	if (diff->is_cautious)
		return;
	if (!step && !object->is_setting && ownership_spares(diff, found))
		note_uncovered(&diff->remarks.uncovered[srv6_object_row(object)], found);
	if (!options->remarks)
		return;
	if (object->bulk)
		check_shadow(diff, found, step);
	if (ownership_has(diff, found))
		return;
	if (step && step->state == STEP_FULFILLED && object->maker && !options->adopts &&
	    srv6_change_maker(found) != SRV6_MADE_BY_KERNEL)
		remark(diff, step->line,
		       "%s is as written, but is another tool's, and stays if the line goes; 'apply --adopt' takes it over",
		       srv6_change_label(found, label));
	if (!step && object->is_notable && object->is_notable(found))
		remark(diff, 0, "%s is in no line, and stays, since apply has not adopted it",
		       srv6_change_label(found, label));
}

/* A key that cannot be read may well be there. If the line of a key waits, its users wait too. */
static bool will_have_key(const struct diff *diff, const struct srv6_key *key)
{
	struct srv6_error unused;
	struct srv6_hmac present;

	if (steps_have(&diff->wanted, key) || kinds_have(diff->waiting, key->object, AF_UNSPEC))
		return true;
	return srv6_hmac_get(key->number, &present, &unused) || present.len;
}

void remarks_name_skipped(const struct diff *diff)
{
	const struct srv6_files *files = diff->transaction->files;
	srv6_notifier *note = diff->transaction->options.note;

	for (size_t i = 0; note && files && i < files->count; i++)
		if (!files->all[i].text &&
		    !srv6_key_files_include(&files->keys, files->all[i].name))
			note("%s is skipped: only the *.conf and *.json of a directory are read",
			     files->all[i].name);
}

void remarks_end(struct diff *diff)
{
	srv6_notifier *note = diff->transaction->options.note;

	if (!note)
		return;
	if (diff->remarks.count > MAX_REMARKS)
		note("there are %zu more such remarks", diff->remarks.count - MAX_REMARKS);
	diff->remarks.count = 0;
	for (size_t row = 0; row < srv6_nobjects; row++)
		tell_uncovered(note, &diff->remarks.uncovered[row]);
	srv6_for_each_keyed(struct key_use, use, &diff->remarks.keys)
		if (!will_have_key(diff, &use->keyed.key))
			remark(diff, use->line,
			       "HMAC key %u is in no line, and the kernel will not have it, so this drops every packet",
			       use->keyed.key.number);
}
