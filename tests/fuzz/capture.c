// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the reader of pcap and pcapng files. Each frame that it accepts is also parsed, and
 * compared with the first frame while ignoring every kind of field that can be ignored.
 */
#include "fuzz.h"
#include "scenario/capture.h"
#include "scenario/frame.h"
#include "scenario/ignored.h"
#include "scenario/layers.h"

/* Parses a copy of the frame that has its exact size, so that the sanitizer sees any overrun. */
static void walk_layers(struct frame_view frame)
{
	uint8_t *bytes = memcpy(not_null_or_exit(malloc(frame.len)), frame.bytes, frame.len);
	const struct frame_view copy = { bytes, frame.len };
	const struct layers layers = layers_of(copy);
	struct srv6_error ignored;

	require(layers_fragment(&layers, copy).data.len <= frame.len);
	layers_verify_checksums(&layers, copy, &ignored);
	layers_clear_tunnel_chance(bytes, frame.len);
	layers_clear_chance(bytes, frame.len);
	free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct srv6_error err = {};
	struct frame_list list = {};
	struct ignored ignored = {};
	/*
	 * Derive the options from the input's size, and not from its bytes, so that the whole input
	 * can be an ordinary capture file.
	 */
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
		walk_layers(frame);
	}
	frame_list_free(&list);
	pool_release();
	return 0;
}
