// SPDX-License-Identifier: GPL-2.0-only
/*
 * Packs the gcov files in debugfs into an archive. debugfs reports no size for these files, so each
 * is read completely before its tar header is written.
 */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <sys/mount.h>

#include "agent/gcov.h"
#include "base/io.h"

#define DEBUGFS "/sys/kernel/debug"

static int pack_file(struct archive *tar, const char *path, const char *name)
{
	struct archive_entry *entry = archive_entry_new();
	size_t len;
	char *data = read_file_at(AT_FDCWD, path, &len);
	int ret = -1;

	if (entry && data) {
		archive_entry_set_pathname(entry, name);
		archive_entry_set_mode(entry, AE_IFREG | 0644);
		archive_entry_set_size(entry, (la_int64_t)len);
		if (archive_write_header(tar, entry) == ARCHIVE_OK &&
		    archive_write_data(tar, data, len) >= 0)
			ret = 0;
	}
	archive_entry_free(entry);
	free(data);
	return ret;
}

static int pack_tree(struct archive *tar, char *top, const char *wanted)
{
	FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	const FTSENT *file;
	int ret = tree ? 0 : -1;

	while (!ret && (file = fts_read(tree))) {
		const char *name = file->fts_path + strlen(top) + 1;

		if (file->fts_info == FTS_F && !fnmatch(wanted, name, FNM_EXTMATCH))
			ret = pack_file(tar, file->fts_path, name);
	}
	if (tree)
		fts_close(tree);
	return ret;
}

int gcov_pack(const char *wanted, FILE *to, struct srv6_error *err)
{
	struct archive *tar = archive_write_new();
	char top[] = DEBUGFS "/gcov";
	int ret = 0;

	if (access(top, F_OK))
		mount("debugfs", DEBUGFS, "debugfs", 0, NULL);
	if (access(top, F_OK) || !tar || archive_write_set_format_gnutar(tar) ||
	    archive_write_add_filter_gzip(tar) || archive_write_open_FILE(tar, to) ||
	    pack_tree(tar, top, wanted) || archive_write_close(tar))
		ret = srv6_refused(err, errno, "cannot read the kernel's coverage in %s", top);
	archive_write_free(tar);
	return ret;
}
