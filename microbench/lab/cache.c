// SPDX-License-Identifier: GPL-2.0-only
/* The cache is in $XDG_CACHE_HOME or ~/.cache, following the XDG Base Directory Specification. */
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <time.h>

#include "base/pool.h"
#include "lab/cache.h"

#define KEPT_SECONDS (30L * 24 * 3600)

int cache_path(char path[PATH_MAX], struct srv6_error *err)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && cache[0] == '/')
		srv6_path(path, "%s/srv6bench", cache);
	else if (home && home[0] == '/')
		srv6_path(path, "%s/.cache/srv6bench", home);
	else
		return srv6_refused(err, 0, "kernels need a cache; set XDG_CACHE_HOME or HOME");
	return 0;
}

const char *cache_file(const char *folder, const char *name, struct srv6_error *err)
{
	char cache[PATH_MAX], *path;

	if (cache_path(cache, err))
		return NULL;
	path = pool_printf("%s/%s/%s", cache, folder, name);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0777) && errno != EEXIST) {
			srv6_refused(err, errno, "cannot make %s", path);
			srv6_hint(err, "set XDG_CACHE_HOME to a directory that can be written");
			return NULL;
		}
	}
	return path;
}

void cache_prune(const char *folder)
{
	const struct dirent *entry;
	struct srv6_error ignored;
	char cache[PATH_MAX];
	struct stat info;
	DIR *dir;

	if (cache_path(cache, &ignored))
		return;
	dir = opendir(pool_printf("%s/%s", cache, folder));
	if (!dir)
		return;
	while ((entry = readdir(dir)))
		if (!fstatat(dirfd(dir), entry->d_name, &info, 0) &&
		    time(NULL) - info.st_mtime > KEPT_SECONDS)
			unlinkat(dirfd(dir), entry->d_name, 0);
	closedir(dir);
}

const char *cache_source_path(const char *path)
{
	static const char work_tree[] = "/tree/";
	const char *found;

	while ((found = strstr(path, work_tree)))
		path = found + strlen(work_tree);
	return path;
}
