/* SPDX-License-Identifier: GPL-2.0-only */
/* Declarations that srv6ctl ping and srv6ctl trace share. */
#ifndef CLI_OAM_H
#define CLI_OAM_H

#include <srv6/oam.h>

#include "cli.h"

#define OAM_HELP                                                                                \
	"  segs SID,...     use these segments instead of the installed route\n"                \
	"  mode MODE        encap (the default), encap.red or inline\n"                         \
	"  tunsrc ADDRESS   the outer source address; only with 'segs'\n"                       \
	"  vrf NAME         send from this VRF\n"                                               \
	"  src ADDRESS      the source address of the probes themselves\n"                      \
	"  size N           probe size in bytes, with the IP header but not the SRv6 headers\n" \
	"  flows N          use N different flow labels, to cover equal-cost paths\n"

struct oam {
	struct cli *cli;
	struct srv6_oam_request request;
	struct srv6_prober *prober;
	const volatile sig_atomic_t *stop;
};

/*
 * Parses the arguments, opens a prober, and calls `probe`. Returns an exit status, or -1 with
 * cli->err set.
 */
int oam_run(struct cli *cli, bool is_ping, int (*probe)(struct oam *oam));
/* Prints the first line of the text output, which starts with `title`. */
void oam_print_heading(const struct oam *oam, const char *title);
/* Prints " segs A,B mode MODE", or nothing if there is no encapsulation. */
void oam_print_segments(const struct srv6_seg6 *seg6);

/* Each of these returns a new JSON value, or NULL if memory runs out. */
json_t *oam_heading_json(const struct oam *oam);
json_t *oam_segments_json(const struct srv6_seg6 *seg6);
json_t *oam_answer_json(const struct srv6_answer *answer);
json_t *oam_verdict_json(const struct srv6_verdict *verdict);

#endif
