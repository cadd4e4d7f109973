// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the `begin`, `end` and `keep` lines, by which a file declares what it covers (see
 * coverage.h). People add lines anywhere in an export, and join exports with cat, so `begin` and
 * `end` lines are only counted, and their positions are not checked.
 */
#include "input/coverage.h"

#define OLD_HEADER "# srv6ctl configuration, format "

struct kinds kinds_of(const struct srv6_object *object, int family)
{
	const uint32_t row = 1U << srv6_object_row(object);

	return (struct kinds){ family == AF_INET6 ? 0 : row, family == AF_INET ? 0 : row };
}

bool kinds_have(struct kinds kinds, const struct srv6_object *object, int family)
{
	struct kinds missing = kinds_of(object, family);

	kinds_remove(&missing, kinds);
	return !missing.ipv4 && !missing.ipv6;
}

/*
 * Returns the kinds that an extent covers. Nexthops and devices serve both families, so an export
 * of one family covers only that family's routes.
 */
static struct kinds kinds_in(enum srv6_extent extent)
{
	struct kinds kinds = {};

	if (extent == SRV6_EXTENT_IPV4_ROUTES)
		return kinds_of(SRV6_OBJECT_ROUTE, AF_INET);
	if (extent == SRV6_EXTENT_IPV6_ROUTES)
		return kinds_of(SRV6_OBJECT_ROUTE, AF_INET6);
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (extent == SRV6_EXTENT_NODE || !srv6_objects[row]->is_of_node)
			kinds_add(&kinds, kinds_of(srv6_objects[row], AF_UNSPEC));
	return kinds;
}

static int check_format(const char *word, struct srv6_error *err)
{
	uint32_t format;

	if (srv6_parse_u32(word, "the format", 1, UINT32_MAX, &format, err))
		return -1;
	if (format > SRV6_EXPORT_FORMAT)
		return srv6_bad_input(err, "this format is from a newer srv6ctl");
	return 0;
}

static int read_bound(struct coverage *coverage, bool begins, struct srv6_words *words,
		      struct srv6_error *err)
{
	const int extent = srv6_choose(srv6_words_take(words) ?: "", "", srv6_extent_names, err);

	if (extent >= 0 && !begins && !words->left) {
		coverage->ends[extent]++;
		return 0;
	}
	/* Check the format number before the extent, since a newer format may have new extents. */
	if (begins && words->left == 2 && srv6_words_accept(words, "format")) {
		if (check_format(srv6_words_take(words), err))
			return -1;
		if (extent >= 0) {
			coverage->begins[extent]++;
			return 0;
		}
	}
	coverage->has_bad_bound = true;
	return srv6_bad_input(
		err,
		"expected 'begin WHAT format 1' or 'end WHAT', where WHAT is node, routes, ipv4-routes or ipv6-routes");
}

int coverage_read_covers(struct coverage *coverage, const char *extent, struct srv6_error *err)
{
	const int row = srv6_choose(extent, "value of 'covers'", srv6_extent_names, err);

	if (row < 0)
		return -1;
	coverage->begins[row]++;
	coverage->ends[row]++;
	return 0;
}

/*
 * Keeps every row of srv6_objects[] with this name. Several rows can share a name, as dummy devices
 * and link settings do.
 */
int coverage_read_keep(struct coverage *coverage, const char *kind, struct srv6_error *err)
{
	uint32_t rows = 0;

	for (size_t row = 0; row < srv6_nobjects; row++)
		if (streq(srv6_objects[row]->name, kind))
			rows |= 1U << row;
	if (!rows)
		return srv6_bad_input(err, "'keep' takes one kind of object, such as hmac");
	coverage->kept_rows |= rows;
	return 0;
}

int coverage_read_line(struct coverage *coverage, struct srv6_words *words, struct srv6_error *err)
{
	int ret;

	if (srv6_words_accept(words, "begin"))
		ret = read_bound(coverage, true, words, err);
	else if (srv6_words_accept(words, "end"))
		ret = read_bound(coverage, false, words, err);
	else if (srv6_words_accept(words, "keep"))
		ret = coverage_read_keep(coverage, words->left == 1 ? *words->next : "", err);
	else
		return 0;
	return ret ?: 1;
}

int coverage_read_comment(struct coverage *coverage, const char *comment, struct srv6_error *err)
{
	char number[16], more;

	if (!starts_with(comment, OLD_HEADER) ||
	    sscanf(comment + strlen(OLD_HEADER), "%15[0-9] %c", number, &more) != 1)
		return 0;
	coverage->old = OLD_TEXT;
	return check_format(number, err);
}

/* Decides what an export from an earlier release covers, since such a file does not declare it. */
static void conclude_old_export(struct coverage *coverage)
{
	const bool is_node = coverage->old == OLD_JSON_NODE;

	coverage->covered = kinds_in(is_node ? SRV6_EXTENT_NODE : SRV6_EXTENT_ROUTES);
	if (coverage->old == OLD_TEXT)
		coverage->may_be_cut_off = true;
	else if (!coverage->objects)
		coverage->unsure = coverage->covered;
	else if (!is_node)
		coverage->unsure = kinds_of(SRV6_OBJECT_ROUTE, AF_UNSPEC);
}

int coverage_conclude(struct coverage *coverage, const char *file, struct srv6_error *err)
{
	if (coverage->has_bad_bound)
		return 0;
	for (enum srv6_extent extent = 0; extent < SRV6_NEXTENTS; extent++) {
		const char *name = srv6_extent_names[extent];

		if (coverage->begins[extent] > coverage->ends[extent])
			return srv6_bad_input(err,
					      "%s is cut off: it lacks its last line, 'end %s'",
					      file, name);
		if (coverage->begins[extent] < coverage->ends[extent])
			return srv6_bad_input(
				err, "%s is cut off: it lacks its first line, 'begin %s format 1'",
				file, name);
		if (coverage->begins[extent]) {
			kinds_add(&coverage->covered, kinds_in(extent));
			coverage->is_declared = true;
		}
	}
	if (!coverage->is_declared && coverage->old)
		conclude_old_export(coverage);
	else if (!coverage->is_declared)
		coverage->covered = kinds_in(SRV6_EXTENT_NODE);
	coverage->is_export = coverage->is_declared || coverage->old != OLD_NONE;
	kinds_remove(&coverage->covered,
		     (struct kinds){ coverage->kept_rows, coverage->kept_rows });
	return 0;
}
