// SPDX-License-Identifier: GPL-2.0-only
/*
 * Computes the hash of a scenario file's inputs, by which `srv6bench compare` knows whether two
 * results measured the same thing. The hash is not cryptographic, and is no defence against
 * forgery.
 */
#include "base/io.h"
#include "scenario/file_reader.h"
#include "table/random.h"

#define SHELL_SEPARATORS " \t<>|;&()='\""

void file_hash_bytes(struct scenario_file *file, const void *data, size_t len)
{
	const uint64_t both[] = { file->hash, hash_bytes(data, len) };

	file->hash = hash_bytes(both, sizeof(both));
}

void file_hash_text(struct scenario_file *file, const char *text)
{
	bool line_has_words = false;

	while (*text) {
		const size_t len = strcspn(text, " \t\r\n");

		if (*text == '#') {
			text += strcspn(text, "\r\n");
		} else if (len) {
			file_hash_bytes(file, text, len);
			line_has_words = true;
			text += len;
		} else {
			text++;
		}
		if (line_has_words && strchr("\r\n", *text)) {
			file_hash_bytes(file, "\n", 1);
			line_has_words = false;
		}
	}
}

/*
 * Files that are not text, such as programs, are not hashed. Nor is anything under /proc, /sys or
 * /dev.
 */
void file_hash_named_files(struct file_reader *reader, const char *command)
{
	char *rest = pool_printf("%s", command);

	while (rest) {
		const char *word = strsep(&rest, SHELL_SEPARATORS);
		const char *path = *word == '/' ? word :
						  pool_printf("%s/%s", reader->directory, word);
		struct srv6_error ignored;
		char *text;

		if (starts_with(path, "/proc/") || starts_with(path, "/sys/") ||
		    starts_with(path, "/dev/") || !file_is_regular(path))
			continue;
		*list_append(&reader->file->paths) = path;
		text = srv6_load_document(path, &ignored);
		if (text)
			file_hash_text(reader->file, text);
		free(text);
	}
}
