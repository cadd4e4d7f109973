/* SPDX-License-Identifier: GPL-2.0-only */
/* A route's metrics (RTA_METRICS): settings such as the MTU, for the sockets that use the route. */
#ifndef LIB_OBJECT_ROUTE_METRICS_H
#define LIB_OBJECT_ROUTE_METRICS_H

#include <srv6/print.h>

/* Returns the metric with this keyword, which may be abbreviated as in ip, or NULL. */
const struct srv6_metric *metric_find(const char *word);
/* Parses the `[lock] VALUE` that follows a metric's keyword, and stores it in the route. */
int metric_parse(const struct srv6_metric *metric, struct srv6_words *words,
		 struct srv6_route *route, struct srv6_error *err);
void metrics_print(struct emitter *out, const struct srv6_route *route);

#endif
