// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the files of a configuration. Lines may come in any order, so a route may name a device
 * that a later line creates. Reading therefore takes three passes. The first checks that each file
 * is complete, the second declares the devices, and the third parses all lines against the devices
 * that will exist.
 *
 * With --partial, a line that names a missing device is parsed a second time, with a placeholder
 * for the device. The line is thus still checked, and the object that the kernel has for it is not
 * mistaken for an unwanted one.
 */
#include <errno.h>

#include "input/configuration.h"

static int check_verb(const struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_ADD || change->verb == SRV6_REPLACE)
		return 0;
	/*
	 * Deleting a singleton, as `tunsrc unset` does, also describes a state: the default value.
	 */
	if (change->verb == SRV6_DEL && change->object->singleton)
		return 0;
	return srv6_bad_input(
		err,
		"a configuration says what there should be, so '%s' has no place in it; see 'srv6ctl batch'",
		srv6_verb_name(change->object, change->verb));
}

static int parse_device(struct configuration *configuration, struct srv6_words *words,
			struct srv6_error *err)
{
	const struct srv6_scope scope = { configuration->reading->nl,
					  .devices = &configuration->present };
	const int family = line_take_family(words);
	const int row = srv6_object_parse(words, err);
	struct srv6_change change;

	if (row < 0 || !srv6_object_makes_devices(srv6_objects[row]) ||
	    !srv6_command_is(words, row, SRV6_ADD))
		return 0;
	if (srv6_change_parse(words, row, &scope, &change, err))
		return -1;
	if (family)
		return srv6_bad_input(err, "a device has no family");
	return srv6_devices_declare(&configuration->reading->devices, &configuration->present,
				    &change, err);
}

/*
 * The handler of the second pass. It declares the device that a line creates, and ignores all other
 * lines.
 */
static int declare_device(struct srv6_words *words, uint32_t line, void *arg,
			  struct srv6_error *err)
{
	struct configuration *configuration = arg;
	struct srv6_error unused;

	if (!parse_device(configuration, words, err))
		return 0;
	srv6_keymap_put(&configuration->bad_lines, &(struct srv6_key){ .number = line }, &unused);
	return -1;
}

static int note_dependencies(struct configuration *configuration, const struct srv6_change *change,
			     uint32_t line, struct srv6_error *err)
{
	struct srv6_facts facts;

	srv6_change_describe(change, &facts);
	srv6_for_each_dependency(dependency, &facts) {
		struct dependency_use *use;

		if (dependency->key.aspect != SRV6_ITSELF)
			continue;
		use = srv6_keymap_add(&configuration->dependencies, &dependency->key, sizeof(*use),
				      err);
		if (!use)
			return -1;
		use->line = use->line ?: line;
	}
	return 0;
}

/*
 * In a watch, lists a line as waiting if its HMAC key file can no longer be opened. The watch keeps
 * the key installed, using the secret that it read earlier. But the key would be missing after the
 * next boot, so the user should know.
 */
static int warn_of_key_file(struct reading *reading, uint32_t line, struct srv6_error *err)
{
	char *warning = reading->key_files->warning;
	const int ret = *warning && reading->skips_errors ?
				problems_add(&reading->waits, line, SRV6_FOUND, "the line", warning,
					     err) :
				0;

	*warning = '\0';
	return ret;
}

static int read_change(struct configuration *configuration, struct srv6_words words, uint32_t line,
		       struct srv6_change *change, struct srv6_error *err)
{
	struct reading *reading = configuration->reading;
	const struct srv6_scope scope = { reading->nl, .devices = &reading->devices };

	if (line_parse(reading, &words, line, change, err) || check_verb(change, err))
		return -1;
	if (change->object->own && change->object->own(change, &scope, err))
		return -1;
	/*
	 * `add` and `replace` mean the same in a configuration. The planner decides which to send.
	 */
	if (change->verb == SRV6_REPLACE)
		change->verb = srv6_object_making_verb(change->object);
	if (missing_check_readable(configuration, change, err) ||
	    warn_of_key_file(reading, line, err))
		return -1;
	return note_dependencies(configuration, change, line, err);
}

static bool is_there(const struct srv6_key *device, void *unused)
{
	return device->number != SRV6_ABSENT_IFINDEX;
}

/*
 * Adds a line that names a missing device, and lists it as waiting. If the line is a multipath
 * route, the paths whose devices exist are still installed. Otherwise its entries are marked
 * `is_unusable`.
 */
static int add_unusable(struct configuration *configuration, struct srv6_words words, uint32_t line,
			char reason[SRV6_LABEL_TEXT * 2], struct srv6_error *err)
{
	struct store *wanted = &configuration->wanted;
	const uint32_t first = wanted->count;
	struct srv6_change change;
	bool has_part;

	if (read_change(configuration, words, line, &change, err))
		return -1;
	has_part = change.object->narrow && change.object->narrow(&change, is_there, NULL);
	if (has_part)
		srv6_append(reason, SRV6_LABEL_TEXT * 2UL, "; the rest of it is installed");
	if (!line_add(configuration->reading, wanted, &change, line, err))
		return -1;
	for_each_entry_from(entry, wanted, first) {
		entry->is_unusable = !has_part;
		if (problems_add_wait(&configuration->reading->waits, entry, line, reason, err))
			return -1;
	}
	return 0;
}

/*
 * Parses the line again with a placeholder for its missing device, and lets the line wait. On
 * entry, `err` says which device is missing.
 */
static int defer_for_device(struct configuration *configuration, struct srv6_words words,
			    uint32_t line, struct srv6_error *err)
{
	struct srv6_devices *devices = &configuration->reading->devices;
	char reason[SRV6_LABEL_TEXT * 2];
	int ret;

	snprintf(reason, SRV6_LABEL_TEXT, "%.*s", (int)err->cause_len, err->text);
	devices->is_lenient = true;
	ret = add_unusable(configuration, words, line, reason, err);
	devices->is_lenient = false;
	return ret;
}

/*
 * The handler of the third pass, which adds a line to `configuration->wanted`. With --partial, an
 * error that has an errnum means that the machine lacks something, so the line waits. An error
 * without an errnum means that the line itself is wrong.
 */
static int want_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct configuration *configuration = arg;
	struct store *wanted = &configuration->wanted;
	const uint32_t count = wanted->count;
	struct srv6_change change;

	if (srv6_keymap_find(&configuration->bad_lines, &(struct srv6_key){ .number = line }))
		return 0;
	if (!read_change(configuration, *words, line, &change, err) &&
	    line_add(configuration->reading, wanted, &change, line, err))
		return 0;
	/* Drop any entries that the line added before it failed. */
	store_truncate(wanted, count);

	if (!configuration->reading->options->partial)
		return -1;
	if (err->errnum == ENODEV && !defer_for_device(configuration, *words, line, err))
		return 0;
	if (err->errnum)
		return missing_defer_line(configuration, *words, line, err);
	missing_hold_device(&(struct srv6_words){ words->next, words->left }, line, configuration,
			    err);
	return -1;
}

/*
 * Checks two entries that have the same key, and drops the later one. An exact duplicate is
 * harmless unless it creates a device. Any other pair is an error.
 */
static void check_pair(struct configuration *configuration, const struct entry *earlier,
		       struct entry *later, struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT], place[PATH_MAX];

	/* The keys may be equal only because different missing devices share one placeholder. */
	if (earlier->is_unusable || later->is_unusable)
		return;
	later->is_removed = true;
	reading_name_line(configuration->reading, earlier->line, later->line, place);
	if (entry_kind(later) == &srv6_device_object)
		srv6_bad_input(err, "%s is also in %s", entry_label(later, label), place);
	else if (earlier->body != later->body)
		srv6_bad_input(err, "this %s contradicts that of %s", entry_object(later)->name,
			       place);
	else
		return;
	reading_complain(configuration->reading, later->line, err);
}

static void find_duplicates(struct configuration *configuration, struct srv6_error *err)
{
	for_each_entry(entry, &configuration->wanted) {
		const struct entry *earlier = store_find_earlier(&configuration->wanted, entry);

		if (earlier)
			check_pair(configuration, earlier, entry, err);
	}
}

static int read_input(struct configuration *configuration, struct input *input,
		      const struct pass *pass, struct srv6_error *err)
{
	FILE *text = fmemopen(input->file->text, input->file->len, "r");
	int ret;

	if (!text)
		return srv6_no_memory(err);
	ret = input_read(configuration->reading, input, text, pass, err);
	fclose(text);
	return ret;
}

static int check_input(struct configuration *configuration, struct input *input,
		       struct srv6_error *err)
{
	const size_t complaints = configuration->reading->complaints;
	const struct coverage *coverage = &input->coverage;

	if (read_input(configuration, input, &(struct pass){ .is_first = true }, err) ||
	    coverage_conclude(&input->coverage, input->name, err))
		return -1;
	/*
	 * A failed download or a full disk leaves an empty file, and applying it would delete
	 * everything.
	 */
	if (!coverage->objects && !coverage->is_export && !coverage->has_bad_bound &&
	    configuration->reading->complaints == complaints)
		return srv6_bad_input(err, "%s is empty, or has only comments; " EMPTY_FILE_ADVICE,
				      input->name);
	return 0;
}

static int add_file(struct configuration *configuration, struct srv6_file *file,
		    struct srv6_error *err)
{
	struct reading *reading = configuration->reading;
	const size_t waits = utarray_len(&reading->waits);
	struct input *input;

	if (file->state != SRV6_FILE_READ) {
		srv6_bad_input(err, "%s", file->text);
		return reading_skip_line(reading, 0, err);
	}
	input = reading_add_input(reading, file->name, err);
	if (!input)
		return -1;
	input->file = file;
	input->is_beside_its_name = true;
	if (!check_input(configuration, input, err))
		return 0;

	/* Skip the whole file, since a part of a file can do harm that the whole would not. */
	input->is_skipped = true;
	problems_truncate(&reading->waits, waits);
	return reading_skip_line(reading, 0, err);
}

static int run_pass(struct configuration *configuration, const struct pass *pass,
		    struct srv6_error *err)
{
	srv6_for_each_item(struct input, input, &configuration->reading->inputs)
		if (!input->is_skipped && read_input(configuration, input, pass, err))
			return -1;
	return 0;
}

/*
 * Searches the skipped files for lines that put a device into a VRF; see missing_hold_device().
 * Errors are ignored, since a damaged file is likely to fail again.
 */
static void search_skipped_files(struct configuration *configuration)
{
	const struct pass pass = { missing_hold_device, configuration };
	struct srv6_error unused;

	srv6_for_each_item(struct input, input, &configuration->reading->inputs)
		if (input->is_skipped && configuration->reading->has_skipped)
			read_input(configuration, input, &pass, &unused);
}

int configuration_read(struct configuration *configuration, struct srv6_error *err)
{
	const struct pass devices = { declare_device, configuration };
	const struct pass objects = { want_line, configuration, .is_last = true,
				      .routes = &configuration->wanted };
	struct reading *reading = configuration->reading;
	const struct srv6_files *files = configuration->files;

	/*
	 * Start without the devices that apply created: they stay only if the files declare them.
	 */
	if (srv6_devices_load(reading->nl, &configuration->present, err) ||
	    srv6_devices_copy_foreign(&reading->devices, &configuration->present, err))
		return -1;
	for (size_t i = 0; i < files->count; i++)
		if (!srv6_file_is_skipped(&files->all[i]) &&
		    add_file(configuration, &files->all[i], err))
			return -1;
	if (run_pass(configuration, &devices, err) || removal_find_coverage(configuration, err) ||
	    run_pass(configuration, &objects, err))
		return -1;
	search_skipped_files(configuration);
	srv6_for_each_item(struct input, input, &reading->inputs) {
		json_decref(input->json);
		input->json = NULL;
	}

	find_duplicates(configuration, err);
	removal_note_doubts(configuration);
	return missing_defer_signers(configuration, err);
}

void configuration_free(struct configuration *configuration)
{
	store_free(&configuration->wanted);
	srv6_devices_free(&configuration->present);
	srv6_keymap_free(&configuration->dependencies);
	srv6_keymap_free(&configuration->skipped);
	srv6_keymap_free(&configuration->bad_lines);
}
