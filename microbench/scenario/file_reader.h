/* SPDX-License-Identifier: GPL-2.0-only */
/* The state and the helpers shared by the source files that parse a scenario file's lines. */
#ifndef SCENARIO_FILE_READER_H
#define SCENARIO_FILE_READER_H

#include <srv6/words.h>

#include "scenario/file.h"

struct file_reader {
	struct scenario_file *file;
	const char *directory; /* the scenario file's directory, as an absolute path */
	/*
	 * The text to put before a relative path in the file, so that the path is valid from our
	 * working directory.
	 */
	const char *prefix;
	const char *pairs; /* the KEY=VALUE,... text that follows the file's name */
	uint32_t line;
	/* What must happen to packets, according to the latest `outcome` line. */
	struct frame_fate fate;
	/*
	 * The number of the latest `outcome` line if no packets have followed it yet; otherwise 0.
	 */
	uint32_t outcome_line;
	uint32_t expect_line; /* the number of the latest `expect` line */
	/*
	 * The text of the `config` lines since the last set-up step. Blank lines pad it so that
	 * each line keeps its line number from the file.
	 */
	char *batch;
	size_t batch_len;
	uint32_t batch_lines;
};

/* Returns the current position as "FILE, line N", allocated from the pool. */
const char *file_reader_place(const struct file_reader *reader);
/*
 * Takes the next word as a file name, records it in the file's `paths`, and returns a path to it
 * that is valid from our working directory. Returns NULL if no word is left.
 */
const char *file_reader_take_path(struct file_reader *reader, struct srv6_words *words,
				  struct srv6_error *err);

/* A handler for one kind of line. It gets the words of the line that follow its keyword. */
typedef int words_reader(struct file_reader *reader, struct srv6_words *words,
			 struct srv6_error *err);

/* These handlers are in file_traffic.c. */
words_reader read_device_line, read_outcome_line, read_capture_line, read_expect_line,
	read_ignore_line;
/* Returns the sink device with that name. Sets an error and returns NULL if there is none. */
const struct network_sink *file_reader_find_sink(const struct file_reader *reader, const char *name,
						 struct srv6_error *err);

/*
 * The keys of a `send` or `capture` line that say which device receives its frames, and with which
 * MAC addresses.
 */
struct arrival_keys {
	const char *dev;
	bool keeps_macs, has_destination;
	uint8_t destination[ETH_ALEN];
};

/*
 * Finishes the frames that a line has added, from index `first` on. Gives them the current outcome,
 * and sets their device and MAC addresses from `keys`. If `keys` is NULL, the frames are from a
 * `write` line, and their payloads will be written to a socket.
 */
int file_reader_take_frames(struct file_reader *reader, size_t first,
			    const struct arrival_keys *keys, struct srv6_error *err);
/* Checks the file's frames and adds them to its hash. Call it after the last line. */
int finish_traffic(struct file_reader *reader, struct srv6_error *err);

/* These handlers are in file_send.c. */
words_reader read_send_line, read_write_line;

/* The `param` line and the substitution of params, in file_params.c. */
#define MAX_PARAM_BYTES 64
words_reader read_param_line;
/* Returns the line with each $NAME or ${NAME} that names a param replaced by the param's value. */
char *file_params_substitute(const struct file_reader *reader, char *line);
/* Returns an upper bound on the size of `text` after substitution, including the final NUL. */
size_t file_params_room(const char *text);

/* The next three functions, in file_hash.c, each add something to the scenario file's hash. */
void file_hash_bytes(struct scenario_file *file, const void *data, size_t len);
/* Hashes a text, ignoring its comments, blank lines and spacing. */
void file_hash_text(struct scenario_file *file, const char *text);
/* Hashes the text files that a shell command names, such as a rule set that it loads. */
void file_hash_named_files(struct file_reader *reader, const char *command);

#endif
