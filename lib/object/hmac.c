// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <srv6/hmac.h>

#include <srv6/genl.h>

#define ENOTSUPP 524 /* the kernel's own, which escapes here */

/* In the order of SEG6_HMAC_ALGO_*, from 1. */
static const char *const algorithms[] = { "sha1", "sha256" };

const char *srv6_hmac_algorithm_name(uint8_t algorithm)
{
	return algorithm && algorithm <= ARRAY_SIZE(algorithms) ? algorithms[algorithm - 1] :
								  "unknown";
}

static int take_secret(const char *text, size_t len, struct srv6_hmac *key, struct srv6_error *err)
{
	/* What an editor or echo puts around it. */
	if (len >= strlen(SRV6_BOM) && !memcmp(text, SRV6_BOM, strlen(SRV6_BOM))) {
		text += strlen(SRV6_BOM);
		len -= strlen(SRV6_BOM);
	}
	while (len && (text[len - 1] == '\n' || text[len - 1] == '\r'))
		len--;
	if (!len || len > sizeof(key->secret))
		return srv6_bad_input(err, "a secret takes 1 to %zu bytes, and this one is %s",
				      sizeof(key->secret), len ? "longer" : "empty");
	key->len = len;
	memcpy(key->secret, text, len);
	return 0;
}

static int read_secret(FILE *file, struct srv6_hmac *key, struct srv6_error *err)
{
	char buffer[256];
	const char *text = isatty(fileno(file)) ? getpass("Secret: ") : buffer;
	size_t len;
	int ret;

	if (!text)
		return srv6_refused(err, errno, "cannot read the secret");
	len = text == buffer ? fread(buffer, 1, sizeof(buffer), file) : strlen(text);
	ret = ferror(file) ? srv6_bad_file(err, errno, "cannot read the secret") :
			     take_secret(text, len, key, err);
	explicit_bzero(buffer, sizeof(buffer));
	return ret;
}

int srv6_hmac_parse(struct srv6_words *words, FILE *input, struct srv6_hmac *key,
		    struct srv6_error *err)
{
	const char *id = srv6_words_take(words), *name = srv6_words_take(words), *path = NULL;
	FILE *file;
	int ret;

	*key = (struct srv6_hmac){};
	if (!name)
		return srv6_bad_input(err, "a key needs its id and its algorithm, sha1 or sha256");
	if (srv6_parse_u32(id, "hmac key id", 1, UINT32_MAX, &key->id, err))
		return -1;
	/* A wrong word here may be the secret, so none is repeated. */
	ret = srv6_choose(name, "algorithm", algorithms, err);
	if (ret < 0)
		return srv6_bad_input(err, "the algorithm must be sha1 or sha256");
	key->algorithm = ret + 1;
	if (words->left == 2 && srv6_words_accept(words, "file"))
		path = srv6_words_take(words);
	if (words->left || (!path && !input))
		return srv6_bad_input(err,
				      "a secret is never a word of a command; give 'file PATH'%s",
				      input ? ", or send it to stdin" : "");
	if (!path)
		return read_secret(input, key, err);
	file = fopen(path, "re");
	if (!file)
		return srv6_bad_file(err, errno, "cannot open %s", path);
	ret = read_secret(file, key, err);
	fclose(file);
	return ret;
}

static int explain(struct srv6_error *err)
{
	if (err->errnum != ENOTSUPP && err->errnum != EOPNOTSUPP)
		return -1;
	srv6_refused(err, 0, "this kernel has no HMAC support (CONFIG_IPV6_SEG6_HMAC)");
	err->errnum = EOPNOTSUPP;
	return -1;
}

int srv6_hmac_set(const struct srv6_hmac *key, struct srv6_error *err)
{
	const struct genl_attr attrs[] = {
		{ SEG6_ATTR_HMACKEYID, sizeof(key->id), &key->id },
		{ SEG6_ATTR_ALGID, sizeof(key->algorithm), &key->algorithm },
		{ SEG6_ATTR_SECRETLEN, sizeof(key->len), &key->len },
		{ key->len ? SEG6_ATTR_SECRET : 0, key->len, key->secret },
		{},
	};

	if (!seg6_call(SEG6_CMD_SETHMAC, 0, attrs, NULL, NULL, err))
		return 0;
	return err->errnum == ENOENT && !key->len ? srv6_hint(err, "there is no key %u", key->id) :
						    explain(err);
}

struct walk {
	srv6_hmac_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_hmac key = {};

	if (genl_read(reply, SEG6_ATTR_HMACKEYID, &key.id, sizeof(key.id), err) ||
	    genl_read(reply, SEG6_ATTR_ALGID, &key.algorithm, sizeof(key.algorithm), err) ||
	    genl_read(reply, SEG6_ATTR_SECRETLEN, &key.len, sizeof(key.len), err) ||
	    genl_read(reply, SEG6_ATTR_SECRET, key.secret,
		      key.len <= sizeof(key.secret) ? key.len : -1, err))
		return -1;
	return walk->visit(&key, walk->arg, err);
}

int srv6_hmac_list(srv6_hmac_visitor *visit, void *arg, struct srv6_error *err)
{
	return seg6_call(SEG6_CMD_DUMPHMAC, NLM_F_DUMP, NULL, visit_reply,
			 &(struct walk){ visit, arg }, err) ?
		       explain(err) :
		       0;
}

static int keep_match(const struct srv6_hmac *key, void *arg, struct srv6_error *err)
{
	struct srv6_hmac *wanted = arg;

	if (key->id == wanted->id)
		*wanted = *key;
	return 0;
}

int srv6_hmac_get(uint32_t id, struct srv6_hmac *key, struct srv6_error *err)
{
	*key = (struct srv6_hmac){ id };
	return srv6_hmac_list(keep_match, key, err);
}
