// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the reader of the differential check's reproducer files. The steps of a file that is
 * accepted are also packed, as they would be for sending to the agent.
 */
#include "base/pool.h"
#include "differential/reproducer.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct srv6_error err = {};
	struct reproducer reproducer;
	size_t len;

	if (reproducer_load(fuzz_file(data, size), &reproducer, &err) == 0) {
		free(sequence_pack(reproducer.sequence, &len));
		require(len > 0);
	} else {
		require(*err.text);
	}
	pool_release();
	return 0;
}
