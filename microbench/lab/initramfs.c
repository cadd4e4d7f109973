// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds a guest's initramfs, which is a cpio archive that is created for each boot. It holds only
 * a few files, since the guest mounts everything else from the host.
 */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <libgen.h>
#include <sys/mman.h>

#include "base/unpack.h"
#include "lab/embedded.h"
#include "lab/initramfs.h"

/*
 * Adds an entry to the archive. `data` is the contents of a file, or the target of a symbolic link.
 */
static int add_entry(struct archive *cpio, const char *name, mode_t type, const char *data,
		     size_t len, struct srv6_error *err)
{
	struct archive_entry *entry = archive_entry_new();
	bool failed;

	if (!entry)
		return srv6_no_memory(err);
	archive_entry_copy_pathname(entry, name);
	archive_entry_set_mode(entry, type | 0755);
	archive_entry_set_nlink(entry, 1);
	archive_entry_set_size(entry, (int64_t)len);
	if (type == AE_IFLNK)
		archive_entry_copy_symlink(entry, data);
	failed = archive_write_header(cpio, entry) < ARCHIVE_WARN ||
		 (len && archive_write_data(cpio, data, len) < 0);
	archive_entry_free(entry);
	if (failed)
		return srv6_refused(err, 0, "cannot write the initramfs: %s",
				    archive_error_string(cpio));
	return 0;
}

static int decompress(const char *path, FILE *to, struct srv6_error *err)
{
	struct unpack source;
	char chunk[65536];
	ssize_t got = -1;

	if (unpack_open(&source, path, err))
		goto out;
	do {
		got = unpack_read(&source, chunk, sizeof(chunk), err);
		if (got > 0)
			fwrite(chunk, got, 1, to);
	} while (got > 0);
out:
	unpack_close(&source);
	return got < 0 ? srv6_context(err, "%s", path) : 0;
}

/*
 * Adds a file to the archive. A compressed module is decompressed here, since that would be slow in
 * an emulated guest.
 */
static int add_file(struct archive *cpio, const char *name, const char *path,
		    struct srv6_error *err)
{
	char *data = NULL;
	size_t len = 0;
	FILE *copy = open_memstream(&data, &len);
	int ret;

	if (!copy)
		return srv6_no_memory(err);
	ret = decompress(path, copy, err);
	if (fclose(copy))
		ret = srv6_no_memory(err);
	if (!ret)
		ret = add_entry(cpio, name, AE_IFREG, data, len, err);
	free(data);
	return ret;
}

static int add_modules(struct archive *cpio, const struct kernel *kernel, struct srv6_error *err)
{
	const char *next = kernel->boot_modules;
	char path[PATH_MAX], name[32];

	for (int i = 0; *next; i++) {
		const int len = (int)strcspn(next, " ");

		srv6_path(path, "%s/%.*s", kernel->root, len, next);
		snprintf(name, sizeof(name), "modules/%02d.ko", i);
		if (add_file(cpio, name, path, err))
			return -1;
		next += len;
		next += strspn(next, " ");
	}
	return 0;
}

static int add_links(struct archive *cpio, const struct kernel *kernel, struct srv6_error *err)
{
	char self[PATH_MAX], dir[PATH_MAX], sibling[PATH_MAX];
	const struct {
		const char *name, *target;
	} links[] = {
		{ "lab/bin/srv6bench", self },
		{ "lab/bin/srv6ctl", sibling },
		{ "lab/srv6bench.ko", kernel->module },
		{ "lab/root", kernel->root },
	};

	if (!realpath("/proc/self/exe", self))
		return srv6_refused(err, errno, "cannot find srv6bench's own file");
	srv6_path(sibling, "%s/srv6ctl", dirname(srv6_path(dir, "%s", self)));
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		if (add_entry(cpio, links[i].name, AE_IFLNK, links[i].target, 0, err))
			return -1;
	return 0;
}

static int fill(struct archive *cpio, const struct kernel *kernel, struct srv6_error *err)
{
	static const char *const dirs[] = { "modules", "lab", "lab/bin" };
	char init[PATH_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++)
		if (add_entry(cpio, dirs[i], AE_IFDIR, NULL, 0, err))
			return -1;
	if (embedded_path("scripts/lab/init.sh", init, err) || add_file(cpio, "init", init, err) ||
	    add_file(cpio, "busybox", kernel->busybox, err) || add_modules(cpio, kernel, err))
		return -1;
	return add_links(cpio, kernel, err);
}

int initramfs_create(const struct kernel *kernel, struct srv6_error *err)
{
	const int fd = memfd_create("initramfs", MFD_CLOEXEC);
	struct archive *cpio;
	int ret;

	if (fd < 0)
		return srv6_refused(err, errno, "cannot make the initramfs");
	cpio = archive_write_new();
	if (!cpio || archive_write_set_format_cpio_newc(cpio) || archive_write_open_fd(cpio, fd))
		ret = srv6_no_memory(err);
	else
		ret = fill(cpio, kernel, err);
	if (archive_write_free(cpio) && !ret)
		ret = srv6_no_memory(err);
	if (ret) {
		close(fd);
		return -1;
	}
	return fd;
}
