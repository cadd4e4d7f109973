/* SPDX-License-Identifier: GPL-2.0-only */
/* srv6bench.ko from user space. `files` is a descriptor of a namespace's /proc/net/srv6bench. */
#ifndef AGENT_MODULE_H
#define AGENT_MODULE_H

#include "protocol/messages.h"

/* Does nothing if it is loaded already, but for checking its version. */
int module_load(const char *path, const char *parameters, struct srv6_error *err);
/* Whether module_load() has succeeded since the last release. */
bool module_is_held(void);
/* Unloads it, if we loaded it and nobody else is using it. */
void module_release(void);

/* Returns `files` for the calling thread's namespace, or -1. */
int module_open(struct srv6_error *err);
int module_write(int files, const char *name, const void *data, size_t len, struct srv6_error *err);

/* Runs a control line. */
int module_probe(int files, const char *line, struct probe_result *result, struct srv6_error *err);
/* Returns a new buffer with that probe's records if it has any, and else its samples and frame. */
void *module_read_output(int files, const struct probe_result *result, size_t *len,
			 struct srv6_error *err);

/* Returns a new text: the module's config file, with a # over each option that cannot be used. */
char *module_read_config(struct srv6_error *err);

#endif
