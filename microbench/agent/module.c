// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include <srv6bench/abi.h>

#include "agent/module.h"
#include "base/io.h"

/* Open while we use the module, so that another srv6bench cannot unload it between two rounds. */
static int pin = -1;

static int insert(const char *path, struct srv6_error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	int ret = 0;

	if (fd < 0 || syscall(SYS_finit_module, fd, "", 0))
		ret = srv6_refused(err, errno, "cannot load %s", path);
	if (fd >= 0)
		close(fd);
	if (!ret || fd < 0)
		return ret;
	/* A kernel in lockdown says EPERM. */
	if (err->errnum == EKEYREJECTED || err->errnum == ENOKEY || err->errnum == EPERM)
		return srv6_hint(
			err,
			"this kernel takes only signed modules, or none: install srv6bench-dkms, enrol its key with 'mokutil --import /var/lib/dkms/mok.pub' and run 'modprobe srv6bench'; or use a guest");
	if (err->errnum == ENOEXEC || err->errnum == EINVAL || err->errnum == ENOENT)
		return srv6_hint(
			err,
			"it was built for another kernel: install the running kernel's headers, and leave SRV6BENCH_MODULE unset");
	return ret;
}

int module_load(const char *path, bool *loaded, struct srv6_error *err)
{
	static const char version_file[] = "/sys/module/" SRV6BENCH_NAME "/version";
	char version[32] = "";

	if (pin >= 0)
		return 0;
	if (access(version_file, F_OK)) {
		if (!insert(path, err))
			*loaded = true;
		else if (err->errnum != EEXIST)
			return -1;
	}
	if (!srv6_read_line(version_file, version, sizeof(version)) ||
	    !streq(version, SRV6BENCH_MODULE_VERSION))
		return srv6_refused(
			err, 0, "another version of the module is loaded; run 'rmmod srv6bench'");
	pin = open("/proc/net/" SRV6BENCH_NAME "/result", O_RDONLY | O_CLOEXEC);
	return pin < 0 ? srv6_refused(err, errno, "cannot use the module") : 0;
}

void module_release(bool *loaded)
{
	if (pin >= 0)
		close(pin);
	pin = -1;
	/* This fails, as it should, while someone else is using it. */
	if (*loaded && !syscall(SYS_delete_module, SRV6BENCH_NAME, O_NONBLOCK))
		*loaded = false;
}

int module_open(struct srv6_error *err)
{
	const int files = open("/proc/thread-self/net/" SRV6BENCH_NAME,
			       O_PATH | O_DIRECTORY | O_CLOEXEC);

	return files < 0 ? srv6_refused(err, errno, "cannot open the module's files") : files;
}

int module_write(int files, const char *name, const void *data, size_t len, struct srv6_error *err)
{
	const int fd = openat(files, name, O_WRONLY | O_CLOEXEC);
	int ret = 0;

	if (fd < 0 || write_all(fd, data, len))
		ret = srv6_refused(err, errno, "cannot write to the module's %s file", name);
	if (fd >= 0)
		close(fd);
	return ret;
}

static char *read_file(int files, const char *name, size_t *len, struct srv6_error *err)
{
	const int fd = openat(files, name, O_RDONLY | O_CLOEXEC);
	char *data = fd < 0 ? NULL : read_all(fd, len);

	if (!data)
		srv6_refused(err, errno, "cannot read the module's %s file", name);
	if (fd >= 0)
		close(fd);
	return data;
}

static int append_file(int files, const char *name, struct message *reply, struct srv6_error *err)
{
	size_t len;
	char *data = read_file(files, name, &len, err);
	char *grown = data ? realloc(reply->data, reply->len + len) : NULL;

	if (grown) {
		memcpy(grown + reply->len, data, len);
		reply->data = grown;
		reply->len += len;
	} else if (data) {
		srv6_no_memory(err);
	}
	free(data);
	return grown ? 0 : -1;
}

static json_t *parse_words(char *text)
{
	json_t *words = json_object();
	char *value;

	while ((value = strtok_r(text, " \n", &text))) {
		const char *key = strsep(&value, "=");
		long long number;
		char *end;

		if (!value)
			continue;
		number = strtoll(value, &end, 10);
		json_object_set_new(words, key, *end ? json_string(value) : json_integer(number));
	}
	return words;
}

int module_probe(int files, const char *line, struct message *reply, struct srv6_error *err)
{
	static const char mark[] = "error: ";
	int ret = module_write(files, "control", line, strlen(line), err);
	size_t len;
	char *text = read_file(files, "result", &len, err);

	if (!text)
		return -1;
	/* The module's reason, in place of the write's text but with its errno. */
	if (ret && !strncmp(text, mark, strlen(mark)))
		snprintf(err->text, sizeof(err->text), "%.*s",
			 (int)strcspn(text + strlen(mark), "\n"), text + strlen(mark));
	if (!ret)
		reply->body = parse_words(text);
	free(text);
	if (!ret && json_object_get(reply->body, "count"))
		ret = append_file(files, "samples", reply, err);
	if (!ret && json_object_get(reply->body, "out_bytes"))
		ret = append_file(files, "output", reply, err);
	return ret;
}
