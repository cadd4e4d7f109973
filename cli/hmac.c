// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "cli.h"

static int print_as(struct cli *cli, const char *action, const struct srv6_hmac *key)
{
	item_begin(cli, action);
	emit_string(&cli->printer.out, NULL, "", "hmac");
	srv6_print_key(&cli->printer, key);
	return item_end(cli);
}

static int print_listed(const struct srv6_hmac *key, void *cli, struct srv6_error *err)
{
	return print_as(cli, NULL, key);
}

static int show(struct cli *cli, const struct srv6_change *query)
{
	return srv6_hmac_list(print_listed, cli, cli->err);
}

static int preview(struct cli *cli, const struct srv6_change *change)
{
	const bool deletes = change->verb == SRV6_DEL;
	struct srv6_hmac old;

	if (srv6_hmac_get(change->key.id, &old, cli->err)) {
		if (cli->err->errnum != EPERM)
			return -1;
		print_note("the present key %u is unknown", change->key.id);
	} else if (deletes && !old.len) {
		return srv6_refused(cli->err, 0, "there is no key %u", old.id);
	}
	return print_as(cli, deletes ? "delete" : "set", &change->key);
}

const struct subcommand hmac_command = {
	.name = "hmac",
	.summary = "the keys that sign an SRH",
	.help = "Usage: srv6ctl hmac set KEYID sha1|sha256 [file PATH]\n"
		"       srv6ctl hmac del KEYID\n"
		"       srv6ctl hmac show [--secrets]\n"
		"\n"
		"The secret, of up to 64 bytes, comes from the file or from stdin, and is never a\n"
		"word of the command. A line end after it is dropped.\n"
		"\n"
		"Example:\n"
		"  srv6ctl hmac set 42 sha256 file /etc/srv6/key42\n"
		"  srv6ctl route add fd00:b::/64 segs f1::,f2:: hmac 42 dev eth1",
	.uses = USES_IPV6 | USES_SECRETS,
	.show = show,
	.preview = preview,
};
