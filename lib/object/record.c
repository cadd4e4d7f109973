// SPDX-License-Identifier: GPL-2.0-only
/*
 * The record's file is a header and then the lines of a batch. The header has the namespace's cookie,
 * since the inode in the file's name passes to another namespace once this one has gone.
 *
 * Any user's diff must read the record. So the lines that have a secret are in a second file of the
 * same form, which only root can read.
 */
#include <errno.h>
#include <inttypes.h>
#include <srv6/netns.h>
#include <srv6/output.h>
#include <srv6/record.h>
#include <sys/stat.h>

#define FORMAT 1
#define HEADER "# srv6ctl record, format %d, namespace %" PRIu64
#define MAX_WORDS 64

enum part {
	PART_PUBLIC,
	PART_SECRET,
};

static char *record_path(enum part part, char path[PATH_MAX])
{
	return srv6_path(path, SRV6_RUN_DIR "/record-%" PRIu64 "%s", srv6_netns_inode(),
			 part == PART_SECRET ? ".secret" : "");
}

struct srv6_recorded *srv6_record_find(const struct srv6_record *record, const struct srv6_key *key)
{
	return srv6_keymap_find(&record->entries, key);
}

bool srv6_record_has_kind(const struct srv6_record *record, const struct srv6_object *object)
{
	srv6_for_each_recorded(entry, record)
		if (entry->object == object)
			return true;
	return false;
}

static struct srv6_recorded *find_or_add(struct srv6_record *record,
					 const struct srv6_change *change, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	const size_t size = change->object->model_size;
	struct srv6_recorded *entry = srv6_keymap_add(&record->entries, &key, sizeof(*entry) + size,
						      err);

	if (entry && !entry->object) {
		entry->object = change->object;
		entry->verb = change->verb;
		entry->is_secret = srv6_change_is_secret(change);
		memcpy(entry->model, change->model, size);
	}
	return entry;
}

int srv6_record_add(struct srv6_record *record, const struct srv6_change *retirement,
		    struct srv6_error *err)
{
	struct srv6_recorded *entry = find_or_add(record, retirement, err);

	if (!entry)
		return -1;
	entry->is_due = true;
	return 0;
}

void srv6_recorded_unpack(const struct srv6_recorded *entry, struct srv6_change *retirement)
{
	retirement->object = entry->object;
	retirement->verb = entry->verb;
	retirement->message = NULL;
	memcpy(retirement->model, entry->model, entry->object->model_size);
}

void srv6_record_free(struct srv6_record *record)
{
	srv6_keymap_free(&record->entries);
}

/* A line that no longer reads is about a device, a VRF or a module that has gone. */
static int load_line(struct srv6_record *record, char *line, const struct srv6_scope *scope,
		     struct srv6_error *err)
{
	char *argv[MAX_WORDS];
	const int count = srv6_words_split(line, argv, MAX_WORDS, err);
	struct srv6_words words = { argv, count > 0 ? count : 0 };
	const int row = srv6_object_parse(&words, err);
	struct srv6_recorded *entry;
	struct srv6_change change;

	if (row < 0 || srv6_change_parse(&words, row, scope, &change, err))
		return err->status == SRV6_BAD_INPUT ? 0 : -1;
	if (!change.object->retire)
		return 0;
	if (change.verb != SRV6_DEL && change.verb != SRV6_REPLACE)
		return srv6_refused(err, 0, "it is damaged; delete it, and adopt the files again");
	entry = find_or_add(record, &change, err);
	if (!entry)
		return -1;
	entry->was_stored = true;
	return 0;
}

static int load_text(struct srv6_record *record, char *text, const struct srv6_scope *scope,
		     struct srv6_error *err)
{
	uint64_t cookie;
	char *rest;
	int format;

	/* NOLINTNEXTLINE(cert-err34-c): a number that is out of range equals no other. */
	if (sscanf(text, HEADER, &format, &cookie) != 2 || format != FORMAT)
		return srv6_refused(err, 0, "it is no record that this srv6ctl can read");
	if (cookie != srv6_netns_cookie())
		return 0;
	strtok_r(text, "\n", &rest);
	for (char *line = strtok_r(NULL, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		if (load_line(record, line, scope, err))
			return -1;
	return 0;
}

static int load_part(struct srv6_record *record, enum part part, const struct srv6_scope *scope,
		     struct srv6_error *err)
{
	char path[PATH_MAX];
	char *text = srv6_load_document(record_path(part, path), err);
	int ret = -1;

	record->lacks_secrets = !text && part == PART_SECRET && err->errnum == EACCES;
	if (!text && (err->errnum == ENOENT || record->lacks_secrets))
		return 0;
	if (text)
		ret = load_text(record, text, scope, err);
	free(text);
	if (!ret)
		return 0;
	err->status = SRV6_REFUSED;
	return srv6_context(err, "%s", path);
}

int srv6_record_load(struct srv6_record *record, const struct srv6_scope *scope,
		     struct srv6_error *err)
{
	if (load_part(record, PART_PUBLIC, scope, err))
		return -1;
	/* An earlier release had only that file. */
	srv6_for_each_recorded(entry, record)
		record->exposes_secret |= entry->is_secret;
	return load_part(record, PART_SECRET, scope, err);
}

static bool belongs(const struct srv6_recorded *entry, enum srv6_record_state state)
{
	if (state == SRV6_RECORD_DURING)
		return true;
	return state == SRV6_RECORD_BEFORE ? entry->was_stored : entry->is_due;
}

static size_t print_entries(FILE *file, const struct srv6_record *record, enum part part,
			    enum srv6_record_state state, const struct srv6_devices *devices)
{
	struct srv6_printer printer = { { file },
					devices,
					.secrets = part == PART_SECRET,
					.numeric = true,
					.configuration = true };
	struct srv6_change retirement;
	size_t count = 0;

	fprintf(file, HEADER "\n", FORMAT, srv6_netns_cookie());
	srv6_for_each_recorded(entry, record) {
		if (!belongs(entry, state) || entry->is_secret != (part == PART_SECRET))
			continue;
		srv6_recorded_unpack(entry, &retirement);
		srv6_print_change(&printer, &retirement);
		emit_end_line(&printer.out);
		count++;
	}
	return count;
}

static int write_file(const char *path, enum part part, const char *text, struct srv6_error *err)
{
	const mode_t mask = umask(part == PART_SECRET ? 077 : 022);
	int ret;

	srv6_run_dir_make();
	ret = file_replace(path, text, err);
	umask(mask);
	return ret;
}

static int store_part(const struct srv6_record *record, enum part part,
		      enum srv6_record_state state, const struct srv6_devices *devices,
		      struct srv6_error *err)
{
	char path[PATH_MAX], *text = NULL;
	size_t size, count;
	FILE *file = open_memstream(&text, &size);
	int ret;

	if (!file)
		return srv6_no_memory(err);
	count = print_entries(file, record, part, state, devices);
	ret = srv6_memstream_close(file, 0, err);
	record_path(part, path);
	if (!ret && count)
		ret = write_file(path, part, text, err);
	else if (!ret && !access(path, F_OK) && unlink(path))
		ret = srv6_refused(err, errno, "cannot remove %s", path);
	free(text);
	return ret;
}

int srv6_record_store(const struct srv6_record *record, enum srv6_record_state from,
		      enum srv6_record_state to, const struct srv6_devices *devices,
		      struct srv6_error *err)
{
	bool differs = record->exposes_secret;

	srv6_for_each_recorded(entry, record)
		differs |= belongs(entry, from) != belongs(entry, to);
	if (!differs)
		return 0;
	return store_part(record, PART_SECRET, to, devices, err) ?:
		       store_part(record, PART_PUBLIC, to, devices, err);
}
