// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints remarks about things that are not differences, but would surprise a user who takes "no
 * difference" to mean that the node works exactly as the files say. An example is another tool's
 * route that takes precedence over one of ours.
 */
#include <stdarg.h>

#include <srv6/hmac.h>
#include <srv6/names.h>

#include "command/transaction.h"

#define MAX_REMARKS 10

struct remarks {
	struct srv6_transaction *transaction;
	struct store *wanted;
	size_t count;
	/* For each kind, our objects that have no line but stay because no file covers them. */
	struct uncovered {
		size_t count;
		const struct entry *first;
	} uncovered[SRV6_MAX_OBJECTS];
	struct srv6_key prefix; /* the key of the previous route, without its metric */
	/*
	 * The preferred route of that prefix, if it is another tool's and has no line. It then
	 * shadows our routes of the prefix. Otherwise this is NULL.
	 */
	const struct entry *shadow;
};

static SRV6_PRINTF(3, 4) void remark(struct remarks *remarks, uint32_t line, const char *format,
				     ...)
{
	struct srv6_error remark = {};
	va_list args;

	if (++remarks->count > MAX_REMARKS)
		return;
	va_start(args, format);
	vsnprintf(remark.text, sizeof(remark.text), format, args);
	va_end(args);
	if (line)
		reading_locate(&remarks->transaction->reading, line, &remark);
	remarks->transaction->options.note("%s", remark.text);
}

static __attribute__((noinline)) void tell_of_shadow(struct remarks *remarks,
						     const struct entry *line)
{
	char label[SRV6_LABEL_TEXT], proto[SRV6_NUMBER_TEXT];
	struct srv6_change shadow;

	entry_unpack(remarks->shadow, &shadow);
	remark(remarks, line->line,
	       "%s is shadowed: packets take another tool's, with metric %u and protocol %s",
	       entry_label(line, label), shadow.route.metric,
	       srv6_name_format(SRV6_NAMES_PROTO, shadow.route.proto, proto));
}

/*
 * Prints a remark if another tool's route takes precedence over the route of a line. It relies on
 * the kernel listing the routes of a prefix together, with the preferred route first.
 */
static void check_shadow(struct remarks *remarks, const struct entry *route,
			 const struct entry *line, enum ownership owner)
{
	const struct srv6_key prefix = srv6_key_any_metric(entry_key(route));

	if (!srv6_key_equal(&prefix, &remarks->prefix)) {
		remarks->prefix = prefix;
		remarks->shadow = !line && owner == FOREIGN ? route : NULL;
	} else if (line && remarks->shadow) {
		tell_of_shadow(remarks, line);
	}
}

static void consider(struct remarks *remarks, const struct entry *found)
{
	struct srv6_transaction *transaction = remarks->transaction;
	const enum ownership owner = ownership_of(found, transaction->apply);
	const struct srv6_key key = entry_key(found);
	const struct entry *line = found->is_matched || found->is_removed ||
						   !entry_is_route(found) ?
					   store_find(remarks->wanted, &key, NULL) :
					   NULL;
	struct uncovered *uncovered = &remarks->uncovered[found->body->row];
	char label[SRV6_LABEL_TEXT];

	if (!line && owner == UNCOVERED && !key.object->is_setting && !uncovered->count++)
		uncovered->first = found;
	if (!transaction->options.remarks)
		return;
	/* If several objects have the same key, a line refers only to the first of them. */
	if (line && key.object->shares_keys &&
	    state_find_original(&transaction->state, &key) != found)
		line = NULL;
	if (entry_is_route(found))
		check_shadow(remarks, found, line, owner);
	if (owner != FOREIGN)
		return;

	if (line && !line->is_waiting && !found->is_changed &&
	    found->body->maker == SRV6_MADE_BY_OTHER && !transaction->options.adopts)
		remark(remarks, line->line,
		       "%s is as written, but is another tool's, and stays if the line goes; 'apply --adopt' takes it over",
		       entry_label(found, label));
	if (!line && found->body->is_notable)
		remark(remarks, 0, "%s is in no line, and stays, since apply has not adopted it",
		       entry_label(found, label));
}

static void tell_uncovered(srv6_notifier *note, const struct uncovered *uncovered)
{
	char others[64] = "", label[SRV6_LABEL_TEXT];

	if (uncovered->count > 1)
		snprintf(others, sizeof(others), ", with %zu more of its kind",
			 uncovered->count - 1);
	if (uncovered->count)
		note("%s stays%s: apply owns it and it has no line, but no file covers it",
		     entry_label(uncovered->first, label), others);
}

/*
 * Returns false only if the HMAC key will certainly be missing. A key that we cannot read may well
 * exist. If a key's line is waiting, the lines that use the key wait too, and need no remark.
 */
static bool will_have_key(struct configuration *configuration, const struct srv6_key *key)
{
	struct srv6_error unused;
	struct srv6_hmac present;

	if (store_find(&configuration->wanted, key, NULL) ||
	    kinds_have(configuration->waiting, key->object, AF_UNSPEC))
		return true;
	return srv6_hmac_get(key->number, &present, &unused) || present.len;
}

void remarks_tell(struct srv6_transaction *transaction)
{
	struct configuration *configuration = &transaction->apply->configuration;
	struct remarks remarks = { transaction, &configuration->wanted };
	const bool tells_all = transaction->options.remarks;
	srv6_notifier *note = transaction->options.note;
	struct state *state = &transaction->state;
	struct srv6_error unreadable;

	if (!note)
		return;
	for (size_t row = 0; tells_all && row < srv6_nobjects; row++)
		if (srv6_objects[row]->needs_privilege)
			state_load(state, srv6_objects[row], &unreadable);
	for (uint32_t i = 0; i < state->objects.count; i++) {
		const struct entry *found = store_at(&state->objects, i);
		const bool is_plain_route = entry_is_route(found) &&
					    (found->is_matched ||
					     found->body->maker != SRV6_MADE_BY_APPLY);

		if (!found->is_predicted && !found->is_further_path &&
		    (tells_all || !is_plain_route))
			consider(&remarks, found);
	}

	if (remarks.count > MAX_REMARKS)
		note("there are %zu more such remarks", remarks.count - MAX_REMARKS);
	remarks.count = 0;
	for (size_t row = 0; row < srv6_nobjects; row++)
		tell_uncovered(note, &remarks.uncovered[row]);
	srv6_for_each_keyed(struct dependency_use, use, &configuration->dependencies)
		if (use->keyed.key.object == &srv6_hmac_object &&
		    !will_have_key(configuration, &use->keyed.key))
			remark(&remarks, use->line,
			       "HMAC key %u is in no line, and the kernel will not have it, so this drops every packet",
			       use->keyed.key.number);
}

void remarks_name_skipped(const struct srv6_transaction *transaction)
{
	const struct srv6_files *files = transaction->apply->configuration.files;
	srv6_notifier *note = transaction->options.note;

	for (size_t i = 0; note && i < files->count; i++)
		if (srv6_file_is_skipped(&files->all[i]) &&
		    !srv6_key_files_include(&files->keys, files->all[i].name))
			note("%s is skipped: only the *.conf and *.json of a directory are read",
			     files->all[i].name);
}
