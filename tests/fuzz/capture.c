// SPDX-License-Identifier: GPL-2.0-only
/* Captures. Each frame that is accepted is also compared with the first, with every field ignored. */
#include "fuzz.h"
#include "scenario/capture.h"
#include "scenario/frame.h"
#include "scenario/ignored.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct srv6_error err = {};
	struct frame_list list = {};
	struct ignored ignored = {};
	/* The size chooses the arguments, so that every input is still a plain capture. */
	const char *filter = size & 4 ? "ip or ip6 or vlan" : NULL;
	const enum capture_use use = size & 8 ? CAPTURE_AS_OUTPUT : CAPTURE_AS_INPUT;
	const int ret = capture_read(fuzz_file(data, size), filter, use, &list, &err);

	require(ret ? *err.text : list.count > 0);
	require(!ignored_parse("flowlabel,class,hoplimit,id,source,hopbyhop,60..70", &ignored,
			       &err));
	for (size_t i = 0; !ret && i < list.count; i++) {
		const struct frame_view first = { list.bytes, list.frames[0].len };
		const struct frame_view frame = { frame_list_bytes(&list, i), list.frames[i].len };

		require(frame.len <= SRV6BENCH_MAX_LISTED_FRAME);
		require(frame_layout_of(frame.bytes, frame.len).end <= frame.len);
		require(!ignored_compare(&ignored, 0, frame, frame, &err));
		ignored_compare(&ignored, 0, first, frame, &err);
	}
	frame_list_free(&list);
	pool_release();
	return 0;
}
