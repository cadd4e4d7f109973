// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unpacks and runs the embedded files. Their directory in the cache is named after a hash of the
 * archive, so several versions of srv6bench can share one cache.
 */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "base/pool.h"
#include "base/process.h"
#include "lab/embedded.h"

/*
 * The Makefile defines EMBEDDED_FILE, the path of the archive, and EMBEDDED_ID, a hash of the
 * archive.
 */
__asm__(".pushsection .rodata\n"
	"embedded_start: .incbin \"" EMBEDDED_FILE "\"\n"
	"embedded_end:\n"
	".popsection");
extern const char embedded_start[], embedded_end[];
#define EMBEDDED_SIZE ((uintptr_t)embedded_end - (uintptr_t)embedded_start)

/* Returns true if the archive's current entry exists in `dir` with the same contents. */
static bool is_same_file(struct archive *tar, struct archive_entry *entry, const char *dir)
{
	const size_t size = archive_entry_size(entry);
	char path[PATH_MAX], *wanted, *found;
	size_t len;
	bool same;

	srv6_path(path, "%s/%s", dir, archive_entry_pathname(entry));
	found = read_file_at(AT_FDCWD, path, &len);
	wanted = malloc(size + 1);
	same = found && wanted && len == size &&
	       archive_read_data(tar, wanted, size) == (ssize_t)size &&
	       memcmp(found, wanted, size) == 0;
	free(wanted);
	free(found);
	return same;
}

static bool is_whole(const char *dir)
{
	struct archive *tar = archive_read_new();
	struct archive_entry *entry;
	int status;

	if (!tar)
		return false;
	archive_read_support_format_tar(tar);
	status = archive_read_open_memory(tar, embedded_start, EMBEDDED_SIZE);
	while (status == ARCHIVE_OK) {
		status = archive_read_next_header(tar, &entry);
		if (status == ARCHIVE_OK && !is_same_file(tar, entry, dir))
			break;
	}
	archive_read_free(tar);
	return status == ARCHIVE_EOF;
}

static int unpack(const char *dir, struct srv6_error *err)
{
	/*
	 * Each file is unpacked to a temporary directory and then renamed into place. So another
	 * srv6bench that reads or unpacks the files at the same time never sees a partial file.
	 */
	static const char script[] =
		"exec 2>&1; trap 'rm -rf \"$0.$$\"' EXIT; "
		"mkdir -p \"$0.$$\" && tar -xf - -C \"$0.$$\" && cd \"$0.$$\" || exit 2; "
		"for dir in $(find . -type d); do mkdir -p \"$0/$dir\" && "
		"find $dir -maxdepth 1 -type f -exec mv -f -t \"$0/$dir\" {} + || exit 2; done";
	const char *const argv[] = { "sh", "-c", script, dir, NULL };
	const int archive = memfd_create("sources", MFD_CLOEXEC);
	char *output = NULL;

	if (archive < 0 || write_all(archive, embedded_start, EMBEDDED_SIZE) ||
	    lseek(archive, 0, SEEK_SET))
		srv6_refused(err, errno, "cannot hold the module's source in a memory file");
	else
		output = process_capture(argv, archive, err);
	close_if_open(archive);
	if (!output) {
		/*
		 * Keep only the first line, since tar complains about every file when the disk is
		 * full.
		 */
		err->text[strcspn(err->text, "\n")] = '\0';
		srv6_context(err, "cannot write %s", dir);
		return srv6_hint(
			err, "set XDG_CACHE_HOME to a directory that can be written, with room");
	}
	free(output);
	return 0;
}

int embedded_path(const char *file, char path[PATH_MAX], struct srv6_error *err)
{
	char cache[PATH_MAX], dir[PATH_MAX];

	if (cache_path(cache, err))
		return -1;
	srv6_path(dir, "%s/kits/%s", cache, EMBEDDED_ID);
	srv6_path(path, "%s/%s", dir, file);
	if (is_whole(dir))
		return 0;
	return unpack(dir, err);
}

char *embedded_run(const char *script, const char *const *args, int input, struct srv6_error *err)
{
	struct texts argv = {};
	char path[PATH_MAX], *output;

	if (embedded_path(pool_printf("scripts/lab/%s", script), path, err))
		return NULL;
	*list_append(&argv) = "bash";
	*list_append(&argv) = path;
	for (; *args; args++)
		*list_append(&argv) = *args;
	*list_append(&argv) = NULL;

	output = process_capture(argv.items, input, err);
	if (output)
		pool_adopt(output, free);
	return output;
}
