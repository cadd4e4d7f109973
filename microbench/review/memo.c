// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every memo's name includes a hash of this executable, so no other build of srv6bench ever reads
 * the file.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/progress.h"
#include "lab/cache.h"
#include "measure/kind.h"
#include "review/memo.h"
#include "table/random.h"

#define FOLDER "reviews"

int memos_open(struct memos *memos, const char *setting, bool starts_afresh, struct srv6_error *err)
{
	size_t len;
	char *program = read_file_at(AT_FDCWD, "/proc/self/exe", &len);

	if (!program)
		return srv6_refused(err, errno, "cannot read /proc/self/exe");
	*memos = (struct memos){ pool_printf("%016" PRIx64 "\n%s", hash_bytes(program, len),
					     setting) };
	free(program);
	/*
	 * Use the coarse clock, since file times come from it. It is up to a tick behind the
	 * precise clock.
	 */
	if (starts_afresh)
		clock_gettime(CLOCK_REALTIME_COARSE, &memos->oldest);
	cache_prune(FOLDER);
	return 0;
}

static const char *path_of(const struct memos *memos, const char *key, struct srv6_error *err)
{
	const char *whole = pool_printf("%s\n%s", memos->setting, key);

	return cache_file(FOLDER,
			  pool_printf("%016" PRIx64 ".json", hash_bytes(whole, strlen(whole))),
			  err);
}

static bool is_earlier(struct timespec a, struct timespec b)
{
	return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

/* Returns the path of a memo, or NULL if the file is missing or older than memos->oldest. */
static const char *find(const struct memos *memos, const char *key)
{
	struct srv6_error ignored;
	const char *path = path_of(memos, key, &ignored);
	struct stat info;

	return path && !stat(path, &info) && !is_earlier(info.st_mtim, memos->oldest) ? path : NULL;
}

static void warn_once(const struct srv6_error *why)
{
	static bool warned;

	if (!warned)
		note("warning: %s; this step of the review is not kept", why->text);
	warned = true;
}

bool memo_load(const struct memos *memos, const char *key, const struct field *fields, void *base)
{
	const char *path = find(memos, key);
	struct srv6_error ignored;

	return path && fields_load(fields, path, base, &ignored) == 0;
}

void memo_save(const struct memos *memos, const char *key, const struct field *fields,
	       const void *base)
{
	struct srv6_error why;
	const char *path = path_of(memos, key, &why);

	if (!path || fields_save(fields, base, path, &why))
		warn_once(&why);
}

bool memo_load_document(const struct memos *memos, const char *key, struct document *document)
{
	const char *path = find(memos, key);
	struct srv6_error ignored;

	return path && document_load(path, all_result_kinds, document, &ignored) == 0;
}

void memo_save_document(const struct memos *memos, const char *key, const struct document *document)
{
	struct srv6_error why;
	const char *path = path_of(memos, key, &why);

	if (!path || document_save(document, path, &why))
		warn_once(&why);
}
