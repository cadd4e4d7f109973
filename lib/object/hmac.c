// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `hmac` object: the keys that sign and verify an SRH, identified by their id. The kernel does
 * not record who set a key. So when a key's line is removed from the configuration, apply deletes
 * the key only if that line was applied with --adopt.
 *
 * A secret must not leak. It is never a word of a command, no error repeats a word that could be a
 * secret, and it is printed only on request. Neither an export nor the ownership record contains
 * it.
 */
#include <errno.h>
#include <srv6/export.h>
#include <srv6/genl.h>
#include <srv6/object.h>
#include <srv6/secret.h>

#define ENOTSUPP 524 /* a kernel-internal errno, which the HMAC commands leak to user space */

extern const struct srv6_object srv6_hmac_object;

/* The names of the algorithms, in the order of SEG6_HMAC_ALGO_*, whose values start at 1. */
static const char *const algorithms[] = { "sha1", "sha256" };

static const char *algorithm_name(uint8_t algorithm)
{
	if (algorithm < 1 || algorithm > ARRAY_SIZE(algorithms))
		return "unknown";
	return algorithms[algorithm - 1];
}

static int parse_id(const char *word, struct srv6_hmac *key, struct srv6_error *err)
{
	if (srv6_parse_u32(word, "", 1, UINT32_MAX, &key->id, err))
		return srv6_bad_input(
			err, "hmac key id must be a number from 1 to %u, with no leading 0",
			UINT32_MAX);
	return 0;
}

/* Parses `KEYID ALGORITHM [file PATH]`. Without a file, the secret is read from scope->secrets. */
static int parse_key(struct srv6_words *words, const struct srv6_scope *scope,
		     struct srv6_hmac *key, struct srv6_error *err)
{
	const char *id = srv6_words_take(words);
	const char *algorithm = srv6_words_take(words);
	int row;

	if (!algorithm)
		return srv6_bad_input(err, "a key needs its id and its algorithm, sha1 or sha256");
	if (parse_id(id, key, err))
		return -1;
	row = srv6_choose(algorithm, "algorithm", algorithms, err);
	if (row < 0)
		return srv6_bad_input(err, "the algorithm must be sha1 or sha256");
	key->algorithm = row + 1;

	if (words->left == 2 && srv6_words_accept(words, "file"))
		return srv6_secret_load(scope->key_files, scope->file, srv6_words_take(words), key,
					err);
	if (words->left || !scope->secrets)
		return srv6_bad_input(err,
				      "a secret is never a word of a command; give 'file PATH'%s",
				      scope->secrets ? ", or send it to stdin" : "");
	return srv6_secret_read(scope->secrets, key, err);
}

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_hmac *key = srv6_model(change);
	const char *id;

	if (change->verb != SRV6_REPLACE && words->left > (change->verb == SRV6_DEL))
		return srv6_bad_input(err, "there are too many words; see srv6ctl hmac --help");
	if (change->verb == SRV6_LIST)
		return 0;
	if (change->verb == SRV6_REPLACE) {
		if (parse_key(words, scope, key, err))
			return -1;
		/* As in ip, giving an empty line as the secret deletes the key. */
		if (!key->len)
			change->verb = SRV6_DEL;
		return 0;
	}
	id = srv6_words_value(words, "hmac del", err);
	if (!id)
		return -1;
	return parse_id(id, key, err);
}

static void print_secret(struct emitter *out, const struct srv6_hmac *key)
{
	char text[4 * sizeof(key->secret) + 1] = "";

	for (unsigned int i = 0; i < key->len; i++) {
		const uint8_t byte = key->secret[i];
		const bool printable = byte > ' ' && byte <= '~' && byte != '\\';

		srv6_append(text, sizeof(text), printable ? "%c" : "\\x%02x", byte);
	}
	emit_word(out, "secret", "secret", text);
}

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct srv6_hmac *key = srv6_model(change);

	emit_number(&printer->out, "hmac", "", key->id);
	if (!key->len)
		return;
	emit_string(&printer->out, "algo", "", algorithm_name(key->algorithm));
	if (printer->secrets)
		print_secret(&printer->out, key);
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct srv6_hmac *key = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "HMAC key %u", key->id);
}

static int explain(struct srv6_error *err)
{
	if (err->errnum != ENOTSUPP && err->errnum != EOPNOTSUPP)
		return -1;
	srv6_refused(err, 0, "this kernel has no HMAC support (CONFIG_IPV6_SEG6_HMAC)");
	err->errnum = EOPNOTSUPP;
	return -1;
}

/*
 * Sets or deletes a key. The kernel has no delete command: setting an empty secret deletes the key.
 */
static int send_key(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct srv6_hmac *key = srv6_model(change);
	const bool deletes = change->verb == SRV6_DEL;
	const uint8_t len = deletes ? 0 : key->len;
	struct srv6_genl_attr attrs[5] = {
		{ SEG6_ATTR_HMACKEYID, sizeof(key->id), &key->id },
		{ SEG6_ATTR_ALGID, sizeof(key->algorithm), &key->algorithm },
		{ SEG6_ATTR_SECRETLEN, sizeof(len), &len },
	};

	if (!deletes)
		attrs[3] = (struct srv6_genl_attr){ SEG6_ATTR_SECRET, len, key->secret };
	if (!srv6_genl_seg6(SEG6_CMD_SETHMAC, 0, attrs, NULL, NULL, err))
		return 0;
	if (deletes && err->errnum == ENOENT)
		return srv6_hint(err, "there is no key %u", key->id);
	return explain(err);
}

static int decode_key(const struct nlmsghdr *reply, struct srv6_hmac *key, struct srv6_error *err)
{
	*key = (struct srv6_hmac){};
	if (srv6_genl_read(reply, SEG6_ATTR_HMACKEYID, &key->id, sizeof(key->id), err))
		return -1;
	if (srv6_genl_read(reply, SEG6_ATTR_ALGID, &key->algorithm, sizeof(key->algorithm), err))
		return -1;
	if (srv6_genl_read(reply, SEG6_ATTR_SECRETLEN, &key->len, sizeof(key->len), err))
		return -1;
	if (key->len > sizeof(key->secret))
		return srv6_refused(err, EBADMSG, "cannot read the kernel's answer");
	return srv6_genl_read(reply, SEG6_ATTR_SECRET, key->secret, key->len, err);
}

struct walk {
	srv6_change_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_change found;

	srv6_found_init(&found, &srv6_hmac_object, NULL);
	if (decode_key(reply, srv6_model(&found), err))
		return -1;
	return walk->visit(&found, walk->arg, err);
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct walk walk = { visit, arg };

	if (srv6_genl_seg6(SEG6_CMD_DUMPHMAC, NLM_F_DUMP, NULL, visit_reply, &walk, err))
		return explain(err);
	return 0;
}

static int keep_match(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_hmac *key = srv6_model(found);
	struct srv6_hmac *wanted = arg;

	if (key->id == wanted->id)
		*wanted = *key;
	return 0;
}

int srv6_hmac_get(uint32_t id, struct srv6_hmac *key, struct srv6_error *err)
{
	*key = (struct srv6_hmac){ id };
	return dump(NULL, keep_match, key, err);
}

/* Prints one key of a listing or a dry run. As in ip, the key's id follows the word "hmac". */
static void print_item(struct srv6_printer *printer, const char *action,
		       const struct srv6_change *change)
{
	srv6_print_item_begin(printer, action);
	emit_string(&printer->out, NULL, "", "hmac");
	print(printer, change);
	srv6_print_item_end(printer);
}

static int print_found(const struct srv6_change *found, void *printer, struct srv6_error *err)
{
	print_item(printer, NULL, found);
	return 0;
}

static int show(const struct srv6_scope *scope, const struct srv6_change *query,
		struct srv6_printer *printer, struct srv6_error *err)
{
	return dump(scope, print_found, printer, err);
}

static int preview(const struct srv6_scope *scope, const struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	const struct srv6_hmac *key = srv6_model(change);
	struct srv6_hmac old;

	if (srv6_hmac_get(key->id, &old, err)) {
		if (err->errnum != EPERM)
			return -1;
		scope->note("the present key %u is unknown", key->id);
	} else if (change->verb == SRV6_DEL && !old.len) {
		return srv6_refused(err, 0, "there is no key %u", key->id);
	}
	print_item(printer, srv6_verb_name(change->object, change->verb), change);
	return 0;
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct srv6_hmac *hmac = srv6_model(change);

	key->number = hmac->id;
}

static int name_key(const struct srv6_change *found, void *export, struct srv6_error *err)
{
	if (srv6_export_covers(export, found))
		srv6_export_pass_over(export, found, "its secret must come from a file");
	return 0;
}

static int name_keys(struct srv6_export *export, struct srv6_error *err)
{
	if (!dump(&export->scope, name_key, export, err) || err->errnum == EOPNOTSUPP)
		return 0;
	if (err->errnum != EPERM)
		return -1;
	srv6_export_lack(export, "any HMAC key", "it is unknown without root privilege");
	srv6_export_keep_if_owned(export, NULL);
	return 0;
}

static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	struct srv6_hmac *key = srv6_model(line);

	*key = (struct srv6_hmac){ key->id };
	line->verb = SRV6_DEL;
	return adopts;
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct srv6_hmac *a = srv6_model(wanted), *b = srv6_model(found);

	if (a->algorithm != b->algorithm || a->len != b->len ||
	    memcmp(a->secret, b->secret, a->len) != 0)
		return SRV6_CHANGEABLE;
	return SRV6_IDENTICAL;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct srv6_hmac *key = srv6_model(change);

	facts->is_secret = key->len > 0;
	facts->is_notable = true;
}

static const struct srv6_command commands[] = {
	SRV6_SHOW_COMMANDS,
	{ "set", SRV6_REPLACE },
	{ "delete", SRV6_DEL },
	{},
};

const struct srv6_object srv6_hmac_object = {
	.name = "hmac",
	.commands = commands,
	.summary = "the keys that sign an SRH",
	.help = "Usage: srv6ctl hmac set KEYID sha1|sha256 [file PATH]\n"
		"       srv6ctl hmac del KEYID\n"
		"       srv6ctl hmac show [--secrets]\n"
		"\n"
		"The secret, of up to 64 bytes, is read from the file or from stdin, and never from\n"
		"the command line. A newline at the end of the secret is ignored.\n"
		"\n"
		"Example:\n"
		"  srv6ctl hmac set 42 sha256 file /etc/srv6/key42\n"
		"  srv6ctl route add fd00:b::/64 segs f1::,f2:: hmac 42 dev eth1",
	.has_ipv6 = true,
	.has_secrets = true,
	.parse = parse,
	.print = print,
	.label = label,
	.show = show,
	.preview = preview,

	.model_size = sizeof(struct srv6_hmac),
	.key = get_key,
	.needs_privilege = true,
	.compare = compare,
	.describe = describe,

	.dump = dump,
	.send = send_key,

	.is_of_node = true,
	.export = name_keys,
	.earlier_value = earlier_value,
};
