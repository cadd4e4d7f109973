/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel made ready to boot: fetched, found or built, with srv6bench.ko built for it. */
#ifndef MICROBENCH_LAB_KERNEL_H
#define MICROBENCH_LAB_KERNEL_H

#include "base/io.h"
#include "lab/patches.h"

/* NULL takes the default. A revision, a configuration, a compiler or a patch means a build. */
struct kernel_request {
	const char *name; /* a Debian series, a release or a directory */
	const char *rev, *config, *cc;
	struct texts config_additions; /* each CONFIG_OPTION=VALUE, to lay over the configuration */
	struct patch_choice patches;
	/* In place of the revision and the patches. kernel_prepare() sets it, if it builds. */
	const struct source_tree *source;
	bool is_sanitized; /* built with scripts/lab/sanitize.config */
};

struct kernel {
	const char *release;
	const char *image;
	bool has_objects; /* so it can be linked again, as lab/layout.h does */
	const char *vmlinux; /* where its debug information is, if it has any */
	const char *build; /* what modules are built against */
	const char *root; /* has its modules in lib/modules */
	const char *module;
	/* Those needed to reach the host's files: paths under root, with blanks between them. */
	const char *boot_modules;
	const char *busybox;
	const char *tree; /* the git hash of its source; empty unless we built it */
};

bool kernel_request_is_empty(const struct kernel_request *request);
/* Takes OPTION=VALUE, with or without CONFIG_, or several with commas between them. */
int kernel_request_add_config(struct kernel_request *request, const char *list,
			      struct srv6_error *err);
/* Reads the request's patches, as patch_series_read() does, and notes the directory that it used. */
const struct patch_series *kernel_request_read_series(struct kernel_request *request,
						      bool looks_here, struct srv6_error *err);
/* arch is the kernel's name for it: um or x86_64. Like the next, it returns a part of the pool. */
const struct kernel *kernel_prepare(struct kernel_request *request, const char *arch,
				    struct srv6_error *err);
/* These two are for a kernel that we built. Two kernels with the same text here run the same code. */
const char *kernel_code(const struct kernel *kernel);
/* The compiler's warnings that the first kernel's build lacks. */
struct texts kernel_new_warnings(const struct kernel *before, const struct kernel *after);
/* The text of each of the places, which are LINE:FILE, on a line that is empty if it is unknown. */
char *kernel_source_lines(const struct kernel *kernel, const struct kernel_request *request,
			  const struct texts *places, struct srv6_error *err);
/* Builds the module for the running kernel, and returns its path. */
const char *kernel_host_module(struct srv6_error *err);

#endif
