// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a configuration in JSON, which has a "format" key and a section for each kind of object.
 * Each entry of a section is passed to the handler as a line of words; see <srv6/entry.h>. Errors
 * identify an entry by number. The numbers run through the list sections in the order in which an
 * export writes them, and then through the sections that hold a single object.
 */
#include <srv6/entry.h>
#include <srv6/file.h>

#include "input/input.h"

struct reader {
	struct reading *reading;
	struct input *input;
	const struct pass *pass;
	uint32_t line; /* the line number given to the most recent entry */
	struct srv6_entry entry;
};

static int read_entry(struct reader *reader, const struct srv6_object *object, json_t *value,
		      struct srv6_error *err)
{
	const struct pass *pass = reader->pass;
	struct srv6_words words = { reader->entry.words };

	reader->line++;
	if (pass->is_first) {
		reader->reading->last_line = reader->line;
		reader->input->coverage.objects++;
	}
	if (!pass->handle || (object == &srv6_route_object && !pass->routes))
		return 0;
	if (srv6_entry_read(&reader->entry, object, value, err))
		return pass->is_last ? reading_skip_line(reader->reading, reader->line, err) : 0;
	words.left = reader->entry.count;
	if (pass->handle(&words, reader->line, pass->arg, err))
		return reading_skip_line(reader->reading, reader->line, err);
	return 0;
}

static int read_section(struct reader *reader, const struct srv6_object *object, json_t *section,
			struct srv6_error *err)
{
	json_t *value;
	size_t i;

	if (object->singleton)
		return read_entry(reader, object, section, err);
	if (!json_is_array(section))
		return srv6_field_mismatch(object->section, "a list", section, err);
	json_array_foreach(section, i, value)
		if (read_entry(reader, object, value, err))
			return -1;
	return 0;
}

static int read_sections(struct reader *reader, const json_t *root, bool singletons,
			 struct srv6_error *err)
{
	for (size_t row = srv6_nobjects; row > 0; row--) {
		const struct srv6_object *object = srv6_objects[row - 1];
		json_t *section;

		if (!object->section || object->singleton != singletons)
			continue;
		section = json_object_get(root, object->section);
		if (!section)
			continue;
		if (reader->input->coverage.old != OLD_JSON_NODE)
			reader->input->coverage.old = object->is_of_node ? OLD_JSON_NODE :
									   OLD_JSON_ROUTES;
		if (read_section(reader, object, section, err))
			return -1;
	}
	return 0;
}

static bool is_known_key(const char *key)
{
	if (streq(key, "format") || streq(key, "covers") || streq(key, "keep") ||
	    streq(key, SRV6_EXPORT_LEFT_OUT))
		return true;
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (srv6_objects[row]->section && streq(srv6_objects[row]->section, key))
			return true;
	return false;
}

static int check_keys(json_t *root, struct srv6_error *err)
{
	const json_t *format = json_object_get(root, "format");
	const char *key;
	json_t *value;

	if (!json_is_integer(format))
		return srv6_field_mismatch("format", "a whole number", format, err);
	json_object_foreach(root, key, value)
		if (!is_known_key(key))
			return srv6_bad_input(err, "unknown key '%s'", key);
	return 0;
}

static int read_coverage(struct coverage *coverage, const json_t *root, struct srv6_error *err)
{
	const json_t *covers = json_object_get(root, "covers");
	const json_t *keep = json_object_get(root, "keep");
	const json_t *kind;
	size_t i;

	if (covers && !json_is_string(covers))
		return srv6_field_mismatch("covers", "text", covers, err);
	if (covers && coverage_read_covers(coverage, json_string_value(covers), err))
		return -1;
	if (keep && !json_is_array(keep))
		return srv6_field_mismatch("keep", "a list", keep, err);
	json_array_foreach(keep, i, kind)
		if (coverage_read_keep(coverage, json_string_value(kind) ?: "", err))
			return -1;
	return 0;
}

static int read_root(struct reader *reader, json_t *root, struct srv6_error *err)
{
	if (json_integer_value(json_object_get(root, "format")) > SRV6_EXPORT_FORMAT)
		return srv6_bad_input(err, "this format is from a newer srv6ctl");
	if (check_keys(root, err))
		return srv6_context(err, "this is no configuration");
	if (reader->pass->is_first && read_coverage(&reader->input->coverage, root, err))
		return -1;
	if (read_sections(reader, root, false, err))
		return -1;
	return read_sections(reader, root, true, err);
}

static json_t *load_root(const struct input *input, FILE *file, struct srv6_error *err)
{
	char *text = srv6_read_document(file, err);
	json_error_t why;
	json_t *root;

	if (!text) {
		srv6_context(err, "%s", input->name);
		return NULL;
	}
	root = json_loads(text, JSON_REJECT_DUPLICATES, &why);
	free(text);
	if (root)
		return root;

	/*
	 * Cut off the end of jansson's message, which quotes the input and so could reveal a
	 * secret.
	 */
	*(strstr(why.text, " near '") ?: strchr(why.text, '\0')) = '\0';
	srv6_bad_input(err, "%s, at column %d", why.text, why.column);
	if (why.line > 0)
		srv6_context(err, "%s, line %d", input->name, why.line);
	else
		srv6_context(err, "%s", input->name);
	return NULL;
}

int input_read_json(struct reading *reading, struct input *input, FILE *file,
		    const struct pass *pass, struct srv6_error *err)
{
	struct reader *reader;
	int ret;

	input->json = input->json ?: load_root(input, file, err);
	if (!input->json)
		return -1;
	input->unit = "entry";
	reader = calloc(1, sizeof(*reader));
	if (!reader)
		return srv6_no_memory(err);
	reader->reading = reading;
	reader->input = input;
	reader->pass = pass;
	reader->line = input->lines_before;
	ret = read_root(reader, input->json, err);
	free(reader);
	return ret ? srv6_context(err, "%s", input->name) : 0;
}
