// SPDX-License-Identifier: GPL-2.0-only
/*
 * The scripts in scripts/lab/ fetch and build kernels. This file runs them, and parses their
 * output.
 */
#include <fcntl.h>
#include <regex.h>

#include "base/fields.h"
#include "base/progress.h"
#include "lab/embedded.h"
#include "lab/kernel.h"

bool kernel_request_is_empty(const struct kernel_request *request)
{
	return !request->name && !request->rev && !request->config && !request->cc &&
	       !request->config_additions.count && !patch_choice_has_patches(&request->patches);
}

int kernel_request_add_config(struct kernel_request *request, const char *list,
			      struct srv6_error *err)
{
	static const char pattern[] =
		"^(CONFIG_)?([A-Za-z0-9_]+=([A-Za-z0-9-]+|\"[^\"\n]*\"))([, ]+|$)";
	regmatch_t groups[3];
	regex_t setting;

	if (regcomp(&setting, pattern, REG_EXTENDED))
		return srv6_no_memory(err);
	while (regexec(&setting, list, ARRAY_SIZE(groups), groups, 0) == 0) {
		texts_add(&request->config_additions, "CONFIG_%.*s",
			  groups[2].rm_eo - groups[2].rm_so, list + groups[2].rm_so);
		list += groups[0].rm_eo;
	}
	regfree(&setting);
	if (*list)
		return srv6_bad_input(
			err, "--config-add takes OPTION=VALUE, as in IPV6_RPL_LWTUNNEL=y, not '%s'",
			list);
	return 0;
}

static const char *take_line(char **lines)
{
	return strsep(lines, "\n") ?: "";
}

/* Parses the output of kernel.sh, which prints one field on each line, in this order. */
static const struct kernel *parse_kernel(char *lines, const char **origin)
{
	struct kernel *kernel = pool_alloc(1, sizeof(*kernel));

	kernel->release = take_line(&lines);
	kernel->image = take_line(&lines);
	kernel->vmlinux = take_line(&lines);
	kernel->build = take_line(&lines);
	kernel->root = take_line(&lines);
	kernel->module = take_line(&lines);
	kernel->boot_modules = take_line(&lines);
	kernel->busybox = take_line(&lines);
	kernel->tree = take_line(&lines);
	/*
	 * The origin comes last because it holds a path of the user's, which may contain a newline.
	 */
	*origin = lines ?: "";
	kernel->has_objects = *kernel->tree &&
			      file_is_regular(pool_printf("%s/objects/linker/words", kernel->root));
	return kernel;
}

const struct patch_series *kernel_request_read_series(struct kernel_request *request,
						      bool looks_here, struct srv6_error *err)
{
	const struct patch_series *series = patch_series_read(request->name, request->rev,
							      &request->patches, looks_here, err);

	if (series && series->is_from_here)
		request->name = ".";
	return series;
}

static char *run_kernel_script(const struct kernel_request *request, const char *arch,
			       struct srv6_error *err)
{
	const char *const args[] = { arch,
				     request->name ?: "",
				     request->rev ?: "",
				     request->config ?: "",
				     texts_join(&request->config_additions, "\n"),
				     request->cc ?: "",
				     request->is_sanitized ? "yes" : "",
				     request->source ? request->source->tree : "",
				     request->source ? request->source->origin : "",
				     request->source ? request->source->tip ?: "" : "",
				     NULL };

	return embedded_run("kernel.sh", args, -1, err);
}

const struct kernel *kernel_prepare(struct kernel_request *request, const char *arch,
				    struct srv6_error *err)
{
	struct source_tree *found = pool_alloc(1, sizeof(*found));
	const struct kernel *kernel;
	char *output;

	progress_clear();
	if (!request->source && patch_choice_has_patches(&request->patches)) {
		const struct patch_series *series = kernel_request_read_series(request, false, err);

		if (!series)
			return NULL;
		request->source = patch_series_side(series, &request->patches);
	}
	output = run_kernel_script(request, arch, err);
	if (!output)
		return NULL;
	kernel = parse_kernel(output, &found->origin);
	found->tree = kernel->tree;
	/*
	 * Remember the source, so that a second build uses the same one even if the user edits the
	 * tree meanwhile.
	 */
	if (!request->source && *kernel->tree)
		request->source = found;
	return kernel;
}

/* Returns the lines of a file that scripts/lab/build.sh has stored with the kernel. */
static struct texts lines_of(const struct kernel *kernel, const char *name)
{
	size_t len;
	char *text = read_file_at(AT_FDCWD, pool_printf("%s/%s", kernel->root, name), &len);
	struct texts lines = {};

	if (text)
		pool_adopt(text, free);
	while (text && *text)
		*list_append(&lines) = take_line(&text);
	return lines;
}

const char *kernel_code(const struct kernel *kernel)
{
	const struct texts lines = lines_of(kernel, "code");

	return lines.count ? lines.items[0] : kernel->root;
}

/*
 * Returns the warning without its line and column. A patch changes line numbers, so warnings are
 * matched by their file and their text.
 */
static const char *without_place(const char *warning)
{
	const size_t file = strcspn(warning, ":");

	return pool_printf("%.*s%s", (int)file, warning,
			   warning + file + strspn(warning + file, ":0123456789"));
}

struct texts kernel_new_warnings(const struct kernel *before, const struct kernel *after)
{
	const struct texts now = lines_of(after, "warnings");
	struct texts old = lines_of(before, "warnings"), new = texts_present();

	for (size_t i = 0; i < old.count; i++)
		old.items[i] = without_place(old.items[i]);
	list_for_each(warning, &now) {
		const char *words = without_place(*warning);
		size_t i = 0;

		while (i < old.count && !streq(old.items[i], words))
			i++;
		if (i < old.count)
			old.items[i] = "";
		else
			*list_append(&new) = storable_text(*warning);
	}
	return new;
}

char *kernel_source_lines(const struct kernel *kernel, const struct kernel_request *request,
			  const struct texts *places, struct srv6_error *err)
{
	struct texts args = {};

	*list_append(&args) = kernel->tree;
	*list_append(&args) = *kernel->tree && request->name ? request->name : kernel->build;
	list_for_each(place, places)
		*list_append(&args) = *place;
	*list_append(&args) = NULL;
	return embedded_run("source-lines.sh", args.items, -1, err);
}

const char *kernel_host_module(struct srv6_error *err)
{
	static const char *const no_args[] = { NULL };

	return embedded_run("host-module.sh", no_args, -1, err);
}
