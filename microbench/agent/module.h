/* SPDX-License-Identifier: GPL-2.0-only */
/* srv6bench.ko from user space. `files` is a descriptor of a namespace's /proc/net/srv6bench. */
#ifndef MICROBENCH_AGENT_MODULE_H
#define MICROBENCH_AGENT_MODULE_H

#include "protocol/wire.h"

/* Sets *loaded if the module was not there before. */
int module_load(const char *path, bool *loaded, struct srv6_error *err);
/* Unloads it if *loaded says that it is ours, and nobody else is using it. */
void module_release(bool *loaded);

/* For the calling thread's namespace. */
int module_open(struct srv6_error *err);
int module_write(int files, const char *name, const void *data, size_t len, struct srv6_error *err);

/*
 * Runs a control line. The reply's body has the key=value words of the result file, and its data
 * has the samples, then the output frame.
 */
int module_probe(int files, const char *line, struct message *reply, struct srv6_error *err);

#endif
