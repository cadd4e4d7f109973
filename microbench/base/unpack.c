// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads compressed files with libarchive, which detects the type of compression. We add checks for
 * two kinds of corruption that libarchive does not report.
 */
#include <errno.h>
#include <sys/stat.h>

#include "base/unpack.h"

static int fail(struct archive *file, struct srv6_error *err)
{
	return srv6_bad_input(err, "damaged or truncated: %s",
			      archive_error_string(file) ?: "cannot decompress");
}

int unpack_open(struct unpack *unpack, const char *path, struct srv6_error *err)
{
	struct archive *file = archive_read_new();
	struct archive_entry *entry;
	struct stat info;
	int ret;

	*unpack = (struct unpack){ file };
	if (!file)
		return srv6_no_memory(err);
	if (!streq(path, "-") && !stat(path, &info) && S_ISREG(info.st_mode))
		unpack->size = info.st_size;

	/* libarchive's own gzip filter does not check the CRC. */
	archive_read_support_filter_program_signature(file, "gzip -d", "\x1f\x8b", 2);
	archive_read_support_filter_bzip2(file);
	archive_read_support_filter_xz(file);
	archive_read_support_filter_zstd(file);
	archive_read_support_format_raw(file);
	archive_read_support_format_empty(file);

	ret = archive_read_open_filename(file, streq(path, "-") ? NULL : path, 1 << 16);
	if (!ret)
		ret = archive_read_next_header(file, &entry);
	if (!ret)
		return 0;
	if (ret == ARCHIVE_EOF)
		return srv6_bad_input(err, "the file is empty");
	if (archive_errno(file) == ENOENT || archive_errno(file) == EACCES ||
	    archive_errno(file) == EISDIR)
		return srv6_bad_file(err, archive_errno(file), "cannot read it");
	return fail(file, err);
}

void unpack_close(struct unpack *file)
{
	archive_read_free(file->archive);
}

ssize_t unpack_read(struct unpack *file, void *buffer, size_t size, struct srv6_error *err)
{
	const ssize_t got = archive_read_data(file->archive, buffer, size);

	/*
	 * libarchive reports a normal end of file when it meets data that it does not recognise, as
	 * when a file has several compressed streams and the last is damaged. So check that
	 * libarchive has consumed the whole file.
	 */
	if (!got && archive_filter_bytes(file->archive, -1) < file->size)
		return srv6_bad_input(err, "damaged or truncated: its end cannot be decompressed");
	return got < 0 ? fail(file->archive, err) : got;
}
