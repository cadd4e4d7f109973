// SPDX-License-Identifier: GPL-2.0-only
/* Loads the kernel module, and reads and writes its files, which srv6bench(4) describes. */
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include <srv6bench/abi.h>

#include "agent/module.h"
#include "base/io.h"

#define VERSION_FILE "/sys/module/" SRV6BENCH_NAME "/version"
#define ERROR_MARK "error: "

/* One of the module's files, kept open so that no other srv6bench process can unload the module. */
static int held_file = -1;
static bool loaded_by_us;

static int explain_refusal(struct srv6_error *err)
{
	/* A kernel in lockdown mode refuses an unsigned module with EPERM. */
	if (err->errnum == EKEYREJECTED || err->errnum == ENOKEY || err->errnum == EPERM)
		return srv6_hint(
			err,
			"this kernel takes only signed modules, or none: install srv6bench-dkms, enrol its key with 'mokutil --import /var/lib/dkms/mok.pub' and run 'modprobe srv6bench'; or use a guest");
	if (err->errnum == ENOEXEC || err->errnum == EINVAL || err->errnum == ENOENT)
		return srv6_hint(
			err,
			"it was built for another kernel: install the running kernel's headers, and leave SRV6BENCH_MODULE unset");
	return -1;
}

static int insert(const char *path, const char *parameters, struct srv6_error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	int errnum;

	if (fd < 0)
		return srv6_refused(err, errno, "cannot load %s", path);
	errnum = syscall(SYS_finit_module, fd, parameters, 0) ? errno : 0;
	close(fd);
	/* Another srv6bench process has just loaded the module. */
	if (errnum == EEXIST)
		return 0;
	if (errnum) {
		srv6_refused(err, errnum, "cannot load %s", path);
		return explain_refusal(err);
	}
	loaded_by_us = true;
	return 0;
}

int module_load(const char *path, const char *parameters, struct srv6_error *err)
{
	const bool is_loaded = access(VERSION_FILE, F_OK) == 0;
	char version[32] = "";

	if (held_file >= 0)
		return 0;
	if (!is_loaded && insert(path, parameters, err))
		return -1;
	srv6_read_line(VERSION_FILE, version, sizeof(version));
	if (!streq(version, SRV6BENCH_MODULE_VERSION))
		return srv6_refused(
			err, 0, "another version of the module is loaded; run 'rmmod srv6bench'");
	held_file = open("/proc/net/" SRV6BENCH_NAME "/result", O_RDONLY | O_CLOEXEC);
	if (held_file < 0)
		return srv6_refused(err, errno, "cannot use the module");
	return 0;
}

bool module_is_held(void)
{
	return held_file >= 0;
}

void module_release(void)
{
	close_if_open(held_file);
	held_file = -1;
	/* The unload fails, as it should, while another process is using the module. */
	if (loaded_by_us && syscall(SYS_delete_module, SRV6BENCH_NAME, O_NONBLOCK) == 0)
		loaded_by_us = false;
}

int module_open(struct srv6_error *err)
{
	const int files = open("/proc/thread-self/net/" SRV6BENCH_NAME,
			       O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (files < 0)
		return srv6_refused(err, errno, "cannot open the module's files");
	return files;
}

int module_write(int files, const char *name, const void *data, size_t len, struct srv6_error *err)
{
	const int fd = openat(files, name, O_WRONLY | O_CLOEXEC);
	int ret = 0;

	if (fd < 0 || write_all(fd, data, len))
		ret = srv6_refused(err, errno, "cannot write to the module's %s file", name);
	close_if_open(fd);
	return ret;
}

static char *read_file(int files, const char *name, size_t *len, struct srv6_error *err)
{
	char *data = read_file_at(files, name, len);

	if (!data)
		srv6_refused(err, errno, "cannot read the module's %s file", name);
	return data;
}

#define NUMBER(member)                                         \
	{                                                      \
#member, offsetof(struct probe_result, member) \
	}

/*
 * Stores one key=value word of the `result` file, and ignores unknown keys. strtoull() also works
 * for the signed slab_growth, since it returns a negative number's two's complement.
 */
static void take_word(const char *key, const char *value, struct probe_result *result)
{
	static const struct {
		const char *key;
		size_t offset;
	} numbers[] = {
		NUMBER(count),
		NUMBER(overhead),
		NUMBER(step),
		NUMBER(khz),
		NUMBER(init_on_alloc),
		NUMBER(hits),
		NUMBER(forwarded),
		NUMBER(headroom),
		NUMBER(out_bytes),
		NUMBER(out_ifindex),
		NUMBER(counted),
		NUMBER(reallocs),
		NUMBER(lookups),
		NUMBER(headrooms),
		NUMBER(damaged),
		NUMBER(first_damaged),
		NUMBER(offered),
		NUMBER(sent),
		NUMBER(received),
		NUMBER(busy),
		NUMBER(pace),
		NUMBER(records),
		NUMBER(slab_growth),
		NUMBER(leak_tested),
		NUMBER(leaked_objects),
		NUMBER(leaked_bytes),
		NUMBER(out_total),
		NUMBER(inspected),
		NUMBER(delayed),
		NUMBER(deferred),
		NUMBER(deferred_of),
		NUMBER(deferred_sustained),
		NUMBER(other_operations),
		NUMBER(tracing_deferred),
		NUMBER(judged_bytes),
		NUMBER(has_sum),
		NUMBER(wrong_sum),
		NUMBER(tracing_point),
		NUMBER(netif_receive_skb),
		NUMBER(netlink_rcv_skb),
	};

	if (streq(key, "unit"))
		snprintf(result->unit, sizeof(result->unit), "%s", value);
	if (streq(key, "leaked_by"))
		snprintf(result->leaked_by, sizeof(result->leaked_by), "%s", value);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (streq(key, numbers[i].key))
			*(uint64_t *)((char *)result + numbers[i].offset) = strtoull(value, NULL,
										     10);
}

static void parse_result(char *text, struct probe_result *result)
{
	*result = (struct probe_result){};
	while (text) {
		char *value = strsep(&text, " \n");
		const char *key = strsep(&value, "=");

		if (value)
			take_word(key, value, result);
	}
}

int module_probe(int files, const char *line, struct probe_result *result, struct srv6_error *err)
{
	const int ret = module_write(files, "control", line, strlen(line), err);
	size_t len;
	char *text = read_file(files, "result", &len, err);

	if (!text)
		return -1;
	if (!ret) {
		parse_result(text, result);
	} else if (starts_with(text, ERROR_MARK)) {
		/*
		 * Replace the text with the module's own error message, which says more than the
		 * write's errno. The errno stays in err->errnum.
		 */
		text[strcspn(text, "\n")] = '\0';
		snprintf(err->text, sizeof(err->text), "%s", text + strlen(ERROR_MARK));
	}
	free(text);
	return ret;
}

static int copy_file(int files, const char *name, FILE *to, struct srv6_error *err)
{
	size_t len;
	char *data = read_file(files, name, &len, err);

	if (!data)
		return -1;
	fwrite(data, 1, len, to);
	free(data);
	return 0;
}

void *module_read_output(int files, const struct probe_result *result, size_t *len,
			 struct srv6_error *err)
{
	char *output = NULL;
	FILE *stream = open_memstream(&output, len);
	int ret = 0;

	if (!stream) {
		srv6_no_memory(err);
		return NULL;
	}
	if (result->records)
		ret = copy_file(files, "records", stream, err);
	else if (result->count)
		ret = copy_file(files, "samples", stream, err);
	if (!ret && result->out_bytes)
		ret = copy_file(files, "output", stream, err);
	if (srv6_memstream_close(stream, ret, err)) {
		free(output);
		return NULL;
	}
	return output;
}

char *module_read_config(struct srv6_error *err)
{
	/*
	 * An option is unusable if its module is not loaded, or if the feature was disabled at
	 * boot. Each entry has the start of the option's line, and a path that exists only if the
	 * feature is available.
	 */
	static const struct {
		const char *line, *sign_of_life;
	} optional[] = {
		{ "CONFIG_IPV6=", "/proc/sys/net/ipv6" },
		{ "CONFIG_NET_VRF=m", "/sys/module/vrf" },
		{ "CONFIG_VLAN_8021Q=m", "/sys/module/8021q" },
	};
	size_t len;
	char *config = read_file(AT_FDCWD, "/proc/net/" SRV6BENCH_NAME "/config", &len, err);

	for (size_t i = 0; config && i < ARRAY_SIZE(optional); i++) {
		char *line = strstr(config, optional[i].line);

		if (line && access(optional[i].sign_of_life, F_OK))
			*line = '#';
	}
	return config;
}
