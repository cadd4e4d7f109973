/* SPDX-License-Identifier: GPL-2.0-only */
/* A route's metrics: the settings, such as its MTU, that it hands to the sockets that use it. */
#ifndef LIB_OBJECT_ROUTE_METRICS_H
#define LIB_OBJECT_ROUTE_METRICS_H

#include <srv6/print.h>

/* By a keyword, which may be abbreviated as ip allows; or NULL. */
const struct srv6_metric *metric_find(const char *word);
/* Takes `[lock] VALUE`. */
int metric_parse(const struct srv6_metric *metric, struct srv6_words *words,
		 struct srv6_route *route, struct srv6_error *err);
/* Prints nothing if it has none. */
void metrics_print(struct emitter *out, const struct srv6_route *route);

#endif
