// SPDX-License-Identifier: GPL-2.0-only
/*
 * udev writes a device's file in its database after its rules, and only then runs their programs. The
 * file /run/udev/queue exists until all events have been handled, which is what `udevadm settle` waits for.
 */
#include <srv6/file.h>
#include <srv6/udev.h>
#include <sys/stat.h>
#include <time.h>

#define CONTROL_SOCKET "/run/udev/control"
#define PAUSE_MICROSECONDS 10000
#define PICK_UP_SECONDS 1 /* for udev to notice an event */
/* After this, a busy queue is about other devices, or about the very rule that has started us. */
#define PROGRAM_SECONDS 5
#define TIMEOUT_SECONDS 15

/* The kernel lists only the sockets of our own namespace. */
bool srv6_udev_is_here(void)
{
	FILE *sockets = access(CONTROL_SOCKET, F_OK) ? NULL :
						       fopen("/proc/thread-self/net/unix", "re");
	bool is_here = false;
	char line[256];

	if (!sockets)
		return false;
	while (!is_here && fgets(line, sizeof(line), sockets))
		is_here = strstr(line, " " CONTROL_SOCKET "\n");
	fclose(sockets);
	return is_here;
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
