// SPDX-License-Identifier: GPL-2.0-only
/*
 * Outputs a command's result. The figures are printed before any file is written, so that they are
 * not lost if the disk is full.
 */
#include "analysis/compare.h"
#include "base/errors.h"
#include "base/progress.h"
#include "cmd/output.h"
#include "report/csv.h"
#include "report/profile.h"
#include "report/svg.h"
#include "report/text.h"

static void print_text(const struct document *document, const struct output_options *options)
{
	static const struct profile_view usual = { DEFAULT_PROFILE_ROWS };

	if (document->profiles)
		print_profiles(document->profiles, options->view ?: &usual);
	else if (document->set)
		print_result_set(document->set);
	else if (document->sweep)
		print_sweep(document->sweep);
	else if (options->format == OUTPUT_COMMIT)
		print_comparison_for_commit(document->comparison);
	else
		print_comparison(document->comparison);
}

int output_document(const struct document *document, const struct output_options *options,
		    struct srv6_error *err)
{
	int ret = 0;

	if (options->format == OUTPUT_JSON)
		ret = document_save(document, NULL, err);
	else if (options->format == OUTPUT_CSV)
		print_csv(document);
	else
		print_text(document, options);

	if (options->path)
		ret |= document_save(document, options->path, first_error(ret, err));
	if (options->svg)
		ret |= draw_document(document, options->svg, first_error(ret, err));
	return ret;
}

int output_comparison(const struct comparison *comparison, const struct output_options *options,
		      struct srv6_error *err)
{
	const struct document document = { .comparison = comparison };
	const struct texts regressions = comparison_regressions(comparison);

	list_for_each(warning, &comparison->warnings)
		note("warning: %s", *warning);
	if (output_document(&document, options, err))
		return -1;
	list_for_each(regression, &regressions)
		note("regression: %s", *regression);
	return 0;
}

int output_verdict(const struct comparison *comparison, const struct output_options *options,
		   struct srv6_error *err)
{
	const struct texts unjudged = comparison_unjudged(comparison);

	if (output_comparison(comparison, options, err))
		return -1;
	if (comparison_regressions(comparison).count)
		return SRV6_FOUND;
	if (!unjudged.count)
		return SRV6_DONE;
	return srv6_refused(err, 0, "these measurements cannot rule out a regression in %s",
			    texts_join(&unjudged, ", "));
}
