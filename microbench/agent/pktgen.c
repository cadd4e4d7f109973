// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mount.h>
#include <netlink/route/link/veth.h>
#include <srv6/ethtool.h>

#include "agent/busy.h"
#include "agent/pktgen.h"
#include "base/io.h"
#include "base/process.h"
#include "base/progress.h"
#include "result/fields.h"
#include "scenario/frame.h"
#include "scenario/topology.h"

#define SENDER "pktgen"
#define FILES "/proc/thread-self/net/pktgen/"
#define DRAIN_MICROSECONDS 50000

struct work {
	struct stage *stage;
	double pps, seconds;
	int cpu, forward_cpu;
	char receiver[IFNAMSIZ]; /* unlike any other on the machine, to find its thread by */
	json_t *reply;
	struct srv6_error *err;
};

SRV6_PRINTF(3, 4) static int tell(struct srv6_error *err, const char *file, const char *format, ...)
{
	char path[PATH_MAX], line[128];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	return srv6_write_line(srv6_path(path, FILES "%s", file), line, err);
}

static int add_veth(const struct work *work)
{
	struct rtnl_link *link = rtnl_link_veth_alloc(),
			 *peer = link ? rtnl_link_veth_get_peer(link) : NULL;

	if (!peer)
		return srv6_no_memory(work->err);
	rtnl_link_set_name(link, SENDER);
	rtnl_link_set_name(peer, work->receiver);
	rtnl_link_put(peer);
	return srv6_link_send(work->stage->nl, link, NLM_F_CREATE | NLM_F_EXCL, work->err);
}

/* /sys shows the devices of the namespace that mounted it, so this thread mounts its own. */
static int use_napi_thread(const struct work *work)
{
	char path[PATH_MAX], name[32], wanted[32];
	bool pinned = false;
	cpu_set_t cpus;
	glob_t names;

	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("sysfs", "/sys", "sysfs", 0, NULL))
		return srv6_refused(work->err, errno, "cannot mount the namespace's /sys");
	if (srv6_write_line(srv6_path(path, "/sys/class/net/%s/threaded", work->receiver), "1",
			    work->err))
		return srv6_hint(work->err, "--gen pktgen needs Linux 5.13");

	CPU_ZERO(&cpus);
	CPU_SET(work->forward_cpu, &cpus);
	snprintf(wanted, sizeof(wanted), "napi/%s", work->receiver);
	if (!glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &names)) {
		for (size_t i = 0; i < names.gl_pathc; i++)
			if (srv6_read_line(names.gl_pathv[i], name, sizeof(name)) &&
			    !strncmp(name, wanted, strlen(wanted)))
				pinned |= !sched_setaffinity((pid_t)strtol(names.gl_pathv[i] +
										   strlen("/proc/"),
									   NULL, 10),
							     sizeof(cpus), &cpus);
		globfree(&names);
	}
	return pinned ? 0 : srv6_refused(work->err, 0, "cannot pin the thread %s", wanted);
}

/* veth queues for NAPI only with GRO on the receiver and no TSO on the sender. */
static int set_up(const struct work *work)
{
	static const char *const tso[] = { "tx-tcp-segmentation", "tx-tcp6-segmentation",
					   "tx-tcp-ecn-segmentation",
					   "tx-tcp-mangleid-segmentation" };
	struct srv6_nl *nl = work->stage->nl;
	struct srv6_error *err = work->err;

	if (access(FILES "pgctrl", F_OK))
		free(process_capture((const char *[]){ "modprobe", "pktgen", NULL }, -1, err));
	if (access(FILES "pgctrl", F_OK))
		return srv6_refused(err, 0, "this kernel has no pktgen (CONFIG_NET_PKTGEN)");
	if (add_veth(work) || srv6_feature_set(work->receiver, "rx-gro", true, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(tso); i++)
		if (srv6_feature_set(SENDER, tso[i], false, err))
			return -1;
	if (srv6_link_set_up(nl, SENDER, true, err) ||
	    srv6_link_set_up(nl, work->receiver, true, err))
		return -1;
	return use_napi_thread(work);
}

static int configure(const struct work *work, uint64_t offered)
{
	const struct spec *spec = &work->stage->spec;
	const bool v4 = spec->scenario->family == AF_INET;
	struct srv6_error *err = work->err;
	struct srv6_link_facts receiver;
	char thread[32], mac[18];

	snprintf(thread, sizeof(thread), "kpktgend_%d", work->cpu);
	if (srv6_link_describe(work->stage->nl, work->receiver, &receiver, err) ||
	    tell(err, thread, "rem_device_all") || tell(err, thread, "add_device " SENDER) ||
	    tell(err, SENDER, "count %llu", (unsigned long long)offered) ||
	    tell(err, SENDER, "delay %.0f", floor(1e9 / work->pps)) ||
	    tell(err, SENDER, "pkt_size %u", ETH_HLEN + spec->values[KEY_SIZE]) ||
	    tell(err, SENDER, "dst_mac %s", srv6_mac_format(receiver.mac, mac)) ||
	    tell(err, SENDER, "flag NO_TIMESTAMP"))
		return -1;
	if (v4)
		return tell(err, SENDER, "dst " DESTINATION4)	     ?:
			       tell(err, SENDER, "src_min " SENDER4) ?:
			       tell(err, SENDER, "src_max " SENDER4);
	return tell(err, SENDER, "dst6 " DESTINATION6) ?: tell(err, SENDER, "src6 " SENDER6);
}

static void *start(void *unused)
{
	struct srv6_error ignored;

	tell(&ignored, "pgctrl", "start");
	return NULL;
}

static bool read_progress(uint64_t *sent, uint64_t *refused)
{
	const int fd = open(FILES SENDER, O_RDONLY | O_CLOEXEC);
	size_t len;
	char *text = fd < 0 ? NULL : read_all(fd, &len);
	const char *so_far = text ? strstr(text, "pkts-sofar:") : NULL,
		   *errors = so_far ? strstr(so_far, "errors:") : NULL;
	const bool read = errors;

	*sent = read ? strtoull(so_far + strlen("pkts-sofar:"), NULL, 10) : 0;
	*refused = read ? strtoull(errors + strlen("errors:"), NULL, 10) : 0;
	if (fd >= 0)
		close(fd);
	free(text);
	return read;
}

static int run_trial(struct work *work)
{
	const uint64_t offered = (uint64_t)fmax(work->pps * work->seconds, 1);
	struct srv6_link_facts before, after;
	uint64_t sent = 0, refused = 0, all_sent, unused;
	double begun, stretch;
	struct busy since;
	pthread_t starter;

	if (configure(work, offered) ||
	    srv6_link_describe(work->stage->nl, OUT_DEV, &before, work->err))
		return -1;
	busy_begin(&since, work->forward_cpu);
	if (pthread_create(&starter, NULL, start, NULL))
		return srv6_no_memory(work->err);
	/* It starts when its thread next wakes. */
	for (int waits = 0; waits < 2000 && read_progress(&sent, &refused) && !sent; waits++)
		usleep(500);
	begun = seconds_now() - (double)sent / work->pps;
	usleep((useconds_t)(fmax(begun + work->seconds * 1.005 - seconds_now(), 0) * 1e6));
	read_progress(&sent, &refused);
	stretch = sent < offered ? fmax((seconds_now() - begun) / work->seconds, 1) : 1;
	tell(work->err, "pgctrl", "stop");
	pthread_join(starter, NULL);
	usleep(DRAIN_MICROSECONDS);

	if (!sent || !read_progress(&all_sent, &unused))
		return srv6_refused(work->err, 0, "pktgen sent nothing");
	if (srv6_link_describe(work->stage->nl, OUT_DEV, &after, work->err))
		return -1;
	/* What it sent after the deadline does not count. A full queue, not pktgen, held back the rest. */
	stretch *= (double)all_sent / (double)sent;
	work->reply = json_pack(
		"{sI sI sI sf}", "offered", (json_int_t)offered, "sent",
		(json_int_t)(refused ? offered : (uint64_t)((double)all_sent / stretch)),
		"received",
		(json_int_t)ceil((double)(after.tx_packets - before.tx_packets) / stretch), "busy",
		busy_end(&since) / stretch);
	return 0;
}

/* In a thread of its own, whose namespaces can change and be forgotten. */
static void *in_stage(void *arg)
{
	struct work *work = arg;

	if (setns(work->stage->netns, CLONE_NEWNET))
		srv6_refused(work->err, errno, "cannot enter the scenario's namespace");
	else if (if_nametoindex(SENDER) || !set_up(work))
		run_trial(work);
	return NULL;
}

json_t *pktgen_offer(struct stage *stage, const json_t *request, struct srv6_error *err)
{
	struct work work = { stage,
			     field_number(request, "pps"),
			     field_number(request, "seconds"),
			     (int)field_integer(request, "cpu"),
			     (int)field_integer(request, "forward_cpu"),
			     .err = err };
	pthread_t thread;

	/* A thread's name is cut at 15 bytes, with "napi/" before this. */
	snprintf(work.receiver, sizeof(work.receiver), "g%05x%03x", getpid() & 0xfffff,
		 stage->netns & 0xfff);
	if (pthread_create(&thread, NULL, in_stage, &work))
		srv6_no_memory(err);
	else
		pthread_join(thread, NULL);
	return work.reply;
}
