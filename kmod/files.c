// SPDX-License-Identifier: GPL-2.0-only
/*
 * The files in /proc/net/srv6bench, which exists in every network namespace. A write to `control`
 * runs a probe in the writer's task. Each namespace keeps the result of its last run, and the data
 * last written to `addresses`, `frame` and `frames`. A single lock protects all of this state, in
 * all namespaces.
 */
#include <linux/capability.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/semaphore.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <net/net_namespace.h>
#include <net/netns/generic.h>

#include "clock.h"
#include "compat.h"
#include "config.h"
#include "files.h"
#include "meter_file.h"
#include "probe.h"

/*
 * The longest control line, in bytes. stdio splits a long line into writes of 1024 bytes, and each
 * write is taken as a whole line. With a limit below 1024, the first piece is refused rather than
 * run as a truncated line.
 */
#define MAX_LINE 1000

/* The state that the module keeps for each network namespace between system calls. */
struct bench {
	struct net *net;
	struct blob addresses, frame;
	struct pieces frames;
	struct result *result; /* the result of the last run, or NULL */
	bool is_scouted;
};

static unsigned int bench_id;

/*
 * All namespaces share this lock, because a concurrent run, or its tracepoints, would distort
 * another run's timings. It is a semaphore rather than a mutex because it stays held, across system
 * calls, for as long as the `meter` file is open.
 */
static struct semaphore bench_lock = __SEMAPHORE_INITIALIZER(bench_lock, 1);

static struct bench *bench_of(const struct file *file)
{
	return pde_data(file_inode(file));
}

/*
 * Takes a reference to the file's namespace, and then bench_lock. An open file does not keep its
 * namespace alive, but a run needs the namespace to stay.
 *
 * The reference comes first, to avoid a deadlock. Removing a namespace removes its /proc files,
 * which waits for every system call on them, including this one. Meanwhile the run that holds the
 * lock may be waiting for that removal, in net_ns_barrier().
 */
static int lock_bench(const struct file *file)
{
	struct net *net = maybe_get_net(bench_of(file)->net);
	int err;

	if (!net)
		return -ENXIO;
	err = down_interruptible(&bench_lock);
	if (err)
		put_net(net);
	return err;
}

static void unlock_bench(const struct file *file)
{
	up(&bench_lock);
	put_net(bench_of(file)->net);
}

static void free_result(struct result *result)
{
	if (!result)
		return;
	kvfree(result->samples);
	kvfree(result->records.data);
	kfree(result);
}

static int bench_open(struct inode *inode, struct file *file)
{
	/*
	 * File permissions are not enough: in a user namespace, these files belong to that
	 * namespace's root.
	 */
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	/* Pin the module, so that rmmod during a run fails at once instead of blocking. */
	return try_module_get(THIS_MODULE) ? 0 : -ENODEV;
}

static int bench_release(struct inode *inode, struct file *file)
{
	module_put(THIS_MODULE);
	return 0;
}

static int open_meter(struct inode *inode, struct file *file)
{
	int err = bench_open(inode, file);

	if (err)
		return err;
	err = lock_bench(file);
	if (!err) {
		err = meter_file_open();
		if (err)
			unlock_bench(file);
	}
	if (err)
		bench_release(inode, file);
	return err;
}

static int release_meter(struct inode *inode, struct file *file)
{
	meter_file_release();
	unlock_bench(file);
	return bench_release(inode, file);
}

static int run_line(struct run *run, const char __user *buf, size_t len)
{
	char *line;
	int err;

	if (len > MAX_LINE)
		return run_fail(run, -E2BIG, "the line is longer than %u bytes", MAX_LINE);
	line = memdup_user_nul(buf, len);
	if (IS_ERR(line))
		return run_fail(run, PTR_ERR(line), "cannot read the line");
	if (strlen(line) != len)
		err = run_fail(run, -EINVAL, "the line holds a NUL byte");
	else
		err = probe_run_line(run, line);
	kfree(line);
	return err;
}

/* Runs a control line, and replaces the namespace's last result. The caller holds bench_lock. */
static int replace_result(struct bench *bench, const char __user *buf, size_t len)
{
	struct run run = {
		.net = bench->net,
		.addresses = &bench->addresses,
		.frame = &bench->frame,
		.frames = &bench->frames,
		.is_scouted = &bench->is_scouted,
	};

	free_result(bench->result);
	bench->result = kzalloc(sizeof(*bench->result), GFP_KERNEL);
	if (!bench->result)
		return -ENOMEM;
	run.result = bench->result;
	return run_line(&run, buf, len);
}

static ssize_t control_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	int err = lock_bench(file);

	if (err)
		return err;
	err = replace_result(bench_of(file), buf, len);
	unlock_bench(file);
	return err ?: len;
}

typedef ssize_t result_reader(const struct result *result, char __user *buf, size_t len,
			      loff_t *pos);

static ssize_t read_text(const struct result *result, char __user *buf, size_t len, loff_t *pos)
{
	const size_t size = STATS_TEXT_SIZE + sizeof(result->details);
	char *text = kzalloc(size, GFP_KERNEL);
	ssize_t ret;

	if (!text)
		return -ENOMEM;
	if (!result) {
		strscpy(text, "no run yet; see srv6bench(4)", size);
	} else if (!result->succeeded) {
		snprintf(text, size, "error: %s", result->error);
	} else {
		if (result->samples)
			stats_format(&result->stats, clock_unit(), text);
		strlcat(text, result->details, size);
	}
	strlcat(text, "\n", size);
	ret = simple_read_from_buffer(buf, len, pos, text, strlen(text));
	kfree(text);
	return ret;
}

static ssize_t read_samples(const struct result *result, char __user *buf, size_t len, loff_t *pos)
{
	if (!result || !result->samples)
		return -ENODATA;
	return simple_read_from_buffer(buf, len, pos, result->samples,
				       result->stats.summary.count * sizeof(u32));
}

static ssize_t read_output(const struct result *result, char __user *buf, size_t len, loff_t *pos)
{
	if (!result || !result->samples || !result->output_len)
		return -ENODATA;
	return simple_read_from_buffer(buf, len, pos, result->output, result->output_len);
}

static ssize_t read_records(const struct result *result, char __user *buf, size_t len, loff_t *pos)
{
	if (!result || !result->succeeded || !result->records.len)
		return -ENODATA;
	return simple_read_from_buffer(buf, len, pos, result->records.data, result->records.len);
}

static ssize_t read_locked(result_reader *read, struct file *file, char __user *buf, size_t len,
			   loff_t *pos)
{
	ssize_t ret = lock_bench(file);

	if (ret)
		return ret;
	ret = read(bench_of(file)->result, buf, len, pos);
	unlock_bench(file);
	return ret;
}

static ssize_t result_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return read_locked(read_text, file, buf, len, pos);
}

static ssize_t samples_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return read_locked(read_samples, file, buf, len, pos);
}

static ssize_t output_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return read_locked(read_output, file, buf, len, pos);
}

static ssize_t records_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return read_locked(read_records, file, buf, len, pos);
}

static ssize_t config_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return simple_read_from_buffer(buf, len, pos, config_text, strlen(config_text));
}

static int blob_append(struct blob *blob, size_t max, const char __user *buf, size_t len)
{
	if (len > max - blob->len)
		return -EFBIG;
	if (blob->len + len > blob->capacity) {
		const size_t capacity = clamp(2 * blob->capacity, blob->len + len, max);
		u8 *data = kvmalloc(capacity, GFP_KERNEL | __GFP_NOWARN);

		if (!data)
			return -ENOMEM;
		if (blob->len)
			memcpy(data, blob->data, blob->len);
		kvfree(blob->data);
		blob->data = data;
		blob->capacity = capacity;
	}
	if (copy_from_user(blob->data + blob->len, buf, len))
		return -EFAULT;
	blob->len += len;
	return 0;
}

/*
 * Handles a write to an input file. A write at offset 0 discards the old contents, and each later
 * write must continue where the previous one ended. A failed write empties the blob, so that half a
 * list cannot be mistaken for a whole one.
 */
static ssize_t blob_write(const struct file *file, struct blob *blob, size_t max,
			  const char __user *buf, size_t len, loff_t *pos)
{
	int err = lock_bench(file);

	if (err)
		return err;
	if (!*pos)
		blob->len = 0;
	if (*pos == blob->len)
		err = blob_append(blob, max, buf, len);
	else
		err = -ESPIPE;
	if (err)
		blob->len = 0;
	else
		*pos += len;
	unlock_bench(file);
	return err ?: len;
}

static ssize_t addresses_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	return blob_write(file, &bench_of(file)->addresses,
			  SRV6BENCH_MAX_ADDRESSES * sizeof(struct in6_addr), buf, len, pos);
}

static ssize_t frame_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	return blob_write(file, &bench_of(file)->frame, SRV6BENCH_MAX_FRAME, buf, len, pos);
}

/* Handles a write to `frames`, with the same rules for offsets and failures as blob_write(). */
static ssize_t frames_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	struct pieces *frames = &bench_of(file)->frames;
	int err = lock_bench(file);

	if (err)
		return err;
	if (!*pos)
		pieces_empty(frames);
	if (*pos == frames->len)
		err = pieces_append(frames, buf, len);
	else
		err = -ESPIPE;
	if (err)
		pieces_empty(frames);
	else
		*pos += len;
	unlock_bench(file);
	return err ?: len;
}

#define OPS(...)                                                        \
	{                                                               \
		.proc_open = bench_open, .proc_release = bench_release, \
		.proc_lseek = default_llseek, __VA_ARGS__               \
	}

static const struct {
	const char *name;
	struct proc_ops ops;
} files[] = {
	{ "control", OPS(.proc_write = control_write) },
	{ "addresses", OPS(.proc_write = addresses_write) },
	{ "frame", OPS(.proc_write = frame_write) },
	{ "frames", OPS(.proc_write = frames_write) },
	{ "result", OPS(.proc_read = result_read) },
	{ "samples", OPS(.proc_read = samples_read) },
	{ "output", OPS(.proc_read = output_read) },
	{ "records", OPS(.proc_read = records_read) },
	{ "config", OPS(.proc_read = config_read) },
	{ "meter",
	  { .proc_open = open_meter,
	    .proc_release = release_meter,
	    .proc_lseek = noop_llseek,
	    .proc_write = meter_file_write,
	    .proc_mmap = meter_file_mmap } },
};

static int __net_init bench_net_init(struct net *net)
{
	struct proc_dir_entry *dir = proc_net_mkdir(net, SRV6BENCH_NAME, net->proc_net);
	struct bench *bench = net_generic(net, bench_id);

	if (!dir)
		return -ENOMEM;
	bench->net = net;
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const struct proc_ops *ops = &files[i].ops;
		const umode_t mode = (ops->proc_write ? 0200 : 0) |
				     (ops->proc_read || ops->proc_mmap ? 0400 : 0);

		if (!proc_create_data(files[i].name, mode, dir, ops, bench)) {
			proc_remove(dir);
			return -ENOMEM;
		}
	}
	return 0;
}

static void __net_exit bench_net_exit(struct net *net)
{
	struct bench *bench = net_generic(net, bench_id);

	remove_proc_subtree(SRV6BENCH_NAME, net->proc_net);
	kvfree(bench->addresses.data);
	kvfree(bench->frame.data);
	pieces_empty(&bench->frames);
	free_result(bench->result);
}

static struct pernet_operations bench_net_ops = {
	.init = bench_net_init,
	.exit = bench_net_exit,
	.id = &bench_id,
	.size = sizeof(struct bench),
};

int bench_files_init(void)
{
	return register_pernet_subsys(&bench_net_ops);
}

void bench_files_exit(void)
{
	unregister_pernet_subsys(&bench_net_ops);
}
