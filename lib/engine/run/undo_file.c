// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes and reads the undo file (see undo_file.h). After the header, the file has one record for
 * each entry. Each distinct body is written once, after the first record that uses it.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <srv6/file.h>
#include <srv6/netns.h>

#include "run/undo_file.h"

#define MAGIC "srv6undo"
#define FORMAT 1
#define BUFFER_BYTES (1 << 18)
#define MOST_BODY_BYTES (1 << 20)
/*
 * A batch that only adds routes writes the existing routes to the undo file only if there are few:
 * at most this number, plus a sixteenth of the number of its operations.
 */
#define FEW_ROUTES 10000

enum record_flag {
	RECORD_SAVED = 1 << 0, /* the record is a saved object, and not an operation */
	RECORD_CHANGED = 1 << 1,
	RECORD_AT_RISK = 1 << 2,
	RECORD_FURTHER_PATH = 1 << 3,
	RECORD_HIDDEN = 1 << 4,
	RECORD_DONE = 1 << 5, /* an operation that the kernel is known to have accepted */
	RECORD_REFUSED = 1 << 6,
	RECORD_AGAIN = 1 << 7, /* a saved object that may update an earlier record */
};

/*
 * One entry in the file. For a route, it is followed by as many prefix bytes as `prefix_len` needs.
 */
struct record {
	uint32_t body; /* the number of the entry's body, counted from 0 in the order of the file */
	uint32_t rank;
	uint8_t flags, verb, prefix_len;
} __attribute__((packed));

/* The header of a body in the file. The body's netlink message follows it. */
struct body_record {
	uint8_t row, has_message, is_listed, unused;
};

struct written_body {
	struct srv6_keyed keyed;
	uint32_t number;
};

char *undo_file_path(enum undo_file_kind kind, char path[PATH_MAX])
{
	return srv6_path(path, SRV6_RUN_DIR "/undo-%" PRIu64 ".%s", srv6_netns_inode(),
			 kind == UNDO_FILE_BATCH ? "batch" : "apply");
}

/* The context for writing records. Write errors are detected only when the file is flushed. */
struct writer {
	struct undo_file *file;
	const struct body *last_body;
	uint32_t last_number;
	size_t routes_left; /* how many more existing routes list_route() may save */
	struct state *listed;
};

static int write_entry(struct writer *writer, const struct entry *entry, unsigned int flags,
		       struct srv6_error *err)
{
	const struct body *body = entry->body;
	const struct body_record about = { body->row, body->has_message, body->is_listed };
	struct srv6_keymap *bodies = &writer->file->bodies;
	struct {
		struct record record;
		uint8_t prefix[16];
	} __attribute__((packed))
	bytes = { { 0, entry->rank, flags, entry->verb, entry->prefix_len } };
	bool is_new = false;

	if (body != writer->last_body) {
		const struct srv6_key key = { (const void *)body };
		const size_t count = srv6_keymap_count(bodies);
		struct written_body *written = srv6_keymap_add(bodies, &key, sizeof(*written), err);

		if (!written)
			return -1;
		is_new = srv6_keymap_count(bodies) > count;
		written->number = is_new ? count : written->number;
		writer->last_body = body;
		writer->last_number = written->number;
	}
	bytes.record.body = writer->last_number;
	memcpy(bytes.prefix, entry->prefix, sizeof(bytes.prefix));
	fwrite_unlocked(&bytes, sizeof(bytes.record) + (entry->prefix_len + 7) / 8, 1,
			writer->file->file);
	if (is_new) {
		fwrite_unlocked(&about, sizeof(about), 1, writer->file->file);
		fwrite_unlocked(&body->message, body->message.nlmsg_len, 1, writer->file->file);
	}
	return 0;
}

static int write_op(struct writer *writer, const struct entry *op, struct srv6_error *err)
{
	return write_entry(writer, op,
			   (op->is_hidden ? RECORD_HIDDEN : 0) |
				   (op->status == OP_DONE ? RECORD_DONE : 0) |
				   (op->status == OP_REFUSED ? RECORD_REFUSED : 0),
			   err);
}

static int write_saved(struct writer *writer, const struct entry *saved, unsigned int flags,
		       struct srv6_error *err)
{
	return write_entry(writer, saved,
			   flags | RECORD_SAVED | (saved->is_changed ? RECORD_CHANGED : 0) |
				   (saved->is_at_risk ? RECORD_AT_RISK : 0) |
				   (saved->is_further_path ? RECORD_FURTHER_PATH : 0),
			   err);
}

/*
 * Returns false for a saved route that the file can omit: the route is in the scope only through a
 * dependency, and no other route or operation has its key. A recovery can read such a route from
 * the kernel instead.
 */
static bool is_worth_writing(struct snapshot *snapshot, const struct entry *saved)
{
	const struct srv6_key key = entry_key(saved);

	return !entry_is_route(saved) || saved->is_changed || saved->is_at_risk ||
	       store_find(snapshot->ops, &key, NULL) ||
	       store_find(&snapshot->saved.objects, &key,
			  store_find(&snapshot->saved.objects, &key, NULL));
}

static int list_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	struct writer *writer = arg;

	if (!writer->routes_left--)
		return srv6_refused(err, ECANCELED, "there are too many routes");
	return state_insert(found, writer->listed, err);
}

/*
 * Writes all existing routes to the file, unless there are so many that this would slow the batch
 * down. Returns true if it wrote them all. After a kill, they are the only way to tell whether the
 * kernel accepted the last few adds, or refused them because equal routes already existed.
 */
static bool write_earlier_routes(struct writer *writer, struct snapshot *snapshot)
{
	struct state listed = { { snapshot->ops->pool } };
	struct srv6_error unused;
	const struct srv6_scope scope = { srv6_nl_open(NETLINK_ROUTE, &unused) };
	bool is_whole;

	writer->listed = &listed;
	writer->routes_left = FEW_ROUTES + snapshot->ops->count / 16;
	is_whole = scope.nl && !srv6_route_object.dump(&scope, list_route, writer, &unused);
	for_each_entry(route, &listed.objects)
		is_whole = is_whole && !write_saved(writer, route, 0, &unused);
	srv6_nl_close(scope.nl);
	state_free(&listed);
	writer->listed = NULL;
	return is_whole;
}

static int write_records(struct undo_file *file, struct snapshot *snapshot, uint32_t first,
			 const uint32_t *order, bool *has_routes, struct srv6_error *err)
{
	const struct store *ops = snapshot->ops;
	struct writer writer = { file };
	bool adds_routes = false;

	for (uint32_t turn = 0; turn < ops->count; turn++) {
		const bool is_ordered = order && turn >= first;
		const struct entry *op = store_at(ops, is_ordered ? order[turn - first] : turn);

		if (is_ordered && turn + 16 < ops->count)
			__builtin_prefetch(store_at(ops, order[turn + 16 - first]));
		adds_routes |= entry_is_route(op);
		if (write_op(&writer, op, err))
			return -1;
	}
	for_each_entry(saved, &snapshot->saved.objects)
		if (is_worth_writing(snapshot, saved) && write_saved(&writer, saved, 0, err))
			return -1;
	*has_routes = *has_routes || !adds_routes || write_earlier_routes(&writer, snapshot);
	return 0;
}

static void close_file(struct undo_file *file)
{
	if (file->header)
		munmap(file->header, sizeof(*file->header));
	if (file->file)
		fclose(file->file);
	srv6_keymap_free(&file->bodies);
	*file = (struct undo_file){ file->kind };
}

static int write_file(struct undo_file *file, const char *path, struct snapshot *snapshot,
		      uint32_t first, const uint32_t *order, bool has_routes,
		      struct srv6_error *err)
{
	const struct undo_file_header header = { MAGIC, FORMAT, file->kind,
						 .cookie = srv6_netns_cookie(),
						 .progress = { first, first } };
	const int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
	static char buffer[BUFFER_BYTES];
	void *mapped;

	file->file = fd >= 0 ? fdopen(fd, "w") : NULL;
	if (!file->file)
		return srv6_refused(err, errno, "cannot write %s", path);
	if (snapshot->ops->count > STORE_CHUNK)
		setvbuf(file->file, buffer, _IOFBF, sizeof(buffer));
	fwrite(&header, sizeof(header), 1, file->file);
	if (write_records(file, snapshot, first, order, &has_routes, err))
		return -1;
	if (fflush(file->file) || ferror(file->file))
		return srv6_refused(err, errno, "cannot write %s", path);

	mapped = mmap(NULL, sizeof(header), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (mapped == MAP_FAILED)
		return srv6_refused(err, errno, "cannot map %s", path);
	file->header = mapped;
	file->header->has_earlier_routes = has_routes;
	return 0;
}

int undo_file_write(struct undo_file *file, struct snapshot *snapshot, uint32_t first,
		    const uint32_t *order, bool has_routes, struct srv6_error *err)
{
	char path[PATH_MAX], draft[PATH_MAX];
	int ret;

	close_file(file);
	srv6_run_dir_make();
	srv6_path(draft, "%s.new", undo_file_path(file->kind, path));
	ret = write_file(file, draft, snapshot, first, order, has_routes, err);
	if (!ret && rename(draft, path))
		ret = srv6_refused(err, errno, "cannot write %s", path);
	if (ret) {
		close_file(file);
		unlink(draft);
		unlink(path);
	}
	return ret;
}

void undo_file_append(struct undo_file *file, const struct entry *op)
{
	struct writer writer = { file };
	struct srv6_error unused;

	if (file->file && !write_op(&writer, op, &unused))
		fflush(file->file);
}

void undo_file_append_saved(struct undo_file *file, const struct entry *saved)
{
	struct writer writer = { file };
	struct srv6_error unused;

	if (file->file && !write_saved(&writer, saved, RECORD_AGAIN, &unused))
		fflush(file->file);
}

void undo_file_remove(struct undo_file *file)
{
	char path[PATH_MAX];

	if (file->file)
		unlink(undo_file_path(file->kind, path));
	close_file(file);
}

struct reader {
	FILE *file;
	struct snapshot *snapshot;
	const struct undo_file_header *header;
	UT_array bodies; /* pointers to the bodies read so far, indexed by their number */
	uint32_t nops;
	struct srv6_change change;
};

static bool decode_body(struct reader *reader, const struct body_record *about,
			const struct nlmsghdr *message, struct srv6_error *err)
{
	const struct srv6_object *object = srv6_objects[about->row];
	struct srv6_change *change = &reader->change;

	srv6_found_init(change, object, about->has_message ? message : NULL);
	if (about->has_message)
		return object->decode && !object->decode(message, change, err);
	if (message->nlmsg_len != NLMSG_HDRLEN + object->model_size)
		return false;
	memcpy(change->model, NLMSG_DATA(message), object->model_size);
	return true;
}

/* Reads the next body into the pool. Returns NULL if the file is truncated or damaged here. */
static struct body *read_body(struct reader *reader, enum srv6_verb verb, struct srv6_error *err)
{
	struct nlmsghdr header, *message;
	struct body_record about;
	struct body *body = NULL;

	if (!fread(&about, sizeof(about), 1, reader->file) ||
	    !fread(&header, sizeof(header), 1, reader->file) || about.row >= srv6_nobjects ||
	    header.nlmsg_len <= NLMSG_HDRLEN || header.nlmsg_len > MOST_BODY_BYTES)
		return NULL;
	message = malloc(header.nlmsg_len);
	if (!message)
		return NULL;
	*message = header;
	if (fread(NLMSG_DATA(message), header.nlmsg_len - NLMSG_HDRLEN, 1, reader->file) &&
	    decode_body(reader, &about, message, err)) {
		reader->change.verb = verb;
		body = pool_add(reader->snapshot->ops->pool, &reader->change,
				reader->change.message, about.is_listed, err);
	}
	free(message);
	return body && !srv6_push(&reader->bodies, body, err) ? body : NULL;
}

/*
 * Returns the status of the next operation in the file. An operation that may have been sent counts
 * as done, unless undoing it could delete a route that existed before the transaction.
 */
static enum op_status status_of(struct reader *reader, const struct entry *op, unsigned int flags)
{
	const struct undo_file_header *header = reader->header;
	const uint32_t turn = reader->nops++;

	if (flags & (RECORD_DONE | RECORD_REFUSED))
		return flags & RECORD_DONE ? OP_DONE : OP_REFUSED;
	if (entry_is_route(op) && !header->has_earlier_routes)
		return turn < header->progress.accepted ? OP_DONE : OP_PENDING;
	return turn < header->progress.started ? OP_DONE : OP_PENDING;
}

static int add_entry(struct reader *reader, const struct entry *entry, unsigned int flags,
		     struct srv6_error *err)
{
	struct snapshot *snapshot = reader->snapshot;
	struct entry *copy = NULL;

	if (flags & RECORD_AGAIN) {
		entry_unpack(entry, &reader->change);
		copy = state_find_same(&snapshot->saved, &reader->change);
	}
	copy = copy  ?:
		       store_copy(flags & RECORD_SAVED ? &snapshot->saved.objects : snapshot->ops,
				  entry, err);
	if (!copy)
		return -1;
	if (flags & RECORD_SAVED) {
		copy->is_changed = flags & RECORD_CHANGED ? 1 : 0;
		copy->is_at_risk = flags & RECORD_AT_RISK ? 1 : 0;
		copy->is_further_path = flags & RECORD_FURTHER_PATH ? 1 : 0;
	} else {
		copy->is_hidden = flags & RECORD_HIDDEN ? 1 : 0;
		copy->status = status_of(reader, copy, flags);
	}
	return 0;
}

static int read_records(struct reader *reader, struct srv6_error *err)
{
	struct record record;

	while (fread_unlocked(&record, sizeof(record), 1, reader->file)) {
		struct entry entry = { .rank = record.rank,
				       .prefix_len = record.prefix_len,
				       .verb = record.verb };
		const size_t len = (record.prefix_len + 7) / 8;
		const bool is_sound = len <= sizeof(entry.prefix) && record.verb <= SRV6_FLUSH &&
				      fread_unlocked(entry.prefix, 1, len, reader->file) == len;

		if (is_sound && record.body == utarray_len(&reader->bodies))
			entry.body = read_body(reader, record.verb, err);
		else if (is_sound && record.body < utarray_len(&reader->bodies))
			entry.body = ((struct body **)srv6_items(&reader->bodies))[record.body];
		if (!entry.body)
			return srv6_refused(err, 0, "it is damaged");
		if (add_entry(reader, &entry, record.flags, err))
			return -1;
	}
	return 0;
}

static int read_file(struct reader *reader, struct undo_file_header *header, struct srv6_error *err)
{
	if (!fread(header, sizeof(*header), 1, reader->file) ||
	    memcmp(header->magic, MAGIC, sizeof(header->magic)) != 0 || header->format != FORMAT)
		return srv6_refused(err, 0, "it is not an undo file that this srv6ctl can read");
	/* The file is from a deleted namespace, whose inode number this namespace has reused. */
	if (header->cookie != srv6_netns_cookie())
		return 0;
	reader->snapshot->is_from_file = true;
	reader->snapshot->is_of_apply = header->kind != UNDO_FILE_BATCH;
	return read_records(reader, err) ?: 1;
}

int undo_file_read(const char *path, struct snapshot *snapshot, struct undo_file_header *header,
		   struct srv6_error *err)
{
	struct reader *reader = calloc(1, sizeof(*reader));
	int ret = 0;

	if (!reader)
		return srv6_no_memory(err);
	reader->snapshot = snapshot;
	reader->header = header;
	reader->file = fopen(path, "re");
	if (reader->file) {
		ret = read_file(reader, header, err);
		fclose(reader->file);
	} else if (errno != ENOENT && errno != EACCES) {
		ret = srv6_refused(err, errno, "cannot read it");
	}
	srv6_array_free(&reader->bodies);
	free(reader);
	return ret;
}
