// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <termios.h>

#include "agent/agent.h"
#include "cmd/command.h"

static int open_device(const char *path, struct srv6_error *err)
{
	const int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
	struct termios mode;

	if (fd < 0)
		return srv6_refused(err, errno, "cannot open %s", path);
	/* UML's are terminals. */
	if (!tcgetattr(fd, &mode)) {
		cfmakeraw(&mode);
		tcsetattr(fd, TCSANOW, &mode);
	}
	return fd;
}

static int agent(struct options *options, struct srv6_error *err)
{
	char *const *paths = options->operands;
	int fd;

	if (!paths[0])
		return srv6_bad_input(err, "the channel's device is missing");
	if (options_expect(options, paths[1] ? 2 : 1, "the channel's device", err))
		return -1;
	if (paths[1]) {
		fd = open_device(paths[1], err);
		if (fd < 0)
			return -1;
		wire_give_receipts(fd);
	}
	fd = open_device(paths[0], err);
	return fd < 0 ? -1 : agent_serve(fd, getenv("SRV6BENCH_MODULE") ?: "");
}

const struct command agent_command = {
	.name = "agent",
	.usage = "DEVICE [RECEIPT_DEVICE]",
	.about = "Serves srv6bench from inside a guest. The lab starts it.",
	.example = "srv6bench agent /dev/vport0p1",
	.run = agent,
};
