// SPDX-License-Identifier: GPL-2.0-only
/*
 * Creates veth pairs. By default, veth receives a packet on the CPU that sent it, so a sender can
 * never outrun the forwarder. With threaded NAPI the receiving end gets its own thread, which we
 * pin to a CPU.
 */
#include <errno.h>
#include <glob.h>
#include <sys/mount.h>

#include <netlink/route/link/veth.h>

#include <srv6/command.h>
#include <srv6/ethtool.h>
#include <srv6/file.h>
#include <srv6/link.h>

#include "agent/veth.h"
#include "base/cpus.h"

static int add_pair(struct srv6_nl *nl, const char *sender, const char *receiver,
		    struct srv6_error *err)
{
	struct rtnl_link *link = rtnl_link_veth_alloc();
	struct rtnl_link *peer;

	if (!link)
		return srv6_no_memory(err);
	peer = rtnl_link_veth_get_peer(link);
	rtnl_link_set_name(link, sender);
	rtnl_link_set_name(peer, receiver);
	rtnl_link_put(peer);
	return srv6_link_send(nl, link, NLM_F_CREATE | NLM_F_EXCL, err);
}

int veth_add(struct srv6_nl *nl, const char *name, const char *peer, struct srv6_error *err)
{
	if (add_pair(nl, name, peer, err))
		return srv6_context(err, "cannot make a veth pair");
	if (srv6_command_send(nl, SRV6_WORDS("link", "set", "dev", peer, "up"), err))
		return -1;
	return srv6_command_send(nl, SRV6_WORDS("link", "set", "dev", name, "up"), err);
}

/* veth queues packets for NAPI only if GRO is on at the receiver and TSO is off at the sender. */
static int make_it_queue(const char *sender, const char *receiver, struct srv6_error *err)
{
	static const char *const tso[] = { "tx-tcp-segmentation", "tx-tcp6-segmentation",
					   "tx-tcp-ecn-segmentation",
					   "tx-tcp-mangleid-segmentation" };

	for (size_t i = 0; i < ARRAY_SIZE(tso); i++)
		if (srv6_feature_set(sender, tso[i], false, err))
			return -1;
	return srv6_feature_set(receiver, "rx-gro", true, err);
}

/*
 * Turns on threaded NAPI through sysfs. /sys must be mounted again first, because it shows the
 * devices of the network namespace that mounted it.
 */
static int use_threaded_napi(const char *receiver, struct srv6_error *err)
{
	char path[PATH_MAX];

	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("sysfs", "/sys", "sysfs", 0, NULL))
		return srv6_refused(err, errno, "cannot mount the namespace's /sys");
	srv6_path(path, "/sys/class/net/%s/threaded", receiver);
	if (srv6_write_line(path, "1", err))
		return srv6_hint(err, "--gen pktgen needs Linux 5.13");
	return 0;
}

static int pin_napi_threads(const char *receiver, int cpu, struct srv6_error *err)
{
	char wanted[32];
	bool pinned = false;
	glob_t paths = {};

	snprintf(wanted, sizeof(wanted), "napi/%s", receiver);
	glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const char *path = paths.gl_pathv[i];
		const pid_t thread = (pid_t)strtol(path + strlen("/proc/"), NULL, 10);
		char name[32] = "";

		srv6_read_line(path, name, sizeof(name));
		if (starts_with(name, wanted))
			pinned |= cpu_pin(thread, cpu) == 0;
	}
	globfree(&paths);
	if (!pinned)
		return srv6_refused(err, 0, "cannot pin the thread %s", wanted);
	return 0;
}

int veth_add_queueing(struct srv6_nl *nl, const char *sender, const char *receiver, int cpu,
		      struct srv6_error *err)
{
	if (add_pair(nl, sender, receiver, err) || make_it_queue(sender, receiver, err))
		return -1;
	if (srv6_command_send(nl, SRV6_WORDS("link", "set", "dev", sender, "up"), err) ||
	    srv6_command_send(nl, SRV6_WORDS("link", "set", "dev", receiver, "up"), err))
		return -1;
	if (use_threaded_napi(receiver, err))
		return -1;
	return pin_napi_threads(receiver, cpu, err);
}
