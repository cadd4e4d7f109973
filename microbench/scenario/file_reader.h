/* SPDX-License-Identifier: GPL-2.0-only */
/* What the readers of a scenario file's lines share. */
#ifndef SCENARIO_FILE_READER_H
#define SCENARIO_FILE_READER_H

#include <srv6/words.h>

#include "scenario/file.h"

struct file_reader {
	struct scenario_file *file;
	const char *directory; /* as an absolute path */
	const char *prefix; /* of a relative path, to lead there from ours */
	const char *pairs; /* the keys that follow the file's name */
	uint32_t line;
	struct frame_fate fate; /* from the last `outcome` */
	uint32_t outcome_line; /* of that, until a line sends something; otherwise 0 */
	uint32_t expect_line; /* the last such */
	/* The `config` lines since the last step, on the lines that they have in the file. */
	char *batch;
	size_t batch_len;
	uint32_t batch_lines;
};

/* "FILE, line N", in the pool. */
const char *file_reader_place(const struct file_reader *reader);
/* Takes a word that names a file, and gives our way to that. NULL if there is no word. */
const char *file_reader_take_path(struct file_reader *reader, struct srv6_words *words,
				  struct srv6_error *err);

/* Each gets the words that follow its own. */
typedef int words_reader(struct file_reader *reader, struct srv6_words *words,
			 struct srv6_error *err);

/* In file_traffic.c. */
words_reader read_device_line, read_outcome_line, read_capture_line, read_expect_line,
	read_ignore_line;
/* The sink of that name, which the file must have declared; or NULL. */
const struct network_sink *file_reader_find_sink(const struct file_reader *reader, const char *name,
						 struct srv6_error *err);

/* How the frames of one line reach the router. */
struct arrival_keys {
	const char *dev;
	bool keeps_macs, has_destination;
	uint8_t destination[ETH_ALEN];
};

/*
 * Gives the frames from `first` on the file's present outcome, and their MAC addresses. With no keys
 * they are written to a socket.
 */
int file_reader_take_frames(struct file_reader *reader, size_t first,
			    const struct arrival_keys *keys, struct srv6_error *err);
/* After the last line. */
int finish_traffic(struct file_reader *reader, struct srv6_error *err);

/* In file_send.c. */
words_reader read_send_line, read_write_line;

/* In file_params.c. */
#define MAX_PARAM_BYTES 64
words_reader read_param_line;
/* The line with each $NAME or ${NAME} of a param replaced by its value. */
char *file_params_substitute(const struct file_reader *reader, char *line);
/* The most bytes that the text can take once its params have their values, with the NUL. */
size_t file_params_room(const char *text);

/* In file_hash.c. Each adds to the file's hash. */
void file_hash_bytes(struct scenario_file *file, const void *data, size_t len);
/* Without its comments, its blank lines and its spacing. */
void file_hash_text(struct scenario_file *file, const char *text);
/* The files that a command's words name, such as the rules that it loads. */
void file_hash_named_files(struct file_reader *reader, const char *command);

#endif
