// SPDX-License-Identifier: GPL-2.0-only
#include "base/progress.h"
#include "lab/embedded.h"
#include "lab/kernel.h"

bool kernel_request_is_empty(const struct kernel_request *request)
{
	return !request->name && !request->rev && !request->config && !request->cc &&
	       !request->patches[0];
}

static struct kernel *parse_lines(const char *output, struct srv6_error *err)
{
	struct kernel *kernel = malloc(sizeof(*kernel) + strlen(output) + 1);
	char *rest;

	if (!kernel) {
		srv6_no_memory(err);
		return NULL;
	}
	rest = memcpy(kernel->text, output, strlen(output) + 1);
	kernel->release = strsep(&rest, "\n");
	kernel->image = strsep(&rest, "\n") ?: "";
	kernel->build = strsep(&rest, "\n") ?: "";
	kernel->root = strsep(&rest, "\n") ?: "";
	kernel->module = strsep(&rest, "\n") ?: "";
	kernel->boot_modules = strsep(&rest, "\n") ?: "";
	kernel->busybox = strsep(&rest, "\n") ?: "";
	kernel->tree = strsep(&rest, "\n") ?: "";
	kernel->source = rest ?: "";
	return kernel;
}

struct kernel *kernel_prepare(const struct kernel_request *request, const char *arch,
			      struct srv6_error *err)
{
	const char *args[MAX_PATCHES + 6] = { arch, request->name ?: "", request->rev ?: "",
					      request->config ?: "", request->cc ?: "" };
	struct kernel *kernel;
	char *output;

	memcpy(args + 5, request->patches, sizeof(request->patches));
	progress_clear();
	output = embedded_run("kernel.sh", args, err);
	kernel = output ? parse_lines(output, err) : NULL;
	free(output);
	return kernel;
}

int kernel_host_module(char module[PATH_MAX], struct srv6_error *err)
{
	char *output = embedded_run("host-module.sh", (const char *[]){ NULL }, err);

	if (!output)
		return -1;
	srv6_path(module, "%s", output);
	free(output);
	return 0;
}
