// SPDX-License-Identifier: GPL-2.0-only
/*
 * A main() that replaces libFuzzer: it runs a harness once on each file named on the command line.
 */
#include <fcntl.h>

#include "base/io.h"
#include "fuzz.h"

int main(int argc, char **argv)
{
	require(argc > 1);
	for (int i = 1; i < argc; i++) {
		const int fd = open(argv[i], O_RDONLY);
		size_t size;
		char *data;

		require(fd >= 0);
		data = read_all(fd, &size);
		require(data);
		fprintf(stderr, "replaying %s\n", argv[i]);
		LLVMFuzzerTestOneInput((uint8_t *)data, size);
		free(data);
		close(fd);
	}
	return 0;
}
