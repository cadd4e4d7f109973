// SPDX-License-Identifier: GPL-2.0-only
/*
 * Code that srv6ctl ping and srv6ctl trace share: their start-up, and the common parts of their
 * output.
 */
#include "oam.h"

int oam_run(struct cli *cli, bool is_ping, int (*probe)(struct oam *oam))
{
	const struct srv6_addr *guess;
	struct oam oam = { cli };
	char text[SRV6_ADDR_TEXT];
	int ret;

	if (srv6_oam_parse(&cli->words, is_ping, cli->family, &oam.request, cli->err))
		return -1;
	oam.stop = catch_stop_signals();
	oam.prober = srv6_prober_open(cli->nl, &oam.request, oam.stop, cli->err);
	if (!oam.prober)
		return -1;
	guess = srv6_prober_guessed_source(oam.prober);
	if (guess)
		print_note("reading tunsrc needs CAP_NET_ADMIN, so the outer source is %s",
			   srv6_addr_format(guess, text));
	ret = probe(&oam);
	srv6_prober_close(oam.prober);
	return ret;
}

static const char *format_segment(const struct srv6_seg6 *seg6, unsigned int index,
				  char text[SRV6_ADDR_TEXT])
{
	const struct srv6_addr segment = srv6_addr_from(AF_INET6, &seg6->segments[index]);

	return srv6_addr_format(&segment, text);
}

void oam_print_segments(const struct srv6_seg6 *seg6)
{
	char text[SRV6_ADDR_TEXT];

	if (!seg6->mode)
		return;
	for (unsigned int i = 0; i < seg6->count; i++)
		printf("%s%s", i ? "," : " segs ", format_segment(seg6, i, text));
	printf(" mode %s", seg6->mode->name);
}

void oam_print_heading(const struct oam *oam, const char *title)
{
	char target[SRV6_ADDR_TEXT], source[SRV6_ADDR_TEXT];
	const unsigned int flows = srv6_prober_flows(oam->prober);

	printf("%s %s from %s", title, srv6_addr_format(&oam->request.target, target),
	       srv6_addr_format(srv6_prober_source(oam->prober), source));
	if (*oam->request.vrf)
		printf(" vrf %s", oam->request.vrf);
	if (flows == 1)
		oam_print_segments(srv6_prober_segments(oam->prober, 0));
	else
		printf(", %u flows", flows);
	printf(", %u byte packets\n", oam->request.size);
	fflush(stdout);
}

json_t *oam_heading_json(const struct oam *oam)
{
	return json_pack("{so so so* si}", "destination", address_json(&oam->request.target),
			 "source", address_json(srv6_prober_source(oam->prober)), "vrf",
			 *oam->request.vrf ? srv6_json_text(oam->request.vrf) : NULL, "size",
			 (int)oam->request.size);
}

json_t *oam_segments_json(const struct srv6_seg6 *seg6)
{
	json_t *segments = json_array();
	char text[SRV6_ADDR_TEXT];

	for (unsigned int i = 0; seg6->mode && i < seg6->count; i++)
		json_array_append_new(segments, json_string(format_segment(seg6, i, text)));
	return json_pack("{ss* so}", "mode", seg6->mode ? seg6->mode->name : NULL, "segs",
			 segments);
}

json_t *oam_answer_json(const struct srv6_answer *answer)
{
	return json_pack("{ss so* so* so* so* so*}", "answer", srv6_answer_words[answer->kind].name,
			 "from", address_json(&answer->from), "ms",
			 answer->kind ? json_real(answer->seconds * 1000) : NULL, "segment",
			 address_json(&answer->segment), "segments_left",
			 answer->has_srh ? json_integer(answer->segments_left) : NULL, "mtu",
			 answer->mtu ? json_integer(answer->mtu) : NULL);
}

json_t *oam_verdict_json(const struct srv6_verdict *verdict)
{
	static const char *const directions[] = {
		[SRV6_BROKEN_FORWARD] = "forward",
		[SRV6_BROKEN_RETURN] = "return",
		[SRV6_BROKEN_EITHER] = "unknown",
	};

	if (!verdict->broken)
		return json_null();
	return json_pack("{ss so* so}", "direction", directions[verdict->broken], "node",
			 address_json(&verdict->node), "message", srv6_json_text(verdict->text));
}
