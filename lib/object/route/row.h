/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of srv6_route_object (row.c) that are defined in other files of this folder. */
#ifndef LIB_OBJECT_ROUTE_ROW_H
#define LIB_OBJECT_ROUTE_ROW_H

#include <srv6/entry.h>
#include <srv6/fib.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

extern const struct srv6_keyword srv6_route_keywords[];
extern const struct srv6_field srv6_route_fields[];

/* These are like srv6_fib_list() and srv6_fib_list_all(), but visit each route as a change. */
int srv6_route_select(struct srv6_nl *nl, const struct srv6_route *selector,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err);
int srv6_route_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		    struct srv6_error *err);

/* The functions below are callbacks of srv6_route_object; see <srv6/object.h>. */
void srv6_route_describe(const struct srv6_change *change, struct srv6_facts *facts);
int srv6_route_traits(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		      struct srv6_error *err);
int srv6_route_export(struct srv6_export *export, struct srv6_error *err);
int srv6_route_show(const struct srv6_scope *scope, const struct srv6_change *query,
		    struct srv6_printer *printer, struct srv6_error *err);

#endif
