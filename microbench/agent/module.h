/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Loads and uses srv6bench.ko from user space. A `files` argument is a directory descriptor for one
 * namespace's /proc/net/srv6bench.
 */
#ifndef AGENT_MODULE_H
#define AGENT_MODULE_H

#include "protocol/messages.h"

/* Loads the module. If it is already loaded, this only checks its version. */
int module_load(const char *path, const char *parameters, struct srv6_error *err);
/* Returns true if module_load() has succeeded since the last module_release(). */
bool module_is_held(void);
/* Unloads the module, if this process loaded it and no other process is using it. */
void module_release(void);

/* Returns a `files` descriptor for the calling thread's network namespace, or -1. */
int module_open(struct srv6_error *err);
int module_write(int files, const char *name, const void *data, size_t len, struct srv6_error *err);

/*
 * Writes a line to the module's `control` file, which runs a probe, and parses the probe's result.
 */
int module_probe(int files, const char *line, struct probe_result *result, struct srv6_error *err);
/*
 * Returns the output of the last probe, in a buffer that the caller frees: its records if it has
 * any, and otherwise its samples followed by its output frame.
 */
void *module_read_output(int files, const struct probe_result *result, size_t *len,
			 struct srv6_error *err);

/*
 * Returns the module's `config` file as a string that the caller frees. In the line of each option
 * that cannot be used, the first character is replaced by '#'.
 */
char *module_read_config(struct srv6_error *err);

#endif
