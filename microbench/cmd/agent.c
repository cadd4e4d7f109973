// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench agent: the internal subcommand that a guest's init runs. It serves the host's requests
 * over the devices that are named on its command line.
 */
#include <errno.h>
#include <fcntl.h>
#include <termios.h>

#include "agent/agent.h"
#include "cmd/command.h"

static const struct option_row rows[] = { {} };

static int open_device(const char *path, struct srv6_error *err)
{
	const int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
	struct termios mode;

	if (fd < 0)
		return srv6_refused(err, errno, "cannot open %s", path);
	/*
	 * Under UML these devices are terminals, which would alter some bytes unless they are raw.
	 */
	if (tcgetattr(fd, &mode) == 0) {
		cfmakeraw(&mode);
		tcsetattr(fd, TCSANOW, &mode);
	}
	return fd;
}

static int agent(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const bool has_receipts = count_operands(arguments) > 1;
	int channel;

	if (expect_operands(arguments, has_receipts ? 2 : 1, "the channel's device", err))
		return -1;
	if (has_receipts) {
		const int receipts = open_device(arguments->operands[1], err);

		if (receipts < 0)
			return -1;
		wire_give_receipts(receipts);
	}
	channel = open_device(arguments->operands[0], err);
	if (channel < 0)
		return -1;
	return agent_serve(channel, getenv("SRV6BENCH_MODULE") ?: "");
}

const struct command agent_command = {
	.name = "agent",
	.usage = "DEVICE [RECEIPT_DEVICE]",
	.about = "Serves srv6bench from inside a guest. The lab starts it.",
	.example = "srv6bench agent /dev/vport0p1",
	.options = rows,
	.run = agent,
};
