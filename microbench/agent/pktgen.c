// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a throughput trial with pktgen, which is given a number of packets and a delay between them.
 * If pktgen falls behind, it does not skip packets, and would run past the end of the trial. So
 * this code stops pktgen at the trial's deadline, and reports for how long it was sending.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>

#include <srv6/link.h>

#include "agent/busy.h"
#include "agent/pktgen.h"
#include "agent/veth.h"
#include "base/io.h"
#include "base/process.h"
#include "base/progress.h"

#define SENDER "pktgen"
#define FILES "/proc/thread-self/net/pktgen/"
#define START_POLLS 2000
#define START_POLL_MICROSECONDS 500
#define GRACE 1.005 /* a trial's deadline, as a multiple of its length */
#define DRAIN_MICROSECONDS 50000

struct trial {
	const struct netns *netns;
	const struct request *request;
	/*
	 * The name of the receiving veth. It is unique on the machine, so that the device's NAPI
	 * thread can be found by name.
	 */
	char receiver[IFNAMSIZ];
	struct probe_result *result;
	struct srv6_error *err;
	int ret;
};

struct counters {
	uint64_t sent;
	uint64_t refused; /* sends that failed because the queue was full; pktgen retries them */
	/* The time from the first packet to the last; 0 until pktgen stops. */
	uint64_t microseconds;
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

static bool has_pktgen(void)
{
	return access(FILES "pgctrl", F_OK) == 0;
}

static int set_up(const struct trial *trial, struct srv6_error *err)
{
	static const char *const modprobe[] = { "modprobe", "pktgen", NULL };

	if (!has_pktgen())
		free(process_capture(modprobe, -1, err));
	if (!has_pktgen())
		return srv6_refused(err, 0, "this kernel has no pktgen (CONFIG_NET_PKTGEN)");
	return veth_add_queueing(trial->netns->nl, SENDER, trial->receiver,
				 trial->request->cpus.timed, err);
}

static int set_addresses(int family, struct srv6_error *err)
{
	static const char *const ipv4[] = { "dst " DESTINATION4, "src_min " SENDER4,
					    "src_max " SENDER4, NULL };
	static const char *const ipv6[] = { "dst6 " DESTINATION6, "src6 " SENDER6, NULL };

	for (const char *const *line = family == AF_INET ? ipv4 : ipv6; *line; line++)
		if (tell(err, SENDER, "%s", *line))
			return -1;
	return 0;
}

static int configure(const struct trial *trial, uint64_t offered, struct srv6_error *err)
{
	const struct pktgen_request *load = &trial->request->pktgen;
	struct srv6_link_facts receiver;
	char thread[32], mac[18];

	if (srv6_link_describe(trial->netns->nl, trial->receiver, &receiver, err))
		return -1;
	snprintf(thread, sizeof(thread), "kpktgend_%d", trial->request->cpus.second);
	if (tell(err, thread, "rem_device_all") || tell(err, thread, "add_device " SENDER))
		return -1;
	if (tell(err, SENDER, "count %llu", (unsigned long long)offered) ||
	    tell(err, SENDER, "delay %.0f", floor(1e9 / load->pps)) ||
	    tell(err, SENDER, "pkt_size %u", ETH_HLEN + load->size) ||
	    tell(err, SENDER, "dst_mac %s", srv6_mac_format(receiver.mac, mac)) ||
	    tell(err, SENDER, "flag NO_TIMESTAMP"))
		return -1;
	return set_addresses(load->family, err);
}

/*
 * Starts pktgen. This runs in its own thread, because the write returns only when pktgen has
 * stopped.
 */
static void *start_sending(void *unused)
{
	struct srv6_error ignored;

	tell(&ignored, "pgctrl", "start");
	return NULL;
}

static uint64_t number_after(const char *text, const char *label)
{
	const char *at = strstr(text, label);

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

/* Returns pktgen's counters, or zeroes if they cannot be read. */
static struct counters read_counters(void)
{
	struct counters counters = {};
	size_t len;
	char *text = read_file_at(AT_FDCWD, FILES SENDER, &len);

	if (text) {
		counters.sent = number_after(text, "pkts-sofar:");
		counters.refused = number_after(text, "errors:");
		counters.microseconds = number_after(text, "Result: OK:");
	}
	free(text);
	return counters;
}

/*
 * Waits until pktgen has started, which happens only when its thread next wakes. Returns the
 * estimated time of the first packet.
 */
static double await_start(double pps)
{
	uint64_t sent = read_counters().sent;

	for (int polls = 0; !sent && polls < START_POLLS; polls++) {
		usleep(START_POLL_MICROSECONDS);
		sent = read_counters().sent;
	}
	return srv6_seconds() - (double)sent / pps;
}

/*
 * Runs pktgen until the deadline. Sets *stopped_after to the seconds for which it was sending, or
 * to 0 if it sent all packets in time.
 */
static int send_until_deadline(const struct pktgen_request *load, uint64_t offered,
			       double *stopped_after, struct srv6_error *err)
{
	pthread_t starter;
	double start, left;
	bool is_behind;

	if (pthread_create(&starter, NULL, start_sending, NULL))
		return srv6_no_memory(err);
	start = await_start(load->pps);
	left = start + load->seconds * GRACE - srv6_seconds();
	usleep((useconds_t)(fmax(left, 0) * 1e6));
	is_behind = read_counters().sent < offered;
	tell(err, "pgctrl", "stop");
	pthread_join(starter, NULL);
	*stopped_after = is_behind ? (double)read_counters().microseconds / 1e6 : 0;
	return 0;
}

/*
 * Waits until the queue has drained, and stores the output device's count of sent packets in
 * *received.
 */
static int count_received(const struct trial *trial, uint64_t *received, struct srv6_error *err)
{
	struct srv6_link_facts sink = {};

	do {
		*received = sink.tx_packets;
		usleep(DRAIN_MICROSECONDS);
		if (srv6_link_describe(trial->netns->nl, OUT_DEV, &sink, err))
			return -1;
	} while (sink.tx_packets != *received);
	return 0;
}

static int run_trial(const struct trial *trial, struct srv6_error *err)
{
	const struct pktgen_request *load = &trial->request->pktgen;
	const uint64_t offered = (uint64_t)fmax(load->pps * load->seconds, 1);
	struct probe_result *result = trial->result;
	struct srv6_link_facts before;
	struct counters counters;
	double stopped_after = 0;
	struct busy since;

	if (configure(trial, offered, err) ||
	    srv6_link_describe(trial->netns->nl, OUT_DEV, &before, err))
		return -1;
	busy_begin(&since, trial->request->cpus.timed);
	if (send_until_deadline(load, offered, &stopped_after, err))
		return -1;
	counters = read_counters();
	if (!counters.sent)
		return srv6_refused(err, 0, "pktgen sent nothing");
	if (count_received(trial, &result->received, err))
		return -1;

	result->offered = offered;
	/*
	 * If the queue was ever full, the unsent packets were held back by the slow forwarder and
	 * not by pktgen, so count them as sent.
	 */
	if (counters.refused)
		result->held_back = offered - counters.sent;
	result->sent = counters.sent + result->held_back;
	result->received -= before.tx_packets;
	result->stopped_after_us = (uint64_t)(stopped_after * 1e6);
	result->busy = (uint64_t)busy_end(&since);
	return 0;
}

static int enter_and_run(const struct trial *trial, struct srv6_error *err)
{
	bool is_set_up;

	if (setns(trial->netns->fd, CLONE_NEWNET))
		return srv6_refused(err, errno, "cannot enter the scenario's namespace");
	is_set_up = if_nametoindex(SENDER) != 0;
	if (!is_set_up && set_up(trial, err))
		return -1;
	return run_trial(trial, err);
}

/*
 * The trial runs in a temporary thread, which can enter other namespaces without having to return
 * from them.
 */
static void *trial_thread(void *arg)
{
	struct trial *trial = arg;

	trial->ret = enter_and_run(trial, trial->err);
	return NULL;
}

int pktgen_run(const struct netns *netns, const struct request *request,
	       struct probe_result *result, struct srv6_error *err)
{
	struct trial trial = { netns, request, .result = result, .err = err };
	pthread_t thread;

	/* The name must be short enough that "napi/NAME" fits the 15 bytes of a thread's name. */
	snprintf(trial.receiver, sizeof(trial.receiver), "g%05x%03x", getpid() & 0xfffff,
		 netns->fd & 0xfff);
	if (pthread_create(&thread, NULL, trial_thread, &trial))
		return srv6_no_memory(err);
	pthread_join(thread, NULL);
	return trial.ret;
}
