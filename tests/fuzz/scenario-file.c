// SPDX-License-Identifier: GPL-2.0-only
/* Fuzzes the parser of scenario files. The commands in a file are never run. */
#include "fuzz.h"
#include "scenario/file.h"

static bool names_a_device(const uint8_t *data, size_t size)
{
	return memmem(data, size, "dev/", 4) || memmem(data, size, "proc", 4) ||
	       memmem(data, size, "sys", 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct scenario_file *file;
	struct srv6_error err = {};

	/* Skip an input that may name a file in /dev, /proc or /sys, whose read might never end. */
	if (names_a_device(data, size))
		return 0;
	file = scenario_file_read(fuzz_file(data, size), size & 1 ? "n=2" : "", &err);
	require(file ? (file->frames.count > 0) != (file->timed.text != NULL) :
		       err.status == SRV6_BAD_INPUT && *err.text);
	if (file && file->frames.count)
		free(frame_list_pack(&file->frames));
	pool_release();
	return 0;
}
