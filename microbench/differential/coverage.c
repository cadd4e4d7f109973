// SPDX-License-Identifier: GPL-2.0-only
/*
 * Collects line coverage for the differential check. Two scripts in scripts/lab/ do most of the
 * work: changed-lines.sh runs git, and coverage.sh runs gcov.
 */
#include <errno.h>
#include <sys/mman.h>

#include <srv6/json.h>

#include "differential/coverage.h"
#include "lab/cache.h"
#include "lab/embedded.h"

#define LIMITED_MARK "limited"

static struct covered_file *find_file(const struct coverage *coverage, const char *path)
{
	for (size_t i = 0; i < coverage->files.count; i++)
		if (streq(coverage->files.items[i].path, path))
			return &coverage->files.items[i];
	return NULL;
}

struct covered_file *coverage_choose_file(struct coverage *coverage, const char *path)
{
	struct covered_file *file = find_file(coverage, path);

	if (!file) {
		file = list_append(&coverage->files);
		file->path = path;
	}
	return file;
}

static struct covered_line *line_of(struct covered_file *file, size_t number)
{
	while (file->lines.count <= number)
		(void)list_append(&file->lines);
	return &file->lines.items[number];
}

int coverage_choose_changed(struct coverage *coverage, const struct machine_options sides[2],
			    struct srv6_error *err)
{
	const char *const args[] = { sides[0].kernel->tree, sides[0].request.name ?: "",
				     sides[1].kernel->tree, sides[1].request.name ?: "", NULL };
	char *rest = embedded_run("changed-lines.sh", args, -1, err), *line;

	if (!rest)
		return -1;
	while ((line = strsep(&rest, "\n")) && *line) {
		const bool is_mark = streq(line, LIMITED_MARK);
		const size_t first = strtoul(line, &line, 10), count = strtoul(line, &line, 10);

		coverage->is_limited |= is_mark;
		for (size_t i = 0; i < count; i++)
			line_of(coverage_choose_file(coverage, line + 1), first + i)->is_changed =
				true;
	}
	return 0;
}

/*
 * Returns a glob for the .gcda files to fetch. If a header is among the selected files, the glob
 * matches all of them, since a header's code may be in any object file.
 */
static const char *pattern_of(const struct coverage *coverage)
{
	struct texts objects = {};

	list_for_each(file, &coverage->files) {
		const int stem = (int)strlen(file->path) - 2;

		if (!streq(file->path + stem, ".c"))
			return "*.gcda";
		texts_add(&objects, "%.*s", stem, file->path);
	}
	return pool_printf("*/@(%s).gcda", texts_join(&objects, "|"));
}

void coverage_fetch(struct coverage *coverage, struct machine *machine)
{
	const struct request request = { REQUEST_COVERAGE, NO_NETNS };
	const char *pattern = pattern_of(coverage);
	const size_t count = coverage->snapshots.count;
	struct snapshot *last = count ? &coverage->snapshots.items[count - 1] : NULL;
	struct srv6_error ignored;
	struct answer answer;

	if (machine_call(machine, &request, pattern, strlen(pattern), &answer, &ignored))
		return;
	if (last && last->guest == machine->pid)
		wire_release(&last->tar);
	else
		last = list_append(&coverage->snapshots);
	*last = (struct snapshot){ machine->pid, answer.message };
}

static void take_source(struct coverage *coverage, const json_t *source)
{
	const char *name = json_string_value(json_object_get(source, "file")) ?: "";
	struct covered_file *file = find_file(coverage, cache_source_path(name));
	const json_t *counted;
	size_t i;

	if (!file)
		return;
	file->is_measured = true;
	json_array_foreach(json_object_get(source, "lines"), i, counted) {
		struct covered_line *line =
			line_of(file, json_integer_value(json_object_get(counted, "line_number")));

		if (!line->function)
			line->function = pool_printf(
				"%s",
				json_string_value(json_object_get(counted, "function_name")) ?: "");
		line->has_run |= json_number_value(json_object_get(counted, "count")) > 0;
	}
}

/* Reads the output of gcov, which has one line of JSON for each object file. */
static void take_report(struct coverage *coverage, char *report)
{
	while (report) {
		json_t *object = json_loads(strsep(&report, "\n"), 0, NULL);
		const json_t *source;
		size_t i;

		json_array_foreach(json_object_get(object, "files"), i, source)
			take_source(coverage, source);
		json_decref(object);
	}
}

static int read_snapshot(struct coverage *coverage, const struct message *tar,
			 const struct machine_options *sanitized, struct srv6_error *err)
{
	const char *const args[] = { sanitized->kernel->root, sanitized->request.cc ?: "gcc",
				     NULL };
	const int input = memfd_create("coverage", MFD_CLOEXEC);
	char *report = NULL;

	if (input < 0 || write_all(input, tar->data, tar->len) || lseek(input, 0, SEEK_SET))
		srv6_refused(err, errno, "cannot hand the counters to gcov");
	else
		report = embedded_run("coverage.sh", args, input, err);
	close_if_open(input);
	if (!report)
		return -1;
	take_report(coverage, report);
	return 0;
}

int coverage_finish(struct coverage *coverage, const struct machine_options *sanitized,
		    struct srv6_error *err)
{
	int ret = 0;

	if (!coverage->snapshots.count)
		return srv6_refused(err, 0, "the kernel gave no counters of gcov");
	for (size_t i = 0; i < coverage->snapshots.count; i++) {
		struct message *tar = &coverage->snapshots.items[i].tar;

		ret = ret ?: read_snapshot(coverage, tar, sanitized, err);
		wire_release(tar);
	}
	coverage->snapshots.count = 0;
	return ret;
}
