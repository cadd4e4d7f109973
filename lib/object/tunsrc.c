// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `tunsrc` object: the outer source address of a namespace's seg6 tunnels. The kernel always
 * has a value, and :: means that it is unset. Even reading the value needs CAP_NET_ADMIN in the
 * initial user namespace, so a dry run and an export carry on if they cannot read it.
 */
#include <errno.h>
#include <srv6/export.h>
#include <srv6/genl.h>
#include <srv6/object.h>
#include <srv6/tunsrc.h>

extern const struct srv6_object srv6_tunsrc_object;

static int read_address(const struct nlmsghdr *reply, void *addr, struct srv6_error *err)
{
	return srv6_genl_read(reply, SEG6_ATTR_DST, addr, sizeof(struct in6_addr), err);
}

int srv6_tunsrc_get(struct in6_addr *addr, struct srv6_error *err)
{
	return srv6_genl_seg6(SEG6_CMD_GET_TUNSRC, 0, NULL, read_address, addr, err);
}

int srv6_tunsrc_set(const struct in6_addr *addr, struct srv6_error *err)
{
	const struct srv6_genl_attr attrs[] = { { SEG6_ATTR_DST, sizeof(*addr), addr }, {} };

	return srv6_genl_seg6(SEG6_CMD_SET_TUNSRC, 0, attrs, NULL, NULL, err);
}

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	const char *word;

	if (change->verb != SRV6_REPLACE)
		return 0;
	word = srv6_words_value(words, "tunsrc set", err);
	if (!word)
		return -1;
	/* As in ip, setting the address to :: unsets it. */
	if (streq(word, "::")) {
		change->verb = SRV6_DEL;
		return 0;
	}
	return srv6_addr_parse_unicast6(word, "tunsrc", srv6_model(change), err);
}

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct srv6_addr addr = srv6_addr_from(AF_INET6, srv6_model(change));

	srv6_print_addr(&printer->out, "tunsrc", change->verb == SRV6_DEL ? NULL : "", &addr);
}

static const char *format_tunsrc(const struct in6_addr *tunsrc, const char *unset,
				 char text[SRV6_ADDR_TEXT])
{
	const struct srv6_addr addr = srv6_addr_from(AF_INET6, tunsrc);

	if (IN6_IS_ADDR_UNSPECIFIED(tunsrc))
		return unset;
	return srv6_addr_format(&addr, text);
}

static int show(const struct srv6_scope *scope, const struct srv6_change *query,
		struct srv6_printer *printer, struct srv6_error *err)
{
	const char *unset = printer->out.json ? "::" : "unset";
	char text[SRV6_ADDR_TEXT];
	struct in6_addr addr;

	if (srv6_tunsrc_get(&addr, err))
		return -1;
	srv6_print_item_begin(printer, NULL);
	emit_string(&printer->out, "tunsrc", "tunsrc", format_tunsrc(&addr, unset, text));
	srv6_print_item_end(printer);
	return 0;
}

static int preview(const struct srv6_scope *scope, const struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	struct emitter *out = &printer->out;
	const char *from = "unknown";
	char text[SRV6_ADDR_TEXT];
	struct in6_addr old;

	if (!srv6_tunsrc_get(&old, err))
		from = format_tunsrc(&old, "unset", text);
	else if (err->errnum != EPERM)
		return -1;
	srv6_print_item_begin(printer, out->json ? "set" : "change tunsrc");
	emit_string(out, "from", "from", from);
	emit_string(out, "to", "to", format_tunsrc(srv6_model(change), "unset", text));
	srv6_print_item_end(printer);
	return 0;
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct srv6_change found;

	srv6_found_init(&found, &srv6_tunsrc_object, NULL);
	if (srv6_tunsrc_get(srv6_model(&found), err))
		return -1;
	return visit(&found, arg, err);
}

static int send_tunsrc(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_DEL)
		return srv6_tunsrc_set(&in6addr_any, err);
	return srv6_tunsrc_set(srv6_model(change), err);
}

static int export_if_set(const struct srv6_change *found, void *export, struct srv6_error *err)
{
	const struct in6_addr *addr = srv6_model(found);

	if (!IN6_IS_ADDR_UNSPECIFIED(addr))
		srv6_export_print(export, found);
	return 0;
}

static int export_tunsrc(struct srv6_export *export, struct srv6_error *err)
{
	if (!dump(&export->scope, export_if_set, export, err))
		return 0;
	if (err->errnum != EPERM)
		return -1;
	srv6_export_leave_out(export, NULL, "it is unknown without root privilege");
	return 0;
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct in6_addr *a = srv6_model(wanted), *b = srv6_model(found);

	return IN6_ARE_ADDR_EQUAL(a, b) ? SRV6_IDENTICAL : SRV6_CHANGEABLE;
}

/*
 * With --adopt, turns `line` into the change to make when the line is later removed from the
 * configuration. That change restores the kernel's present tunsrc, or unsets the tunsrc if the
 * kernel already has the line's address. Without --adopt, removing the line changes nothing.
 */
static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	struct in6_addr *addr = srv6_model(line);

	if (!adopts || !found)
		return false;
	*addr = compare(line, found) == SRV6_IDENTICAL ?
			in6addr_any :
			*(const struct in6_addr *)srv6_model(found);
	line->verb = IN6_IS_ADDR_UNSPECIFIED(addr) ? SRV6_DEL : SRV6_REPLACE;
	return true;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct in6_addr *addr = srv6_model(change);

	facts->is_notable = !IN6_IS_ADDR_UNSPECIFIED(addr);
}

static const struct srv6_command commands[] = {
	SRV6_SHOW_COMMANDS,
	{ "set", SRV6_REPLACE },
	{ "unset", SRV6_DEL },
	{},
};

const struct srv6_object srv6_tunsrc_object = {
	.name = "tunsrc",
	.commands = commands,
	.summary = "the outer source address of seg6 tunnels",
	.help = "Usage: srv6ctl tunsrc set ADDRESS\n"
		"       srv6ctl tunsrc show\n"
		"       srv6ctl tunsrc unset\n"
		"\n"
		"Each network namespace has one tunsrc. While it is unset, the kernel searches for\n"
		"a source address for every packet that it encapsulates.\n"
		"\n"
		"Example:\n"
		"  srv6ctl tunsrc set fd00:a::1",
	.has_ipv6 = true,
	.parse = parse,
	.print = print,
	.show = show,
	.preview = preview,

	.model_size = sizeof(struct in6_addr),
	.singleton = true,
	.needs_privilege = true,
	.compare = compare,
	.describe = describe,

	.dump = dump,
	.send = send_tunsrc,

	.section = "tunsrc",
	.export = export_tunsrc,
	.earlier_value = earlier_value,
};
