// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loads and stores the ownership record, which lists what apply owns where the kernel keeps no mark
 * of an owner; see <srv6/record.h>.
 *
 * The file is a header followed by commands, as in a batch. The file is named after the network
 * namespace's inode, which can be reused once the namespace is deleted, so the header also has the
 * namespace's cookie.
 *
 * Any user must be able to read the record, to run diff. So the lines that contain a secret are in
 * a second file of the same format, which only root can read.
 *
 * Comments before a line say more about its entry. `# device IFINDEX NAME` binds the entry to that
 * ifindex, even if the device is renamed. `# side-effect` and `# unfinished` set the entry's flags
 * is_side_effect and is_unfinished.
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

struct srv6_recorded *srv6_record_add(struct srv6_record *record, const struct srv6_change *change,
				      struct srv6_error *err)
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

void srv6_recorded_unpack(const struct srv6_recorded *entry, struct srv6_change *earlier)
{
	earlier->object = entry->object;
	earlier->verb = entry->verb;
	earlier->is_exact = false;
	earlier->message = NULL;
	memcpy(earlier->model, entry->model, entry->object->model_size);
}

void srv6_record_free(struct srv6_record *record)
{
	srv6_keymap_free(&record->entries);
	free(record->written[PART_PUBLIC]);
	free(record->written[PART_SECRET]);
	*record = (struct srv6_record){};
}

/* What the comment lines of the record file say about the entry that follows them. */
struct remarks {
	unsigned int ifindex;
	const char *name;
	bool is_side_effect, is_unfinished;
};

static void read_remark(const char *comment, struct remarks *remarks)
{
	char *name;

	remarks->is_side_effect |= streq(comment, "# side-effect");
	remarks->is_unfinished |= streq(comment, "# unfinished");
	if (!starts_with(comment, "# device "))
		return;
	remarks->ifindex = strtoul(comment + strlen("# device "), &name, 10);
	remarks->name = *name ? name + 1 : NULL;
}

/*
 * Adds one line of the file to the record. A line that no longer parses is skipped, because it
 * refers to a device, a VRF or a kernel module that no longer exists.
 */
static int load_line(struct srv6_record *record, char *line, const struct remarks *remarks,
		     struct srv6_scope scope, struct srv6_error *err)
{
	char *argv[MAX_WORDS];
	const int count = srv6_words_split(line, argv, MAX_WORDS, err);
	struct srv6_words words = { argv, count > 0 ? count : 0 };
	const int row = srv6_object_parse(&words, err);
	struct srv6_devices devices = *scope.devices;
	struct srv6_recorded *entry;
	struct srv6_change change;

	devices.alias.name = remarks->name;
	devices.alias.ifindex = remarks->ifindex;
	scope.devices = &devices;
	if (row < 0 || srv6_change_parse(&words, row, &scope, &change, err))
		return err->status == SRV6_BAD_INPUT ? 0 : -1;
	if (!change.object->earlier_value)
		return 0;
	if (change.verb != SRV6_DEL && change.verb != SRV6_REPLACE)
		return srv6_refused(err, 0, "it is damaged; delete it, and adopt the files again");
	entry = srv6_record_add(record, &change, err);
	if (!entry)
		return -1;
	entry->was_stored = true;
	entry->is_side_effect = entry->was_side_effect = remarks->is_side_effect;
	entry->is_unfinished = remarks->is_unfinished;
	return 0;
}

static int load_text(struct srv6_record *record, enum part part, char *text,
		     const struct srv6_scope *scope, struct srv6_error *err)
{
	struct remarks remarks = {};
	uint64_t cookie;
	int format;

	/* NOLINTNEXTLINE(cert-err34-c): a number that overflows just fails the comparisons. */
	if (sscanf(text, HEADER, &format, &cookie) != 2 || format != FORMAT)
		return srv6_refused(err, 0, "it is no record that this srv6ctl can read");
	if (cookie != srv6_netns_cookie())
		return 0;
	record->written[part] = strdup(text);
	if (!record->written[part])
		return srv6_no_memory(err);
	for (char *line; (line = strsep(&text, "\n"));) {
		if (*line == '#') {
			read_remark(line, &remarks);
			continue;
		}
		if (load_line(record, line, &remarks, *scope, err))
			return -1;
		remarks = (struct remarks){};
	}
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
		ret = load_text(record, part, text, scope, err);
	free(text);
	if (!ret)
		return 0;
	err->status = SRV6_REFUSED;
	return srv6_context(err, "%s", path);
}

int srv6_record_load(struct srv6_record *record, const struct srv6_scope *scope,
		     struct srv6_error *err)
{
	struct srv6_scope with_devices = *scope;
	struct srv6_devices devices = {};
	int ret = scope->devices ? 0 : srv6_devices_load(scope->nl, &devices, err);

	with_devices.devices = scope->devices ?: &devices;
	ret = ret ?: load_part(record, PART_PUBLIC, &with_devices, err);
	ret = ret ?: load_part(record, PART_SECRET, &with_devices, err);
	srv6_devices_free(&devices);
	return ret;
}

static bool belongs(const struct srv6_recorded *entry, enum srv6_record_state state)
{
	if (state == SRV6_RECORD_DURING)
		return true;
	return state == SRV6_RECORD_BEFORE ? entry->was_stored : entry->is_due;
}

static void print_entry(struct srv6_printer *printer, const struct srv6_recorded *entry,
			enum srv6_record_state state)
{
	FILE *file = printer->out.file;
	struct srv6_change earlier;
	struct srv6_facts facts;

	srv6_recorded_unpack(entry, &earlier);
	srv6_change_describe(&earlier, &facts);
	if (facts.ifindex)
		fprintf(file, "# device %u %s\n", facts.ifindex,
			srv6_printer_device_name(printer, facts.ifindex));
	if (state == SRV6_RECORD_AFTER || !entry->was_stored ? entry->is_side_effect :
							       entry->was_side_effect)
		fputs("# side-effect\n", file);
	if (state == SRV6_RECORD_DURING && !entry->was_stored)
		fputs("# unfinished\n", file);
	srv6_print_change(printer, &earlier);
	emit_end_line(&printer->out);
}

static size_t print_entries(FILE *file, const struct srv6_record *record, enum part part,
			    enum srv6_record_state state, const struct srv6_devices *devices)
{
	struct srv6_printer printer = { { file },
					devices,
					.secrets = part == PART_SECRET,
					.numeric = true,
					.configuration = true };
	size_t count = 0;

	fprintf(file, HEADER "\n", FORMAT, srv6_netns_cookie());
	srv6_for_each_recorded(entry, record) {
		if (!belongs(entry, state) || entry->is_secret != (part == PART_SECRET))
			continue;
		print_entry(&printer, entry, state);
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

/*
 * Writes `text` to one of the record's files, unless it equals `written`, the file's present
 * contents. A NULL `text` means that the file has no entries, and removes it.
 */
static int update_file(enum part part, const char *text, const char *written,
		       struct srv6_error *err)
{
	char path[PATH_MAX];

	record_path(part, path);
	if (text)
		return written && streq(text, written) ? 0 : write_file(path, part, text, err);
	if (written && unlink(path) && errno != ENOENT)
		return srv6_refused(err, errno, "cannot remove %s", path);
	return 0;
}

static int store_part(struct srv6_record *record, enum part part, enum srv6_record_state state,
		      const struct srv6_devices *devices, struct srv6_error *err)
{
	char *text = NULL;
	size_t size, count;
	FILE *file = open_memstream(&text, &size);

	if (!file)
		return srv6_no_memory(err);
	count = print_entries(file, record, part, state, devices);
	if (srv6_memstream_close(file, 0, err) ||
	    update_file(part, count ? text : NULL, record->written[part], err)) {
		free(text);
		return -1;
	}
	free(record->written[part]);
	record->written[part] = count ? text : NULL;
	if (!count)
		free(text);
	return 0;
}

int srv6_record_store(struct srv6_record *record, enum srv6_record_state state,
		      const struct srv6_devices *devices, struct srv6_error *err)
{
	return store_part(record, PART_SECRET, state, devices, err) ?:
		       store_part(record, PART_PUBLIC, state, devices, err);
}

int srv6_record_forget_new(const struct srv6_scope *scope, struct srv6_error *err)
{
	struct srv6_record record = {};
	int ret = srv6_record_load(&record, scope, err);

	srv6_for_each_recorded(entry, &record)
		entry->is_due = !entry->is_unfinished;
	ret = ret ?: srv6_record_store(&record, SRV6_RECORD_AFTER, NULL, err);
	srv6_record_free(&record);
	return ret;
}
