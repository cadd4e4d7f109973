/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing the kernel's changes as they come, as lines of a batch or of JSON. */
#ifndef SRV6_MONITOR_H
#define SRV6_MONITOR_H

#include <srv6/object.h>

/* Whether the kernel announces changes to that kind. */
bool srv6_monitor_covers(const struct srv6_object *object);
/*
 * `rows` has a bit for each row of srv6_objects[] to print. It returns only on a failure, or with 0
 * when the namespace is deleted. `netns_name` is the name by which that was entered, or NULL. The
 * scope's `note` is told of lost notifications.
 */
int srv6_monitor(const struct srv6_scope *scope, uint64_t rows, const char *netns_name,
		 struct srv6_printer *printer, struct srv6_error *err);

#endif
