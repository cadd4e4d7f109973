// SPDX-License-Identifier: GPL-2.0-only
/*
 * Formats the findings of `srv6ctl doctor`. Only faults are reported, because the doctor's notes
 * would not explain a dropped packet.
 */
#include <srv6/doctor.h>
#include <srv6/file.h>

#include "agent/doctor.h"

static int write_faults(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	FILE *const *stream = arg;
	struct srv6_examination examination = {};

	if (srv6_doctor_examine(netns->nl, &examination, err))
		return -1;
	for (const struct srv6_finding *finding = examination.findings; finding;
	     finding = finding->next) {
		if (finding->level != SRV6_FINDING_FAULT)
			continue;
		fprintf(*stream, "\n  %s: %s", finding->check, finding->message);
		if (finding->fix)
			fprintf(*stream, "; fix: %s", finding->fix);
	}
	srv6_findings_free(examination.findings);
	return 0;
}

char *doctor_examine(const struct netns *netns, struct srv6_error *err)
{
	char *text = NULL;
	size_t len;
	FILE *stream = open_memstream(&text, &len);

	if (!stream) {
		srv6_no_memory(err);
		return NULL;
	}
	if (srv6_memstream_close(stream, netns_call(netns, write_faults, &stream, err), err)) {
		free(text);
		return NULL;
	}
	return text;
}
