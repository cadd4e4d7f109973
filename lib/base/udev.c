// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waits for udev to finish with a network device. udev first evaluates its rules, then writes the
 * device's file in /run/udev/data, and only then runs the programs that the rules name. So we also
 * watch /run/udev/queue, which exists until all events have been handled, as `udevadm settle` does.
 */
#include <srv6/file.h>
#include <srv6/lines.h>
#include <srv6/udev.h>
#include <sys/stat.h>
#include <time.h>

#define CONTROL_SOCKET "/run/udev/control"
#define PAUSE_MICROSECONDS 10000
#define PICK_UP_SECONDS 1 /* how long udev may take to notice a new device */
/*
 * How long udev's programs for one device may take. If the queue is still busy after that, we
 * assume that it is busy with other devices, or with the udev rule that started this process.
 */
#define PROGRAM_SECONDS 5
#define TIMEOUT_SECONDS 15

/*
 * Returns 1 if this line of /proc/net/unix is udev's control socket. The path is the last column.
 */
static int spot_control_socket(char *line, void *arg, struct srv6_error *err)
{
	return streq(strrchr(line, ' ') ?: "", " " CONTROL_SOCKET);
}

/*
 * /proc/net/unix lists only the sockets of our own network namespace, so udev runs here if its
 * control socket is listed.
 */
bool srv6_udev_is_here(void)
{
	struct srv6_error unknown;

	return !access(CONTROL_SOCKET, F_OK) &&
	       srv6_file_visit_lines("/proc/thread-self/net/unix", spot_control_socket, NULL,
				     &unknown) > 0;
}

static bool is_unfinished(unsigned int ifindex, double waited)
{
	const bool is_busy = access("/run/udev/queue", F_OK) == 0;
	char path[PATH_MAX];
	struct stat entry;

	if (stat(srv6_path(path, "/run/udev/data/n%u", ifindex), &entry))
		return is_busy || waited < PICK_UP_SECONDS;
	return is_busy && labs(time(NULL) - entry.st_mtime) < PROGRAM_SECONDS;
}

int srv6_udev_await(unsigned int ifindex, struct srv6_error *err)
{
	const double start = srv6_seconds();

	if (!is_unfinished(ifindex, 0) || !srv6_udev_is_here())
		return 0;
	while (is_unfinished(ifindex, srv6_seconds() - start)) {
		if (srv6_seconds() - start > TIMEOUT_SECONDS)
			return srv6_refused(
				err, 0,
				"udev has not set the new device up in %d s, and may yet overwrite its sysctls; run 'udevadm settle', and try again",
				TIMEOUT_SECONDS);
		usleep(PAUSE_MICROSECONDS);
	}
	return 0;
}
