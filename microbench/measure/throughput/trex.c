// SPDX-License-Identifier: GPL-2.0-only
/*
 * Uses T-Rex as the traffic generator. This host forwards, on the devices that `srv6ctl testbed up`
 * has configured. All scenarios share those devices, so a scenario's routes are installed before
 * each trial and removed after it.
 */
#include <errno.h>
#include <net/ethernet.h>
#include <netpacket/packet.h>
#include <sys/param.h>
#include <sys/socket.h>

#include <srv6/tunsrc.h>

#include "agent/busy.h"
#include "agent/configuration.h"
#include "base/errors.h"
#include "measure/environment.h"
#include "measure/throughput/generator.h"
#include "measure/throughput/trex_client.h"

#define DEFAULT_PORTS "0,1"
#define VERIFY_PPS 100
#define VERIFY_SECONDS 0.2

struct tester {
	struct srv6_testbed testbed;
	struct topology_macs macs;
	struct srv6_nl *nl;
	struct trex *trex;
	struct job *jobs; /* the suite's jobs, rebuilt with the testbed's MAC addresses and VLAN */
};

static int send_traffic(const struct generator *generator, const struct job *job,
			struct trial *trial, struct srv6_error *err)
{
	const struct tester *tester = generator->state;
	struct configuration configuration = { tester->nl, tester->testbed.out };
	struct busy since;
	int ret;

	ret = configuration_install(&configuration, job->scenario.routes, err);
	if (!ret) {
		busy_begin(&since, generator->cpu);
		ret = trex_run_trial(tester->trex, &job->scenario.frame, trial, err);
		trial->busy = busy_end(&since);
	}
	ret |= configuration_remove(&configuration, first_error(ret, err));
	return ret;
}

/*
 * The testbed has a tunnel source set, so a scenario with tunsrc=off clears it for the trial and
 * restores it afterwards.
 */
static int run_trial(struct generator *generator, size_t index, struct trial *trial,
		     struct srv6_error *err)
{
	const struct tester *tester = generator->state;
	const struct job *job = &tester->jobs[index];
	const struct in6_addr tunsrc = topology_address6(TUNSRC);
	const bool unsets_tunsrc = spec_takes(&job->spec, KEY_TUNSRC) &&
				   !job->spec.values[KEY_TUNSRC];
	int ret;

	if (unsets_tunsrc && srv6_tunsrc_set(&in6addr_any, err))
		return -1;
	ret = send_traffic(generator, job, trial, err);
	if (unsets_tunsrc)
		ret |= srv6_tunsrc_set(&tunsrc, first_error(ret, err));
	return ret;
}

/*
 * The outer header's flow label is not compared, because with seg6_flowlabel=1 the kernel puts a
 * hash there.
 */
static void clear_flow_label(uint8_t *ipv6_header)
{
	ipv6_header[1] &= 0xf0;
	ipv6_header[2] = 0;
	ipv6_header[3] = 0;
}

/*
 * Succeeds if any captured outgoing frame is the expected one. Other frames are ignored, since the
 * host may send traffic of its own.
 */
static int verify_capture(int capture, const struct job *job, struct srv6_error *err)
{
	srv6_refused(
		err, 0,
		"no packet was forwarded; check the cable to --in, T-Rex's --ports, and 'srv6ctl testbed status'");
	for (;;) {
		uint8_t bytes[SRV6BENCH_MAX_OUTPUT] = {};
		struct sockaddr_ll from = {};
		socklen_t size = sizeof(from);
		const ssize_t len = recvfrom(capture, bytes, sizeof(bytes), MSG_DONTWAIT,
					     (void *)&from, &size);
		const bool is_multicast = bytes[0] & 1;

		if (len <= 0)
			return -1;
		if (from.sll_pkttype != PACKET_OUTGOING || is_multicast)
			continue;
		if (job->spec.entry->packet.mode)
			clear_flow_label(bytes + ETH_HLEN);
		if (frame_verify(&job->scenario.expected, bytes, len, err) == 0)
			return 0;
	}
}

static int open_capture(const char *dev, struct srv6_error *err)
{
	const struct sockaddr_ll address = { AF_PACKET, htons(ETH_P_ALL),
					     (int)if_nametoindex(dev) };
	const int capture = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);

	if (capture < 0 || bind(capture, (const void *)&address, sizeof(address))) {
		srv6_refused(err, errno, "cannot capture on %s", dev);
		close_if_open(capture);
		return -1;
	}
	return capture;
}

static int verify_forwarding(struct generator *generator, size_t index, struct srv6_error *err)
{
	const struct tester *tester = generator->state;
	const int capture = open_capture(tester->testbed.out, err);
	struct trial few = { VERIFY_PPS, VERIFY_SECONDS };
	int ret;

	if (capture < 0)
		return -1;
	ret = run_trial(generator, index, &few, err);
	if (!ret)
		ret = verify_capture(capture, &tester->jobs[index], err);
	close(capture);
	if (ret)
		return -1;
	if (few.received + few.tester_lost < few.sent / 2)
		return srv6_refused(
			err, 0,
			"packets were forwarded, but T-Rex did not receive them; check the cable from --out, that its port takes frames of their size, and that --peer-mac %s is that port's",
			tester->testbed.peer_mac);
	return 0;
}

static int check_mtu(const struct tester *tester, const char *dev, const struct frame *frame,
		     struct srv6_error *err)
{
	const size_t packet_len = frame->len - frame->mac_len;
	struct srv6_link_facts facts;

	if (srv6_link_describe(tester->nl, dev, &facts, err))
		return -1;
	if (packet_len > facts.mtu)
		return srv6_refused(
			err, 0,
			"its packets have %zu bytes on %s, whose MTU is %u; raise that, or lower size=",
			packet_len, dev, facts.mtu);
	return 0;
}

static int prepare(struct generator *generator, size_t index, struct srv6_error *err)
{
	struct tester *tester = generator->state;
	struct spec spec = generator->suite->jobs[index].spec;
	const struct scenario *scenario = &tester->jobs[index].scenario;

	spec.macs = &tester->macs;
	spec.values[KEY_VLAN] = tester->testbed.vlan;
	spec.values[KEY_REORDER_HDR] = tester->testbed.reorder_hdr;
	if (job_make(&spec, &tester->jobs[index], err))
		return -1;
	if (check_mtu(tester, tester->testbed.in, &scenario->frame, err) ||
	    check_mtu(tester, tester->testbed.out, &scenario->expected, err))
		return -1;
	generator->streams[index].line_rate = line_rate_of((double)scenario->frame.len,
							   trex_gigabits(tester->trex, TREX_TX));
	generator->streams[index].link_rate = line_rate_of((double)scenario->expected.len,
							   trex_gigabits(tester->trex, TREX_RX));
	return verify_forwarding(generator, index, err);
}

static int load_testbed(struct tester *tester, struct srv6_error *err)
{
	struct srv6_testbed_state state;
	const int is_up = srv6_testbed_load(&state, err);

	if (is_up < 0)
		return -1;
	if (!is_up)
		return srv6_refused(err, 0,
				    "T-Rex needs a testbed; run 'srv6ctl testbed up' first");
	tester->testbed = state.testbed;
	srv6_settings_free(&state.saved);
	return 0;
}

static int read_macs(struct tester *tester, struct srv6_error *err)
{
	struct srv6_link_facts in, out;

	if (srv6_link_describe(tester->nl, tester->testbed.in, &in, err) ||
	    srv6_link_describe(tester->nl, tester->testbed.out, &out, err))
		return -1;
	tester->macs = topology_standard_macs;
	memcpy(tester->macs.in, in.mac, ETH_ALEN);
	memcpy(tester->macs.out, out.mac, ETH_ALEN);
	return srv6_mac_parse(tester->testbed.peer_mac, tester->macs.next_hop, err);
}

static int parse_ports(const char *text, unsigned int ports[2], struct srv6_error *err)
{
	char *second = pool_printf("%s", text);
	const char *first = strsep(&second, ",");

	if (srv6_parse_u32(first, "--ports", 0, UINT8_MAX, &ports[0], err) ||
	    srv6_parse_u32(second ?: "", "--ports", 0, UINT8_MAX, &ports[1], err) ||
	    ports[0] == ports[1])
		return srv6_bad_input(
			err,
			"--ports takes the sending port and another that receives, such as 0,1");
	return 0;
}

static struct texts list_hazards(const struct tester *tester)
{
	struct texts hazards = texts_present();
	struct srv6_hazards found;

	srv6_testbed_hazards(tester->nl, &tester->testbed, &found);
	for (size_t i = 0; i < found.count; i++)
		texts_add(&hazards, "%s", found.texts[i]);
	return hazards;
}

static void describe_forwarder(struct generator *generator)
{
	const struct tester *tester = generator->state;
	const uint32_t khz = busy_clock_khz();

	generator->cpu = (int)tester->testbed.cpu;
	generator->emulated = busy_is_emulated();
	generator->environment = environment_of_host(generator->cpu);
	generator->environment.hazards = list_hazards(tester);
	if (khz && !generator->emulated)
		environment_set_tsc(&generator->environment, khz);
}

static int open_tester(struct generator *generator, const struct generator_options *options,
		       struct machine_options *machine, struct srv6_error *err)
{
	struct tester *tester = pool_alloc(1, sizeof(*tester));
	const char *host = strstr(options->name, "//") + 2;
	unsigned int ports[2];

	if (generator->suite->options.setup)
		return srv6_bad_input(
			err,
			"--setup is for a private namespace, and T-Rex feeds this machine itself, so the two cannot be combined");
	if (parse_ports(options->ports ?: DEFAULT_PORTS, ports, err) || load_testbed(tester, err))
		return -1;
	tester->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!tester->nl)
		return -1;
	if (read_macs(tester, err) == 0)
		tester->trex = trex_open(host, ports, options->force, err);
	if (!tester->trex) {
		srv6_nl_close(tester->nl);
		return -1;
	}

	tester->jobs = pool_alloc(generator->suite->named, sizeof(*tester->jobs));
	generator->state = tester;
	describe_forwarder(generator);
	return 0;
}

static int close_tester(struct generator *generator, int ret, struct srv6_error *err)
{
	struct tester *tester = generator->state;

	trex_close(tester->trex);
	srv6_nl_close(tester->nl);
	return ret;
}

const struct generator_kind trex_generator = {
	.name = "trex",
	.is_remote = true,
	.open = open_tester,
	.prepare = prepare,
	.run_trial = run_trial,
	.close = close_tester,
};
