// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a scenario file line by line, and handles the lines that set up the router. Configuration
 * lines are kept as text and are not checked here. They may name devices that a shell command
 * creates, so they can be checked only on the kernel under test.
 */
#include <ctype.h>
#include <errno.h>
#include <libgen.h>

#include "base/document_text.h"
#include "base/io.h"
#include "base/json_file.h"
#include "scenario/file_reader.h"

#define MAX_WORDS 256
#define FILE_KEYS                                                                             \
	(KEY_BIT(KEY_HEADROOM) | KEY_BIT(KEY_CLONED) | KEY_BIT(KEY_FREE_CPU) |                \
	 KEY_BIT(KEY_DST_CACHE) | KEY_BIT(KEY_CSUM) | KEY_BIT(KEY_BURST) | KEY_BIT(KEY_GSO) | \
	 KEY_BIT(KEY_CPUS))

const char *file_reader_place(const struct file_reader *reader)
{
	return pool_printf("%s, line %u", reader->file->entry.name, reader->line);
}

static const char *way_to(const struct file_reader *reader, const char *name)
{
	/*
	 * A file that is really named "-" needs "./", because our file readers take "-" for stdin.
	 */
	const char *prefix = !*reader->prefix && streq(name, "-") ? "./" : reader->prefix;

	return pool_printf("%s%s", *name == '/' ? "" : prefix, name);
}

const char *file_reader_take_path(struct file_reader *reader, struct srv6_words *words,
				  struct srv6_error *err)
{
	const char *name = srv6_words_take(words);
	const char *path;

	if (!name) {
		srv6_bad_input(err, "the name of a file is missing");
		return NULL;
	}
	path = way_to(reader, name);
	*list_append(&reader->file->paths) = path;
	return path;
}

/*
 * Returns the absolute path of the file's directory. A pipe has no directory, so for a pipe it
 * returns our working directory.
 */
static const char *directory_of(const char *path, struct srv6_error *err)
{
	const char *relative = file_is_stream(path) ? "." : dirname(pool_printf("%s", path));
	char absolute[PATH_MAX];

	if (!realpath(relative, absolute)) {
		srv6_bad_file(err, errno, "cannot find the directory of %s", path);
		return NULL;
	}
	return pool_printf("%s", absolute);
}

static void end_batch(struct file_reader *reader)
{
	struct scenario_file *file = reader->file;

	if (reader->batch_len)
		*list_append(&file->steps) = (struct setup_step){
			.text = pool_printf("%.*s", (int)reader->batch_len, reader->batch),
			.name = file->entry.name,
			.directory = reader->directory,
		};
	reader->batch_len = 0;
	reader->batch_lines = 0;
}

static int read_config(struct file_reader *reader, const char *rest, struct srv6_error *err)
{
	for (; reader->batch_lines + 1 < reader->line; reader->batch_lines++)
		reader->batch[reader->batch_len++] = '\n';
	reader->batch_len = stpcpy(reader->batch + reader->batch_len, rest) - reader->batch;
	file_hash_text(reader->file, rest);
	return 0;
}

static int take_command(struct file_reader *reader, const char *word, const char *rest,
			struct setup_step *step, struct srv6_error *err)
{
	if (step->text)
		return srv6_bad_input(
			err,
			"a file has one '%s' line at most, and this is a second; join the commands with &&",
			word);
	*step = (struct setup_step){
		.is_shell = true,
		.text = rest,
		.name = file_reader_place(reader),
		.directory = reader->directory,
	};
	file_hash_text(reader->file, pool_printf("%s %s", word, rest));
	file_hash_named_files(reader, rest);
	return 0;
}

static int read_shell(struct file_reader *reader, const char *rest, struct srv6_error *err)
{
	end_batch(reader);
	return take_command(reader, "shell", rest, list_append(&reader->file->steps), err);
}

static int read_time(struct file_reader *reader, const char *rest, struct srv6_error *err)
{
	return take_command(reader, "time", rest, &reader->file->timed, err);
}

static int read_reset(struct file_reader *reader, const char *rest, struct srv6_error *err)
{
	return take_command(reader, "reset", rest, &reader->file->reset, err);
}

static int read_include(struct file_reader *reader, struct srv6_words *words,
			struct srv6_error *err)
{
	struct setup_step step = { .name = file_reader_take_path(reader, words, err) };
	char *text;

	if (!step.name || srv6_words_end(words, err))
		return -1;
	text = srv6_load_document(step.name, err);
	if (!text)
		return srv6_context(err, "%s", step.name);
	pool_adopt(text, free);
	step.text = text;
	step.directory = directory_of(step.name, err);
	if (!step.directory)
		return -1;
	end_batch(reader);
	*list_append(&reader->file->steps) = step;
	file_hash_text(reader->file, text);
	return 0;
}

static int read_baseline(struct file_reader *reader, struct srv6_words *words,
			 struct srv6_error *err)
{
	const char *name = srv6_words_value(words, "baseline", err);
	struct scenario_file *file = reader->file;

	if (!name || srv6_words_end(words, err))
		return -1;
	if (file->entry.baseline)
		return srv6_bad_input(err, "a scenario has one baseline, and this is a second");
	file->entry.baseline = spec_names_a_file(name) ? way_to(reader, name) : name;
	file->entry.baseline_place = file_reader_place(reader);
	return 0;
}

static const struct line_kind {
	const char *word;
	words_reader *read_words;
	/*
	 * Used instead of read_words if another program, such as the shell, splits the rest of the
	 * line into words.
	 */
	int (*read_text)(struct file_reader *reader, const char *rest, struct srv6_error *err);
} line_kinds[] = {
	{ "config", NULL, read_config }, { "include", read_include },
	{ "device", read_device_line },	 { "shell", NULL, read_shell },
	{ "send", read_send_line },	 { "capture", read_capture_line },
	{ "expect", read_expect_line },	 { "ignore", read_ignore_line },
	{ "baseline", read_baseline },	 { "time", NULL, read_time },
	{ "reset", NULL, read_reset },	 { "outcome", read_outcome_line },
	{ "write", read_write_line },	 { "param", read_param_line },
};

static int split_and_read(struct file_reader *reader, words_reader *read, char *rest,
			  struct srv6_error *err)
{
	char *argv[MAX_WORDS];
	const int count = srv6_words_split(rest, argv, ARRAY_SIZE(argv), err);
	struct srv6_words words = { argv, count };

	return count < 0 ? -1 : read(reader, &words, err);
}

static int read_line(struct file_reader *reader, char *line, struct srv6_error *err)
{
	char *rest = line + strspn(line, " \t");
	const char *word = strsep(&rest, " \t");
	int row;

	if (!*word || *word == '#')
		return 0;
	row = srv6_choose(word, "word", line_kinds, err);
	/*
	 * Do not quote a line that is a single unknown word. A shell glob may have matched a key
	 * file by mistake, and the word would then be a secret.
	 */
	if (row < 0 && (!rest || !rest[strspn(rest, " \t")]))
		return srv6_bad_input(
			err,
			"a line starts with a word such as 'config' or 'send', and has more words after it");
	if (row < 0)
		return -1;
	if (rest)
		rest += strspn(rest, " \t");
	if (!rest || !*rest || *rest == '#')
		return srv6_bad_input(err, "nothing follows '%s'", word);
	if (line_kinds[row].read_words)
		return split_and_read(reader, line_kinds[row].read_words, rest, err);
	return line_kinds[row].read_text(reader, rest, err);
}

/*
 * Returns true if the line ends in a backslash that joins it to the next line. A backslash at the
 * end of a comment is only part of the comment.
 */
static bool is_continued(const char *line, const char *end)
{
	if (!end || end == line || end[-1] != '\\')
		return false;
	for (const char *at = line; at < end; at++)
		if (*at == '#' && (at == line || isblank((unsigned char)at[-1])))
			return false;
	return true;
}

/*
 * Cuts the next line off `*rest` and returns it, joining any lines that end in a backslash. Adds
 * the number of physical lines that it consumed to `*lines`.
 */
static char *take_line(char **rest, uint32_t *lines)
{
	char *start = *rest, *end = strchr(start, '\n');

	for (++*lines; is_continued(start, end); ++*lines) {
		end[-1] = ' ';
		end[0] = ' ';
		start = end;
		end = strchr(end, '\n');
	}
	return strsep(rest, "\n");
}

static int finish_command(const struct file_reader *reader, struct srv6_error *err)
{
	struct scenario_file *file = reader->file;

	if (!file->timed.text)
		return srv6_bad_input(err, "%s: 'reset' needs a line 'time'", file->reset.name);
	if (file->frames.count || file->expected.count || file->ignored.names.count ||
	    file->entry.baseline || reader->outcome_line)
		return srv6_bad_input(
			err,
			"%s: a file that times a command has no 'send', 'write', 'capture', 'outcome', 'expect', 'ignore' or 'baseline'",
			file->timed.name);
	file->entry.catalogue = &command_catalogue;
	file->entry.keys = 0;
	return 0;
}

static int read_lines(struct file_reader *reader, struct srv6_error *err)
{
	char *rest = pool_printf("%s", reader->file->text);
	uint32_t lines = 0;

	/*
	 * A batch of `config` lines is never longer than the whole file after substitution of
	 * params.
	 */
	reader->batch = pool_alloc(file_params_room(rest), 1);
	while (rest) {
		reader->line = lines + 1;
		if (read_line(reader, file_params_substitute(reader, take_line(&rest, &lines)),
			      err))
			return srv6_context(err, "%s", file_reader_place(reader));
	}
	end_batch(reader);
	if (reader->file->timed.text || reader->file->reset.text)
		return finish_command(reader, err);
	return finish_traffic(reader, err);
}

static void make_line_ends_plain(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++)
		if (*from != '\r')
			*to++ = *from;
		else if (from[1] != '\n')
			*to++ = '\n';
	*to = '\0';
}

static int load_text(struct scenario_file *file, struct srv6_error *err)
{
	const char *path = file->entry.name;
	char *text = document_text(path, err);

	if (!text && strstr(path, ".pcap"))
		srv6_hint(err, "a capture is sent by a scenario file with the line 'capture %s'",
			  path);
	if (!text)
		return srv6_context(err, "%s", path);
	if (strlen(text) > MAX_SCENARIO_FILE_MIB << 20)
		return srv6_bad_input(
			err,
			"%s is larger than %d MiB; move a large configuration to a file of its own, and 'include' that",
			path, MAX_SCENARIO_FILE_MIB);
	make_line_ends_plain(text);
	json_file_note_source(path);
	file->text = text;
	return 0;
}

struct scenario_file *scenario_file_new(void)
{
	struct scenario_file *file = pool_alloc(1, sizeof(*file));

	pool_adopt(&file->frames, frame_list_free);
	pool_adopt(&file->expected, frame_list_free);
	network_add_router(&file->network, &topology_standard_macs);
	return file;
}

const struct scenario_file *scenario_file_read(const char *path, const char *pairs,
					       struct srv6_error *err)
{
	struct scenario_file *file = scenario_file_new();
	struct file_reader reader = { file, .prefix = "", .pairs = pairs };
	const char *slash = strrchr(path, '/');

	file->entry = (struct catalogue_entry){ pool_printf("%s", path), "a scenario file",
						AF_INET6, FILE_KEYS, .catalogue = &file_catalogue };
	*list_append(&file->paths) = file->entry.name;
	if (load_text(file, err))
		return NULL;

	reader.directory = directory_of(path, err);
	if (slash && !file_is_stream(path))
		reader.prefix = pool_printf("%.*s/", (int)(slash - path), path);
	if (!reader.directory || read_lines(&reader, err))
		return NULL;
	return file;
}
