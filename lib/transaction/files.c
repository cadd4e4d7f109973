// SPDX-License-Identifier: GPL-2.0-only
/* The files of a configuration. They are read whole at once, so that what is checked is what is used. */
#include <dirent.h>
#include <srv6/file.h>

#include "transaction.h"

static int add_file(struct srv6_files *files, const char *path, struct srv6_error *err)
{
	struct srv6_file *all = reallocarray(files->all, files->count + 1, sizeof(*all));
	struct srv6_file *loaded;

	if (!all)
		return srv6_no_memory(err);
	files->all = all;
	loaded = &all[files->count++];
	*loaded = (struct srv6_file){ strdup(streq(path, "-") ? "stdin" : path) };
	if (!loaded->name)
		return srv6_no_memory(err);
	loaded->text = srv6_load_document(path, err);
	return loaded->text ? 0 : srv6_context(err, "%s", loaded->name);
}

/* So not the copies that editors and package managers leave, nor the files of secrets. */
static int is_configuration(const struct dirent *entry)
{
	const char *suffix = strrchr(entry->d_name, '.') ?: "";

	return *entry->d_name != '.' && (streq(suffix, ".conf") || streq(suffix, ".json"));
}

static int add_path(struct srv6_files *files, const char *path, struct srv6_error *err)
{
	struct dirent **entries;
	const int count = streq(path, "-") ? -1 :
					     scandir(path, &entries, is_configuration, alphasort);
	char file[PATH_MAX];
	int ret = 0;

	if (count < 0)
		return add_file(files, path, err);
	/* As with an empty file, applying it would delete all. */
	if (!count)
		ret = srv6_bad_input(err, "%s has no *.conf or *.json; " EMPTY_FILE_ADVICE, path);
	for (int i = 0; i < count; i++) {
		srv6_path(file, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
			  entries[i]->d_name);
		if (!ret)
			ret = add_file(files, file, err);
		free(entries[i]);
	}
	free(entries);
	return ret;
}

int srv6_files_load(struct srv6_files *files, struct srv6_words paths, struct srv6_error *err)
{
	while (paths.left)
		if (add_path(files, srv6_words_take(&paths), err))
			return -1;
	return 0;
}

void srv6_files_free(struct srv6_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->all[i].name);
		free(files->all[i].text);
	}
	free(files->all);
	*files = (struct srv6_files){};
}
