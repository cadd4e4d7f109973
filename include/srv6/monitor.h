/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The library behind `srv6ctl monitor`. It prints each of the kernel's change notifications as a
 * batch command or as a line of JSON.
 */
#ifndef SRV6_MONITOR_H
#define SRV6_MONITOR_H

#include <srv6/object.h>

/* Returns true if the kernel sends notifications for this kind of object. */
bool srv6_monitor_covers(const struct srv6_object *object);
/*
 * Prints notifications until an error occurs, or until the namespace is deleted, in which case it
 * returns 0. `rows` has a bit for each index in srv6_objects[] that is to be monitored.
 * `netns_name` is the name by which the namespace was entered, or NULL. If notifications are lost,
 * scope->note reports it.
 */
int srv6_monitor(const struct srv6_scope *scope, uint64_t rows, const char *netns_name,
		 struct srv6_printer *printer, struct srv6_error *err);

#endif
