// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl ping: prints each answer as it arrives, and then the statistics, much as ping(8) does. */
#include <sys/param.h>

#include "oam.h"

struct tally {
	unsigned int sent, received, errors;
	double least, most, total; /* round-trip times, in milliseconds */
};

struct report {
	const struct oam *oam;
	struct tally all, flows[SRV6_MAX_FLOWS];
	json_t *probes; /* the JSON array of probes; NULL if the output is text */
};

static void count(struct tally *tally, const struct srv6_probe *probe)
{
	const double ms = probe->answer.seconds * 1000;

	tally->sent++;
	tally->errors += probe->errnum || probe->answer.kind > SRV6_ANSWER_REPLY;
	if (probe->answer.kind != SRV6_ANSWER_REPLY)
		return;
	tally->least = tally->received++ ? MIN(tally->least, ms) : ms;
	tally->most = MAX(tally->most, ms);
	tally->total += ms;
}

static void print_probe(const struct oam *oam, const struct srv6_probe *probe)
{
	const struct srv6_answer *answer = &probe->answer;
	char which[48] = "", text[SRV6_ADDR_TEXT];

	srv6_append(which, sizeof(which), "icmp_seq=%u", probe->round);
	if (srv6_prober_flows(oam->prober) > 1)
		srv6_append(which, sizeof(which), " flow=%u", probe->flow + 1);
	if (answer->kind == SRV6_ANSWER_REPLY)
		printf("%u bytes from %s: %s ttl=%u time=%.3f ms", oam->request.size,
		       srv6_addr_format(&answer->from, text), which, answer->hop_limit,
		       answer->seconds * 1000);
	else if (answer->kind)
		printf("From %s %s %s", srv6_addr_format(&answer->from, text), which,
		       srv6_answer_words[answer->kind].text);
	else if (probe->errnum)
		printf("Not sent: %s %s", which, strerror(probe->errnum));
	else
		printf("No answer: %s", which);
	if (answer->mtu)
		printf(", mtu %u", answer->mtu);
	if (answer->segment.family)
		printf(", at segment %s", srv6_addr_format(&answer->segment, text));
	putchar('\n');
	fflush(stdout);
}

static void report_probe(const struct srv6_probe *probe, void *arg)
{
	struct report *report = arg;
	json_t *entry;

	count(&report->all, probe);
	count(&report->flows[probe->flow], probe);
	if (!report->probes) {
		print_probe(report->oam, probe);
		return;
	}
	entry = json_pack("{si si ss*}", "seq", (int)probe->round, "flow", (int)probe->flow + 1,
			  "error", probe->errnum ? strerror(probe->errnum) : NULL);
	json_object_update_new(entry, oam_answer_json(&probe->answer));
	json_array_append_new(report->probes, entry);
}

static void print_tally(const struct tally *tally)
{
	printf("%u packets transmitted, %u received, ", tally->sent, tally->received);
	if (tally->errors)
		printf("+%u errors, ", tally->errors);
	printf("%.4g%% packet loss\n",
	       tally->sent ? 100.0 * (tally->sent - tally->received) / tally->sent : 0);
}

static void print_summary(const struct report *report, const struct srv6_verdict *verdict)
{
	const unsigned int flows = srv6_prober_flows(report->oam->prober);
	const struct tally *all = &report->all;
	char target[SRV6_ADDR_TEXT];

	printf("\n--- %s ping statistics ---\n",
	       srv6_addr_format(&report->oam->request.target, target));
	for (unsigned int flow = 0; flows > 1 && flow < flows; flow++) {
		printf("flow %u", flow + 1);
		oam_print_segments(srv6_prober_segments(report->oam->prober, flow));
		printf(": ");
		print_tally(&report->flows[flow]);
	}
	print_tally(all);
	if (all->received)
		printf("rtt min/avg/max = %.3f/%.3f/%.3f ms\n", all->least,
		       all->total / all->received, all->most);
	if (verdict->broken)
		puts(verdict->text);
}

static json_t *add_tally(json_t *object, const struct tally *tally)
{
	json_t *times = tally->received ?
				json_pack("{sf sf sf}", "min", tally->least, "avg",
					  tally->total / tally->received, "max", tally->most) :
				NULL;

	json_object_update_new(object, json_pack("{si si so*}", "transmitted", (int)tally->sent,
						 "received", (int)tally->received, "ms", times));
	return object;
}

static json_t *report_to_json(const struct report *report, const struct srv6_verdict *verdict)
{
	json_t *object = add_tally(oam_heading_json(report->oam), &report->all);
	json_t *flows = json_array();

	for (unsigned int flow = 0; flow < srv6_prober_flows(report->oam->prober); flow++)
		json_array_append_new(flows, add_tally(oam_segments_json(srv6_prober_segments(
							       report->oam->prober, flow)),
						       &report->flows[flow]));
	json_object_update_new(object,
			       json_pack("{so sO so}", "flows", flows, "probes", report->probes,
					 "loss", oam_verdict_json(verdict)));
	return object;
}

static int ping(struct oam *oam)
{
	struct cli *cli = oam->cli;
	struct report report = { oam, .probes = cli->json ? json_array() : NULL };
	struct srv6_verdict verdict;
	int ret;

	if (!cli->json)
		oam_print_heading(oam, "PING");
	ret = srv6_ping(oam->prober, report_probe, &report, &verdict, cli->err);
	if (!ret && cli->json)
		ret = print_json(cli, report_to_json(&report, &verdict));
	else if (!ret)
		print_summary(&report, &verdict);
	json_decref(report.probes);
	if (ret)
		return -1;
	return verdict.broken ? SRV6_FOUND : SRV6_DONE;
}

static int run(struct cli *cli)
{
	return oam_run(cli, true, ping);
}

const struct subcommand ping_command = {
	.name = "ping",
	.summary = "ping through a route, or along a segment list",
	.help = "Usage: srv6ctl ping ADDRESS [WORD...]\n"
		"\n"
		"Sends ICMP echo requests through the installed route, or along the given segments.\n"
		"If a probe is lost, it exits 3 and, if it can tell, says in which direction.\n"
		"\n" OAM_HELP "  count N          the number of probes in each flow (4)\n"
		"  interval SECONDS the time between probes (1)\n"
		"\n"
		"Example:\n"
		"  srv6ctl ping 10.5.0.2 vrf red segs fcbb:bb00:3:4:5:e000:: mode encap.red",
	.uses = USES_FAMILY,
	.run = run,
};
