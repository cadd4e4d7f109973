// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/file.h>

#include "base/document_text.h"
#include "base/io.h"
#include "base/pool.h"

/*
 * A copy of the last pipe or stdin that was read. One copy is enough, because a command always
 * loads a file right after it has looked at the file's type.
 */
static struct {
	const char *path, *text;
} stream;

static void forget_stream(void *unused)
{
	stream.path = NULL;
}

char *document_text(const char *path, struct srv6_error *err)
{
	char *text;

	if (stream.path && streq(stream.path, path))
		return pool_printf("%s", stream.text);
	text = srv6_load_document(path, err);
	if (!text)
		return NULL;
	pool_adopt(text, free);
	if (streq(path, "-") || file_is_stream(path)) {
		stream.path = pool_printf("%s", path);
		stream.text = pool_printf("%s", text);
		pool_adopt(&stream, forget_stream);
	}
	return text;
}
