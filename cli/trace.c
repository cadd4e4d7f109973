// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6ctl trace: for each flow, prints the hops much as traceroute(8) does, and then the path MTU
 * and the diagnosis.
 */
#include <srv6/usid.h>

#include "oam.h"

struct report {
	const struct oam *oam;
	UT_array formats; /* the known uSID formats, as struct srv6_usid_format */
	json_t *flows; /* the JSON array of flows; NULL if the output is text */
};

/*
 * Infers uSID formats from the way that routers shift the destination address between hops. This is
 * needed because a headend may have no uSID of its own from which to learn the format.
 */
static int learn_formats(struct report *report, const struct srv6_trace *trace)
{
	const struct srv6_addr *before = &trace->first_segment;

	for (unsigned int i = 0; i < trace->nhops; i++) {
		const struct srv6_answer *answer = srv6_hop_answer(&trace->hops[i]);
		struct srv6_usid_format format;

		if (!answer || !answer->segment.family)
			continue;
		if (!srv6_usid_format_of(&report->formats, before) &&
		    srv6_usid_format_infer(before, &answer->segment, &format) &&
		    srv6_push(&report->formats, format, report->oam->cli->err))
			return -1;
		before = &answer->segment;
	}
	return 0;
}

static void print_segment(const struct report *report, const struct srv6_addr *segment)
{
	struct emitter out = { stdout, .started = true };
	char text[SRV6_ADDR_TEXT];

	printf("segment %s", srv6_addr_format(segment, text));
	srv6_usid_print(&out, &report->formats, segment);
}

static void print_hop(const struct report *report, const struct srv6_trace *trace,
		      unsigned int index)
{
	const struct srv6_hop *hop = &trace->hops[index];
	const struct srv6_answer *first = srv6_hop_answer(hop);
	struct srv6_addr shown = {};
	char text[SRV6_ADDR_TEXT];

	printf("%2u ", index + 1);
	for (const struct srv6_answer *answer = hop->answers; answer < hop->answers + hop->nprobes;
	     answer++) {
		if (answer->kind && !srv6_addr_equal(&answer->from, &shown)) {
			shown = answer->from;
			printf(" %s", srv6_addr_format(&shown, text));
		}
		if (answer->kind)
			printf("  %.3f ms", answer->seconds * 1000);
		if (srv6_answer_words[answer->kind].mark)
			printf(" %s", srv6_answer_words[answer->kind].mark);
		if (answer->mtu)
			printf("-%u", answer->mtu);
	}
	if (first && first->segment.family) {
		printf("  ");
		print_segment(report, &first->segment);
	}
	if (first && first->has_srh)
		printf(", %u left in the SRH", first->segments_left);
	putchar('\n');
}

static void print_mtu(const struct srv6_path_mtu *mtu, const char *dev)
{
	char node[SRV6_ADDR_TEXT + 16] = "", text[SRV6_ADDR_TEXT];

	if (!mtu->size)
		return;
	if (mtu->hop)
		srv6_append(node, sizeof(node), "hop %u, ", mtu->hop);
	srv6_append(node, sizeof(node), "%s",
		    mtu->node.family ? srv6_addr_format(&mtu->node, text) : "this host");
	printf("Path MTU %s%u: ", mtu->is_upper_bound ? "at most " : "", mtu->size);
	if (mtu->is_silent)
		printf("larger probes vanish after %s", node);
	else if (mtu->node.family)
		printf("the link after %s, has MTU %u", node, mtu->link_mtu);
	else
		printf("this host's way out by %s has MTU %u", dev, mtu->link_mtu);
	if (mtu->link_mtu > mtu->size)
		printf(", of which SRv6 takes %u bytes", mtu->link_mtu - mtu->size);
	puts(".");
}

static void print_flow(const struct report *report, unsigned int flow,
		       const struct srv6_trace *trace)
{
	const struct oam *oam = report->oam;
	const char *dev = trace->ifindex ?
				  srv6_printer_device_name(&oam->cli->printer, trace->ifindex) :
				  "";
	char text[SRV6_ADDR_TEXT];

	if (srv6_prober_flows(oam->prober) > 1) {
		printf("\nflow %u", flow + 1);
		oam_print_segments(srv6_prober_segments(oam->prober, flow));
		if (trace->first_segment.family)
			printf(", flow label %#x", trace->flowlabel);
		putchar('\n');
	}
	if (trace->first_segment.family) {
		printf(" 0  %s  dev %s  ", srv6_addr_format(&trace->outer_source, text), dev);
		print_segment(report, &trace->first_segment);
		putchar('\n');
	}
	for (unsigned int i = 0; i < trace->nhops; i++)
		print_hop(report, trace, i);
	print_mtu(&trace->mtu, dev);
	if (trace->verdict.broken)
		puts(trace->verdict.text);
	if (trace->remark)
		puts(trace->remark);
	fflush(stdout);
}

static json_t *usids_to_json(const struct report *report, const struct srv6_addr *segment)
{
	char text[SRV6_USID_TEXT];
	json_t *usids = NULL;

	for (unsigned int i = 0; srv6_usid_at(&report->formats, segment, i, text); i++) {
		usids = usids ?: json_array();
		json_array_append_new(usids, json_string(text));
	}
	return usids;
}

static json_t *hop_to_json(const struct report *report, const struct srv6_hop *hop,
			   unsigned int number)
{
	const struct srv6_answer *first = srv6_hop_answer(hop) ?: &(struct srv6_answer){};
	json_t *object = json_pack("{si}", "hop", (int)number);
	json_t *times = json_array();

	for (unsigned int i = 0; i < hop->nprobes; i++)
		json_array_append_new(times, hop->answers[i].kind ?
						     json_real(hop->answers[i].seconds * 1000) :
						     json_null());
	json_object_update_new(object, oam_answer_json(first));
	json_object_update_new(object, json_pack("{so so*}", "ms", times, "usids",
						 usids_to_json(report, &first->segment)));
	return object;
}

static json_t *mtu_to_json(const struct srv6_path_mtu *mtu)
{
	if (!mtu->size)
		return json_null();
	return json_pack("{si sb sb so* so* so*}", "size", (int)mtu->size, "upper_bound",
			 mtu->is_upper_bound, "silent", mtu->is_silent, "link_mtu",
			 mtu->link_mtu ? json_integer(mtu->link_mtu) : NULL, "node",
			 address_json(&mtu->node), "hop",
			 mtu->hop || !mtu->node.family ? json_integer(mtu->hop) : NULL);
}

static json_t *flow_to_json(const struct report *report, unsigned int flow,
			    const struct srv6_trace *trace)
{
	const struct oam *oam = report->oam;
	json_t *object = oam_segments_json(srv6_prober_segments(oam->prober, flow));
	json_t *dev = trace->ifindex ? srv6_json_text(srv6_printer_device_name(&oam->cli->printer,
									       trace->ifindex)) :
				       NULL;
	json_t *hops = json_array();

	for (unsigned int i = 0; i < trace->nhops; i++)
		json_array_append_new(hops, hop_to_json(report, &trace->hops[i], i + 1));
	json_object_update_new(
		object,
		json_pack("{so* so* so* si so so so ss*}", "dev", dev, "outer_source",
			  address_json(&trace->outer_source), "first_segment",
			  address_json(&trace->first_segment), "flowlabel", (int)trace->flowlabel,
			  "hops", hops, "mtu", mtu_to_json(&trace->mtu), "loss",
			  oam_verdict_json(&trace->verdict), "remark", trace->remark));
	return object;
}

static int trace_flows(struct report *report)
{
	const struct oam *oam = report->oam;
	int status = SRV6_DONE;

	for (unsigned int flow = 0; flow < srv6_prober_flows(oam->prober); flow++) {
		struct srv6_trace trace;

		if (srv6_trace(oam->prober, flow, &trace, oam->cli->err) ||
		    learn_formats(report, &trace))
			return -1;
		/*
		 * Do not print an interrupted trace, because its unanswered probes would look like
		 * lost packets.
		 */
		if (*oam->stop)
			return srv6_refused(oam->cli->err, 0, "the trace was interrupted");
		if (report->flows)
			json_array_append_new(report->flows, flow_to_json(report, flow, &trace));
		else
			print_flow(report, flow, &trace);
		if (trace.verdict.broken)
			status = SRV6_FOUND;
	}
	return status;
}

static int trace(struct oam *oam)
{
	struct cli *cli = oam->cli;
	struct report report = { oam, .flows = cli->json ? json_array() : NULL };
	int ret;

	if (!cli->json)
		oam_print_heading(oam, "trace to");
	ret = srv6_usid_formats_load(cli->nl, &report.formats, cli->err) ?: trace_flows(&report);
	if (ret >= 0 && cli->json) {
		json_t *object = oam_heading_json(oam);

		json_object_set(object, "flows", report.flows);
		ret = print_json(cli, object) ?: ret;
	}
	json_decref(report.flows);
	srv6_array_free(&report.formats);
	return ret;
}

static int run(struct cli *cli)
{
	return oam_run(cli, false, trace);
}

const struct subcommand trace_command = {
	.name = "trace",
	.summary = "show each hop and segment of a path, and where it breaks",
	.help = "Usage: srv6ctl trace ADDRESS [WORD...]\n"
		"\n"
		"A traceroute that also shows the routers inside the SRv6 tunnel, and the active segment\n"
		"at each router. It also finds the path MTU. If probes are lost, it says where and in\n"
		"which direction, and exits 3.\n"
		"\n" OAM_HELP "\n"
		"Example:\n"
		"  srv6ctl trace 10.5.0.2 vrf red",
	.uses = USES_FAMILY,
	.run = run,
};
