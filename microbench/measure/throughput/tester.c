// SPDX-License-Identifier: GPL-2.0-only
/* This machine as the forwarder, on the devices of `srv6ctl testbed up`, fed by T-Rex. */
#include <errno.h>
#include <net/ethernet.h>
#include <netpacket/packet.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <srv6/fib.h>
#include <srv6/tunsrc.h>

#include "agent/agent.h"
#include "agent/busy.h"
#include "agent/fixture.h"
#include "measure/throughput/generator.h"
#include "measure/throughput/trex.h"
#include "result/environment.h"
#include "scenario/topology.h"

struct tester {
	struct generator generator;
	struct srv6_testbed testbed;
	struct srv6_nl *nl;
	struct trex *trex;
	struct fixture fixture;
	bool tunsrc_unset;
};

static struct spec spec_of(const struct tester *tester, size_t job)
{
	struct spec spec = tester->generator.plan->jobs[job].spec;

	spec.values[KEY_VLAN] = tester->testbed.vlan;
	spec.values[KEY_REORDER_HDR] = tester->testbed.reorder_hdr;
	return spec;
}

static int set_tunsrc(struct tester *tester, bool on, struct srv6_error *err)
{
	struct in6_addr addr = {};

	if (on)
		memcpy(&addr, topology_address(TUNSRC).bytes, sizeof(addr));
	tester->tunsrc_unset = !on;
	return srv6_tunsrc_set(&addr, err);
}

static int install(struct tester *tester, const struct spec *spec, struct srv6_error *err)
{
	tester->fixture.nl = tester->nl;
	tester->fixture.out = tester->testbed.out;
	if ((spec->scenario->keys & KEY_BIT(KEY_TUNSRC)) && !spec->values[KEY_TUNSRC] &&
	    set_tunsrc(tester, false, err))
		return -1;
	return fixture_install(&tester->fixture, spec, err);
}

/* Returns `ret` unless it fails too. */
static int uninstall(struct tester *tester, int ret, struct srv6_error *err)
{
	struct srv6_error later;

	ret = fixture_remove(&tester->fixture, ret, err);
	if (tester->tunsrc_unset)
		ret |= set_tunsrc(tester, true, ret ? &later : err);
	return ret;
}

static int run_offer(struct generator *generator, size_t job, struct offer *offer,
		     struct srv6_error *err)
{
	struct tester *tester = (void *)generator;
	const struct spec spec = spec_of(tester, job);
	struct frame frame;
	struct busy since;
	int ret = install(tester, &spec, err);

	frame_input(&spec, &frame);
	busy_begin(&since, generator->cpu);
	ret = ret ?: trex_offer(tester->trex, &frame, offer, err);
	offer->busy = busy_end(&since);
	return uninstall(tester, ret, err);
}

static int judge_capture(int capture, const struct spec *spec, struct srv6_error *err)
{
	uint8_t bytes[SRV6BENCH_MAX_OUTPUT];
	struct sockaddr_ll from = {};
	socklen_t size = sizeof(from);
	ssize_t len;

	srv6_refused(
		err, 0,
		"no packet was forwarded; check the cable to --in, T-Rex's --ports, and 'srv6ctl testbed status'");
	while ((len = recvfrom(capture, bytes, sizeof(bytes), MSG_DONTWAIT, (void *)&from, &size)) >
	       ETH_HLEN + 4) {
		if (from.sll_pkttype != PACKET_OUTGOING || (bytes[0] & 1))
			continue;
		/* seg6_flowlabel=1 puts a hash there. */
		if (spec->scenario->mode) {
			bytes[ETH_HLEN + 1] &= 0xf0;
			bytes[ETH_HLEN + 2] = bytes[ETH_HLEN + 3] = 0;
		}
		if (!frame_verify(spec, bytes, len, err))
			return 0;
	}
	return -1;
}

static int check_mtu(const struct tester *tester, const char *dev, const struct frame *frame,
		     struct srv6_error *err)
{
	const size_t packet = frame->len - MAX(frame->mac_len, ETH_HLEN);
	struct srv6_link_facts facts;

	if (srv6_link_describe(tester->nl, dev, &facts, err))
		return -1;
	if (packet > facts.mtu)
		return srv6_refused(
			err, 0,
			"its packets have %zu bytes on %s, whose MTU is %u; raise that, or lower size=",
			packet, dev, facts.mtu);
	return 0;
}

static int check_mtus(const struct tester *tester, const struct spec *spec, struct srv6_error *err)
{
	struct frame in, out;

	frame_input(spec, &in);
	frame_output(spec, &out);
	if (check_mtu(tester, tester->testbed.in, &in, err))
		return -1;
	return check_mtu(tester, tester->testbed.out, &out, err);
}

static int prepare(struct generator *generator, size_t job, struct srv6_error *err)
{
	struct tester *tester = (void *)generator;
	const struct spec spec = spec_of(tester, job);
	const struct sockaddr_ll out = { AF_PACKET, htons(ETH_P_ALL),
					 (int)if_nametoindex(tester->testbed.out) };
	struct offer few = { 100, 0.2 };
	int capture, ret;

	if (check_mtus(tester, &spec, err))
		return -1;
	capture = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (capture < 0 || bind(capture, (const void *)&out, sizeof(out)))
		ret = srv6_refused(err, errno, "cannot capture on %s", tester->testbed.out);
	else
		ret = run_offer(generator, job, &few, err) ?: judge_capture(capture, &spec, err);
	if (capture >= 0)
		close(capture);
	if (!ret && few.received + few.tester_lost < few.sent / 2)
		ret = srv6_refused(
			err, 0,
			"packets were forwarded, but T-Rex did not receive them; check the cable from --out, that its port takes frames of their size, and that --peer-mac %s is that port's",
			tester->testbed.peer_mac);

	generator->feeds[job] = (struct feed){
		generator_line_rate(&spec, trex_gigabits(tester->trex)),
		json_pack("{sn sn sn}", "headroom", "reallocs_per_packet", "lookups_per_packet")
	};
	return ret;
}

static int close_tester(struct generator *generator, int ret, struct srv6_error *err)
{
	struct tester *tester = (void *)generator;

	if (tester->trex)
		trex_close(tester->trex);
	srv6_nl_close(tester->nl);
	free(tester);
	return ret;
}

static const struct generator_ops ops = { prepare, run_offer, close_tester };

static int use_testbed(struct tester *tester, struct srv6_error *err)
{
	struct srv6_link_facts in, out;
	json_t *saved;
	const int up = srv6_testbed_load(&tester->testbed, &saved, err);

	if (up <= 0)
		return up    ?:
			       srv6_refused(
				       err, 0,
				       "T-Rex needs a testbed; run 'srv6ctl testbed up' first");
	json_decref(saved);
	tester->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!tester->nl || srv6_link_describe(tester->nl, tester->testbed.in, &in, err) ||
	    srv6_link_describe(tester->nl, tester->testbed.out, &out, err))
		return -1;
	memcpy(topology_macs.in, in.mac, ETH_ALEN);
	memcpy(topology_macs.out, out.mac, ETH_ALEN);
	return srv6_mac_parse(tester->testbed.peer_mac, topology_macs.next_hop, err);
}

static int parse_ports(const char *text, unsigned int ports[2], struct srv6_error *err)
{
	char copy[32], *second = copy;
	const char *first;

	snprintf(copy, sizeof(copy), "%s", text);
	first = strsep(&second, ",");
	if (srv6_parse_u32(first, "--ports", 0, UINT8_MAX, &ports[0], err) ||
	    srv6_parse_u32(second ?: "", "--ports", 0, UINT8_MAX, &ports[1], err) ||
	    ports[0] == ports[1])
		return srv6_bad_input(
			err,
			"--ports takes the sending port and another that receives, such as 0,1");
	return 0;
}

static json_t *describe(const struct tester *tester)
{
	struct srv6_error unused;
	const struct machine self = { machine_kind_find("host", &unused),
				      .hello = agent_describe() };
	const uint32_t khz = busy_clock_khz();
	json_t *environment;

	machine_describe_cpu(self.hello, tester->generator.cpu);
	environment = environment_describe(&self, &(struct machine_options){ .append = "" });
	json_decref(self.hello);
	if (!tester->generator.emulated && khz)
		environment_set_tsc(environment, khz);
	json_object_update_new(environment,
			       json_pack("{ss so}", "machine", "host", "hazards",
					 srv6_testbed_hazards(tester->nl, &tester->testbed)));
	return environment;
}

struct generator *tester_open(const struct generator_options *options, const struct plan *plan,
			      struct srv6_error *err)
{
	struct tester *tester = calloc(1, sizeof(*tester));
	unsigned int ports[2];

	if (!tester) {
		srv6_no_memory(err);
		return NULL;
	}
	if (plan->options.setup)
		srv6_bad_input(
			err,
			"--setup is for a private namespace, and T-Rex feeds this machine itself");
	else if (!parse_ports(options->ports ?: "0,1", ports, err) && !use_testbed(tester, err))
		tester->trex = trex_open(strstr(options->name, "//") + 2, ports, options->force,
					 err);
	if (!tester->trex) {
		close_tester(&tester->generator, -1, err);
		return NULL;
	}
	tester->generator = (struct generator){ &ops, plan, .cpu = (int)tester->testbed.cpu,
						.emulated = busy_is_emulated() };
	tester->generator.environment = describe(tester);
	return &tester->generator;
}
