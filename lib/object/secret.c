// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the secret of an HMAC key from a key file, stdin or the terminal. No error message here may
 * repeat any of the bytes that were read.
 */
#include <errno.h>
#include <srv6/output.h>
#include <srv6/secret.h>
#include <srv6/words.h>

struct srv6_key_file {
	struct srv6_key_file *next;
	struct srv6_hmac key; /* only `secret` and `len` are used */
	char path[];
};

static int refuse_length(const char *what_it_is, struct srv6_error *err)
{
	return srv6_bad_input(err, "a secret takes 1 to %zu bytes, and this one is %s",
			      sizeof((struct srv6_hmac){}.secret), what_it_is);
}

/*
 * Copies the text into the key's secret, without the byte order mark and trailing line ends that an
 * editor or echo may add. The result may be empty.
 */
static int take_secret(const char *text, size_t len, struct srv6_hmac *key, struct srv6_error *err)
{
	const size_t mark = srv6_bom_length(text, len);

	text += mark;
	len -= mark;
	while (len && (text[len - 1] == '\n' || text[len - 1] == '\r'))
		len--;
	if (len > sizeof(key->secret))
		return refuse_length("longer", err);
	key->len = len;
	memcpy(key->secret, text, len);
	return 0;
}

static int prompt_for_secret(struct srv6_hmac *key, struct srv6_error *err)
{
	const char *text = getpass("Secret: ");

	if (!text)
		return srv6_refused(err, errno, "cannot read the secret");
	return take_secret(text, strlen(text), key, err);
}

static int read_whole(FILE *file, struct srv6_writer_limits limits, struct srv6_hmac *key,
		      struct srv6_error *err)
{
	struct stat before;
	char buffer[256];
	size_t len;
	int ret;

	if (isatty(fileno(file)))
		return prompt_for_secret(key, err);
	if (srv6_writers_await(fileno(file), limits, &before, err))
		return -1;
	len = fread(buffer, 1, sizeof(buffer), file);
	if (ferror(file))
		ret = srv6_bad_file(err, errno, "cannot read the secret");
	else if (!len) /* not even a newline, so the command that writes the secret has failed */
		ret = refuse_length("empty", err);
	else
		ret = take_secret(buffer, len, key, err);
	explicit_bzero(buffer, sizeof(buffer));
	return ret ?: srv6_writers_check(fileno(file), &before, err);
}

int srv6_secret_read(FILE *stream, struct srv6_hmac *key, struct srv6_error *err)
{
	return read_whole(stream, SRV6_COMMAND_WRITER_LIMITS, key, err);
}

static int read_key_file(const struct srv6_key_files *files, const char *path,
			 struct srv6_hmac *key, struct srv6_error *err)
{
	FILE *file;
	int ret;

	if (files && files->refuses_streams && !access(path, F_OK) && !file_is_regular(path))
		return srv6_bad_input(err, "%s is not a regular file", path);
	file = fopen(path, "re");
	if (!file)
		return srv6_bad_file(err, errno, "cannot open %s", path);
	ret = read_whole(file, files ? files->limits : SRV6_COMMAND_WRITER_LIMITS, key, err);
	fclose(file);
	if (!ret && !key->len)
		ret = refuse_length("empty", err);
	return ret ? srv6_context(err, "%s", path) : 0;
}

/*
 * Resolves a relative path against the directory of the configuration file `beside`. If `beside` is
 * NULL or a pipe, the path stays relative to the current directory.
 */
static const char *resolve(const char *beside, const char *path, char resolved[PATH_MAX])
{
	const char *slash = beside ? strrchr(beside, '/') : NULL;

	if (*path == '/' || !slash || file_is_stream(beside))
		return path;
	return srv6_path(resolved, "%.*s/%s", (int)(slash - beside), beside, path);
}

static bool recall(struct srv6_key_files *files, const char *path, struct srv6_hmac *key)
{
	const struct srv6_key_file *known = files->first;

	while (known && !streq(known->path, path))
		known = known->next;
	if (!known)
		return false;
	key->len = known->key.len;
	memcpy(key->secret, known->key.secret, key->len);
	if (access(path, R_OK))
		snprintf(files->warning, sizeof(files->warning),
			 "cannot open %.100s: %s; the secret that was read earlier stays in force",
			 path, strerror(errno));
	return true;
}

static int remember(struct srv6_key_files *files, const char *path, const struct srv6_hmac *key,
		    struct srv6_error *err)
{
	struct srv6_key_file *known = malloc(sizeof(*known) + strlen(path) + 1);

	if (!known)
		return srv6_no_memory(err);
	*known = (struct srv6_key_file){ files->first, *key };
	memcpy(known->path, path, strlen(path) + 1);
	files->first = known;
	return 0;
}

int srv6_secret_load(struct srv6_key_files *files, const char *beside, const char *path,
		     struct srv6_hmac *key, struct srv6_error *err)
{
	char resolved[PATH_MAX];

	path = resolve(beside, path, resolved);
	if (files && recall(files, path, key))
		return 0;
	if (read_key_file(files, path, key, err)) {
		err->errnum = err->errnum ?: ENODATA;
		return -1;
	}
	return files ? remember(files, path, key, err) : 0;
}

bool srv6_key_files_include(const struct srv6_key_files *files, const char *path)
{
	char wanted[PATH_MAX], real[PATH_MAX];
	size_t len;

	if (!realpath(path, wanted))
		return false;
	len = strlen(wanted);
	for (const struct srv6_key_file *known = files->first; known; known = known->next)
		if (realpath(known->path, real) && starts_with(real, wanted) &&
		    (!real[len] || real[len] == '/'))
			return true;
	return false;
}

void srv6_key_files_free(struct srv6_key_files *files)
{
	while (files->first) {
		struct srv6_key_file *known = files->first;

		files->first = known->next;
		explicit_bzero(&known->key, sizeof(known->key));
		free(known);
	}
}
