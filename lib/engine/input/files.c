// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loads the files and directories of a configuration into memory. Each file is read once and
 * completely, so that the text which is checked is the text which is used.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <srv6/entry.h>
#include <srv6/output.h>

#include "input/input.h"

static const char *const configuration_names[] = { "[!.]*.conf", "[!.]*.json", NULL };
/*
 * Names that mark a skipped file as misnamed, in upper or lower case. The name alone decides, since
 * the contents may be unreadable, as when the file was saved in UTF-16.
 */
static const char *const misnamings[] = { "[!.]*.conf", "[!.]*.json", "[!.]*.conf.txt",
					  "[!.]*.json.txt", NULL };
/* Names of the files that editors, package managers and version control leave in a directory. */
static const char *const litter[] = {
	".",	  "..",	    "*~",	"#*#",	   ".#*",    "*.sw[a-p]", "*.bak",
	"*.orig", "*.save", "*.dpkg-*", "*.ucf-*", "*.rpm*", ".git*",	  NULL,
};

struct loader {
	struct srv6_files *files;
	double quiet, deadline; /* see struct srv6_writer_limits; all files share one deadline */
};

static bool matches_any(const char *name, const char *const *patterns, int flags)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, name, flags) == 0)
			return true;
	return false;
}

static struct srv6_writer_limits limits_now(const struct loader *loader)
{
	return (struct srv6_writer_limits){ loader->quiet, loader->deadline - srv6_seconds() };
}

/* Appends a file to the list, which takes ownership of `text` even if this fails. */
static int append(struct srv6_files *files, const char *name, enum srv6_file_state state,
		  char *text, struct srv6_error *err)
{
	struct srv6_file *all = reallocarray(files->all, files->count + 1, sizeof(*all));

	if (!all) {
		free(text);
		return srv6_no_memory(err);
	}
	files->all = all;
	all[files->count] = (struct srv6_file){ strdup(name), state, text,
						text ? strlen(text) : 0 };
	return all[files->count++].name ? 0 : srv6_no_memory(err);
}

/*
 * If `err` is bad input, appends the file to the list as faulty or busy, with that error as its
 * text. Returns -1 for any other error.
 */
static int append_fault(struct srv6_files *files, const char *name, struct srv6_error *err)
{
	char *text;

	if (err->status != SRV6_BAD_INPUT)
		return -1;
	if (asprintf(&text, "%s: %s", name, err->text) < 0)
		return srv6_no_memory(err);
	return append(files, name, err->errnum == EBUSY ? SRV6_FILE_BUSY : SRV6_FILE_FAULTY, text,
		      err);
}

static char *read_whole(const struct loader *loader, FILE *file, struct stat *before,
			struct srv6_error *err)
{
	char *text;

	if (srv6_writers_await(fileno(file), limits_now(loader), before, err))
		return NULL;
	text = srv6_read_document(file, err);
	if (text && srv6_writers_check(fileno(file), before, err)) {
		free(text);
		return NULL;
	}
	return text;
}

static int add_file(const struct loader *loader, const char *path, struct srv6_error *err)
{
	const bool is_stdin = streq(path, "-");
	const char *name = is_stdin ? "stdin" : path;
	FILE *file = is_stdin ? stdin : fopen(path, "re");
	struct stat before;
	char *text;

	if (!file) {
		srv6_bad_file(err, errno, "cannot read it");
		return append_fault(loader->files, name, err);
	}
	text = read_whole(loader, file, &before, err);
	if (!is_stdin)
		fclose(file);
	if (!text)
		return append_fault(loader->files, name, err);
	if (append(loader->files, name, SRV6_FILE_READ, text, err))
		return -1;
	loader->files->all[loader->files->count - 1].version.when_read = before;
	return 0;
}

/*
 * Returns true if the first line that is neither blank nor a comment looks like a configuration.
 * This overwrites `text`, which may be NULL.
 */
static bool starts_as_configuration(char *text)
{
	char *argv[SRV6_MAX_WORDS];
	struct srv6_error unused;
	char *line;

	while ((line = strsep(&text, "\r\n"))) {
		struct srv6_words words = { argv };
		int count;

		line += strspn(line, " \t");
		if (*line == '#' || !*line)
			continue;
		if (*line == '{')
			return strchr(" \t\"", line[1]);
		count = srv6_words_split(line, argv, SRV6_MAX_WORDS, &unused);
		if (count <= 0)
			return false;
		words.left = count;
		line_take_family(&words);
		return srv6_words_accept(&words, "begin") || srv6_words_resemble_command(words);
	}
	return false;
}

/*
 * Returns true if a file that is skipped because of its name seems meant to be part of the
 * configuration.
 */
static bool seems_misnamed(const char *path, const char *name)
{
	struct srv6_error unused;
	bool is_configuration;
	char *text;

	if (matches_any(name, misnamings, FNM_CASEFOLD))
		return true;
	if (matches_any(name, litter, 0) || fnmatch("*.off", name, 0) == 0 ||
	    !file_is_regular(path))
		return false;
	text = srv6_load_document(path, &unused);
	is_configuration = starts_as_configuration(text);
	free(text);
	return is_configuration;
}

static int add_entry(const struct loader *loader, const char *directory, const char *name,
		     struct srv6_error *err)
{
	char path[PATH_MAX];

	srv6_path(path, "%s%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/",
		  name);
	if (matches_any(name, configuration_names, 0)) {
		/*
		 * Do not open a FIFO found in a directory: it may never get a writer, and we would
		 * hang.
		 */
		if (access(path, F_OK) || file_is_regular(path))
			return add_file(loader, path, err);
		srv6_bad_input(err, "it is not a regular file");
		return append_fault(loader->files, path, err);
	}
	if (seems_misnamed(path, name))
		return append(loader->files, path, SRV6_FILE_MISNAMED, NULL, err);
	if (matches_any(name, litter, 0))
		return 0;
	return append(loader->files, path, SRV6_FILE_SKIPPED, NULL, err);
}

static int add_directory(const struct loader *loader, int fd, const char *path,
			 struct srv6_error *err)
{
	bool has_configuration = false;
	struct dirent **entries;
	struct stat before;
	int count, ret = 0;

	if (srv6_writers_await(fd, limits_now(loader), &before, err))
		return append_fault(loader->files, path, err);
	count = scandirat(fd, ".", &entries, NULL, alphasort);
	if (count < 0) {
		srv6_bad_file(err, errno, "cannot read it");
		return append_fault(loader->files, path, err);
	}
	for (int i = 0; i < count; i++) {
		has_configuration |= matches_any(entries[i]->d_name, configuration_names, 0);
		ret = ret ?: add_entry(loader, path, entries[i]->d_name, err);
		free(entries[i]);
	}
	free(entries);
	if (ret)
		return -1;
	/* A program that was writing one of the files may have added more files while we waited. */
	if (srv6_writers_check(fd, &before, err))
		return append_fault(loader->files, path, err);
	if (has_configuration)
		return 0;
	/* Reject a directory with no configuration, since applying it would delete everything. */
	srv6_bad_input(err, "it has no *.conf or *.json; " EMPTY_FILE_ADVICE);
	return append_fault(loader->files, path, err);
}

static int add_path(const struct loader *loader, const char *path, struct srv6_error *err)
{
	const int fd = streq(path, "-") ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int ret;

	if (fd < 0)
		return add_file(loader, path, err);
	ret = add_directory(loader, fd, path, err);
	close(fd);
	return ret;
}

int srv6_files_load(struct srv6_files *files, struct srv6_words paths,
		    struct srv6_writer_limits limits, struct srv6_error *err)
{
	const struct loader loader = { files, limits.quiet, srv6_seconds() + limits.timeout };

	files->keys.limits = limits;
	while (paths.left)
		if (add_path(&loader, srv6_words_take(&paths), err))
			return -1;
	return 0;
}

const struct srv6_file *srv6_files_find_busy(const struct srv6_files *files)
{
	for (size_t i = 0; i < files->count; i++)
		if (files->all[i].state == SRV6_FILE_BUSY || files->all[i].version.is_outdated)
			return &files->all[i];
	return NULL;
}

void srv6_files_drop_texts(struct srv6_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->all[i].text);
		files->all[i].text = NULL;
	}
}

void srv6_files_free(struct srv6_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->all[i].name);
		free(files->all[i].text);
	}
	free(files->all);
	srv6_key_files_free(&files->keys);
	*files = (struct srv6_files){};
}
