// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <srv6/tunsrc.h>

#include "cli.h"

static const char *describe(const struct in6_addr *tunsrc, const char *unset,
			    char text[SRV6_ADDR_TEXT])
{
	const struct srv6_addr addr = srv6_addr_from(AF_INET6, tunsrc);

	return IN6_IS_ADDR_UNSPECIFIED(tunsrc) ? unset : srv6_addr_format(&addr, text);
}

static int preview(struct cli *cli, const struct srv6_change *change)
{
	struct emitter *out = &cli->printer.out;
	const char *from = "unknown";
	char text[SRV6_ADDR_TEXT];
	struct in6_addr old;

	if (!srv6_tunsrc_get(&old, cli->err))
		from = describe(&old, "unset", text);
	else if (cli->err->errnum != EPERM)
		return -1;
	item_begin(cli, cli->json ? "set" : "change tunsrc");
	emit_string(out, "from", "from", from);
	emit_string(out, "to", "to", describe(&change->tunsrc, "unset", text));
	return item_end(cli);
}

static int show(struct cli *cli, const struct srv6_change *query)
{
	char text[SRV6_ADDR_TEXT];
	struct in6_addr addr;

	if (srv6_tunsrc_get(&addr, cli->err))
		return -1;
	item_begin(cli, NULL);
	emit_string(&cli->printer.out, "tunsrc", "tunsrc",
		    describe(&addr, cli->json ? "::" : "unset", text));
	return item_end(cli);
}

const struct subcommand tunsrc_command = {
	.name = "tunsrc",
	.summary = "the outer source address of seg6 tunnels",
	.help = "Usage: srv6ctl tunsrc set ADDRESS\n"
		"       srv6ctl tunsrc show\n"
		"       srv6ctl tunsrc unset\n"
		"\n"
		"Each network namespace has one. While it is unset, the kernel searches for a\n"
		"source address for every packet that it encapsulates.\n"
		"\n"
		"Example:\n"
		"  srv6ctl tunsrc set fd00:a::1",
	.uses = USES_IPV6,
	.show = show,
	.preview = preview,
};
