// SPDX-License-Identifier: GPL-2.0-only
/*
 * Non-blocking output for `apply --watch`. Everything for stdout and stderr goes into a queue, and
 * a separate thread writes it out, so a stalled reader blocks only that thread. We cannot use
 * O_NONBLOCK, because that flag would also affect the user's shell on the same terminal.
 */
#include <pthread.h>
#include <signal.h>
#include <srv6/output.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <time.h>

#include "cli.h"

/* When the queue holds more than this many bytes, new lines are dropped whole. */
#define MOST_QUEUED_BYTES (4 << 20)
#define DRAIN_SECONDS 1

struct chunk {
	STAILQ_ENTRY(chunk) next;
	int fd;
	size_t len;
	char bytes[];
};

struct stream {
	int fd;
	bool is_in_line; /* the last write ended in the middle of a line */
	bool drops_line;
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	STAILQ_HEAD(, chunk) chunks; /* the first chunk stays queued until it has been written */
	size_t bytes, dropped_lines;
} queue = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
	    STAILQ_HEAD_INITIALIZER(queue.chunks) };

static void enqueue(int fd, const char *bytes, size_t len)
{
	struct chunk *chunk = malloc(sizeof(*chunk) + len);

	if (!chunk)
		return;
	*chunk = (struct chunk){ .fd = fd, .len = len };
	memcpy(chunk->bytes, bytes, len);
	STAILQ_INSERT_TAIL(&queue.chunks, chunk, next);
	queue.bytes += len;
	pthread_cond_broadcast(&queue.changed);
}

static void tell_of_dropped_lines(void)
{
	char text[128];

	snprintf(text, sizeof(text),
		 "srv6ctl: %zu lines of this log were lost, because its reader fell behind\n",
		 queue.dropped_lines);
	enqueue(STDERR_FILENO, text, strlen(text));
	queue.dropped_lines = 0;
}

static void *write_queue(void *unused)
{
	pthread_mutex_lock(&queue.mutex);
	for (;;) {
		struct chunk *chunk = STAILQ_FIRST(&queue.chunks);

		if (!chunk) {
			pthread_cond_wait(&queue.changed, &queue.mutex);
			continue;
		}
		pthread_mutex_unlock(&queue.mutex);
		/*
		 * Ignore write errors, because the watch must keep repairing the node even if its
		 * log fails.
		 */
		write_all(chunk->fd, chunk->bytes, chunk->len);
		pthread_mutex_lock(&queue.mutex);
		STAILQ_REMOVE_HEAD(&queue.chunks, next);
		queue.bytes -= chunk->len;
		free(chunk);
		if (!queue.bytes && queue.dropped_lines)
			tell_of_dropped_lines();
		pthread_cond_broadcast(&queue.changed);
	}
	return NULL;
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t len)
{
	struct stream *stream = cookie;

	pthread_mutex_lock(&queue.mutex);
	if (!stream->is_in_line)
		stream->drops_line = queue.bytes > MOST_QUEUED_BYTES;
	stream->is_in_line = len && bytes[len - 1] != '\n';
	if (stream->drops_line)
		queue.dropped_lines += !stream->is_in_line;
	else
		enqueue(stream->fd, bytes, len);
	pthread_mutex_unlock(&queue.mutex);
	return (ssize_t)len;
}

static void drain(void)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += DRAIN_SECONDS;
	pthread_mutex_lock(&queue.mutex);
	while (queue.bytes && pthread_cond_timedwait(&queue.changed, &queue.mutex, &deadline) == 0)
		continue;
	pthread_mutex_unlock(&queue.mutex);
}

static int redirect(FILE **file, struct stream *stream)
{
	FILE *queued = fopencookie(stream, "w", (cookie_io_functions_t){ .write = write_stream });

	if (!queued)
		return -1;
	setlinebuf(queued);
	*file = queued;
	return 0;
}

int log_start(struct srv6_error *err)
{
	static struct stream out = { STDOUT_FILENO }, errors = { STDERR_FILENO };
	sigset_t all, before;
	pthread_t writer;
	int errnum;

	/* Block all signals in the new thread. They must go to the main thread, to wake it up. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	errnum = pthread_create(&writer, NULL, write_queue, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (errnum)
		return srv6_refused(err, errnum, "cannot start the thread that writes the log");
	if (atexit(drain) || redirect(&stdout, &out) || redirect(&stderr, &errors))
		return srv6_no_memory(err);
	return 0;
}

/*
 * Returns true if `fd` is connected to the systemd journal. JOURNAL_STREAM holds the device and
 * inode numbers of the journal's stream; see systemd.exec(5).
 */
static bool is_journal(int fd)
{
	struct stat info;
	char name[64];

	if (fstat(fd, &info))
		return false;
	snprintf(name, sizeof(name), "%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
	return streq(name, getenv("JOURNAL_STREAM") ?: "");
}

void log_error(const struct srv6_error *err)
{
	/* The journal reads the prefix <3> as the syslog priority LOG_ERR. */
	if (is_journal(STDERR_FILENO))
		fputs("<3>", stderr);
	print_error(err);
}
