// SPDX-License-Identifier: GPL-2.0-only
/* Reads a watch's files and puts them in force, at its start and on each reload. */
#include "command/watcher.h"

/*
 * A program may reopen a file for each line that it writes, so a reload waits until the file has
 * not been written for a while.
 */
#define RELOAD_WRITER_LIMITS ((struct srv6_writer_limits){ .quiet = 1.5, .timeout = 2 })
#define START_WRITER_LIMITS ((struct srv6_writer_limits){ .timeout = 2 })
#define REREAD_SECONDS 0.5

/*
 * Applies files that have errors, when there is no good configuration to fall back on. A node
 * without its network could not be reached to correct the files. So every valid line is installed,
 * and nothing is removed.
 */
static int salvage(struct watcher *watcher, struct srv6_files *files, struct srv6_error *err)
{
	struct srv6_error alarm;
	bool is_good = true;

	if (watch_run_round(watcher, files, true, &is_good, err))
		return -1;
	if (!watcher->last->apply->configuration.wanted.count && !watcher->reread)
		return srv6_bad_input(err, "the files have no line that can be used");
	srv6_bad_input(
		&alarm,
		"the files have errors; the other lines are installed, and nothing is removed until good files are read");
	watcher->watch->options.complain(&alarm);
	return 0;
}

static int put_in_force(struct watcher *watcher, struct srv6_files *files, struct srv6_error *err)
{
	bool is_good = false;
	int ret;

	watch_forget(watcher);
	watcher->retry = FIRST_RETRY_SECONDS;
	ret = watch_run_round(watcher, files, true, &is_good, err);
	if (is_good) {
		watcher->has_errors = false;
	} else if (err->status == SRV6_BAD_INPUT &&
		   (!watcher->has_started || watcher->has_errors)) {
		is_good = watcher->has_errors = true;
		ret = salvage(watcher, files, err);
	}
	if (is_good) {
		srv6_files_free(&watcher->files);
		watcher->files = *files;
		*files = (struct srv6_files){};
		/*
		 * Stop checking the files for new writes, which will take effect at the next
		 * reload.
		 */
		for (size_t i = 0; i < watcher->files.count; i++)
			watcher->files.all[i].version.is_final = true;
		/*
		 * Later rounds do not block on a key file that is being written. The key's line is
		 * listed as waiting instead.
		 */
		watcher->files.keys.limits =
			(struct srv6_writer_limits){ RELOAD_WRITER_LIMITS.quiet };
	} else if (watcher->files.count) {
		srv6_hint(err, "the last good configuration stays in force");
	}
	return ret;
}

/*
 * Returns how long to wait for a program that is writing the files. The watch cannot repair
 * anything while it waits, so only the first attempt to read the files waits.
 */
static struct srv6_writer_limits writer_limits(const struct watcher *watcher)
{
	if (watcher->reread)
		return (struct srv6_writer_limits){ RELOAD_WRITER_LIMITS.quiet };
	return watcher->has_started ? RELOAD_WRITER_LIMITS : START_WRITER_LIMITS;
}

static int load_once(struct watcher *watcher, struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;
	struct srv6_files files = { .keys.refuses_streams = true };
	int ret = srv6_files_load(&files, watch->paths, writer_limits(watcher), err);
	const struct srv6_file *busy = srv6_files_find_busy(&files);

	if (busy && !watcher->reread)
		watch->options.note(
			"%s is still being written, and will be read once that has ended",
			busy->name);
	watcher->reread = busy ? srv6_seconds() + REREAD_SECONDS : 0;
	if (!ret && !(busy && watcher->has_started))
		ret = put_in_force(watcher, &files, err);
	/*
	 * The round may itself find that a file is still being written, since that is checked again
	 * before anything is removed.
	 */
	if (!ret && srv6_files_find_busy(&watcher->files))
		watcher->reread = srv6_seconds() + REREAD_SECONDS;
	srv6_files_free(&files);
	return ret;
}

/*
 * If the load fails and another SIGHUP has arrived meanwhile, the load starts again with the newer
 * files.
 */
int watch_load(struct watcher *watcher, struct srv6_error *err)
{
	int ret;

	do {
		*watcher->watch->reload = 0;
		ret = load_once(watcher, err);
	} while (ret && *watcher->watch->reload && !watch_is_stopped(watcher));
	return ret;
}
