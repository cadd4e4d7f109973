/* SPDX-License-Identifier: GPL-2.0-only */
/* Prepares a kernel for booting: fetches, finds or builds it, and builds srv6bench.ko for it. */
#ifndef MICROBENCH_LAB_KERNEL_H
#define MICROBENCH_LAB_KERNEL_H

#include "base/io.h"
#include "lab/patches.h"

/*
 * The kernel that the user asks for. A member that is NULL takes its default. If a revision, a
 * configuration, a compiler or a patch is given, the kernel is built from source.
 */
struct kernel_request {
	/* A Linux version that Debian packages, such as 6.12, or a full release, or a directory. */
	const char *name;
	const char *rev, *config, *cc;
	/* CONFIG_OPTION=VALUE lines that override the configuration. */
	struct texts config_additions;
	struct patch_choice patches;
	/*
	 * If set, this source is built, and `rev` and `patches` are ignored. kernel_prepare() sets
	 * it whenever the kernel is built from source.
	 */
	const struct source_tree *source;
	bool is_sanitized; /* build with the options of scripts/lab/sanitize.config */
};

struct kernel {
	const char *release;
	const char *image;
	bool has_objects; /* its object files are kept, so it can be relinked; see lab/layout.h */
	const char *vmlinux; /* path of the ELF file with its debug information; it may not exist */
	const char *build; /* the directory that modules are built against */
	const char *root; /* the directory that has its modules under lib/modules */
	const char *module;
	/*
	 * The modules that the guest needs to mount the host's files, as paths relative to `root`,
	 * separated by spaces.
	 */
	const char *boot_modules;
	const char *busybox;
	const char *tree; /* the git tree hash of its source; empty unless srv6bench built it */
};

bool kernel_request_is_empty(const struct kernel_request *request);
/*
 * Parses the argument of --config-add into the request. It is OPTION=VALUE, with or without the
 * prefix CONFIG_, or several of those separated by commas.
 */
int kernel_request_add_config(struct kernel_request *request, const char *list,
			      struct srv6_error *err);
/*
 * Reads the request's patches with patch_series_read(). If that uses the source tree of the current
 * directory, the request's name becomes ".".
 */
const struct patch_series *kernel_request_read_series(struct kernel_request *request,
						      bool looks_here, struct srv6_error *err);
/*
 * Makes the requested kernel ready to boot. `arch` is "um" or "x86_64", as in the kernel's ARCH=.
 * The result is allocated from the pool, and is NULL on failure.
 */
const struct kernel *kernel_prepare(struct kernel_request *request, const char *arch,
				    struct srv6_error *err);
/*
 * Returns a hash of the kernel's code and data, so two kernels with the same hash run the same
 * code. This function and the next are only for kernels that srv6bench has built.
 */
const char *kernel_code(const struct kernel *kernel);
/*
 * Returns the compiler warnings that the build of `after` has and the build of `before` does not.
 */
struct texts kernel_new_warnings(const struct kernel *before, const struct kernel *after);
/*
 * Looks up source lines of the kernel. Each of `places` has the form LINE:FILE. Returns one line of
 * text for each place, which is empty if the source is not available.
 */
char *kernel_source_lines(const struct kernel *kernel, const struct kernel_request *request,
			  const struct texts *places, struct srv6_error *err);
/* Builds srv6bench.ko for the running kernel, and returns its path. */
const char *kernel_host_module(struct srv6_error *err);

#endif
