/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The undo file holds a transaction's operations and the earlier state. It exists from before the
 * first change until the transaction ends. If the process is killed, the file stays, and the next
 * srv6ctl uses it to recover. It is under /run, and only root can read it, since it may hold
 * secrets. docs/formats.md describes its format.
 */
#ifndef LIB_ENGINE_RUN_UNDO_FILE_H
#define LIB_ENGINE_RUN_UNDO_FILE_H

#include <limits.h>
#include <stdio.h>

#include "run/snapshot.h"

enum undo_file_kind {
	UNDO_FILE_BATCH,
	UNDO_FILE_APPLY,
	UNDO_FILE_UNCONFIRMED, /* an apply that must be undone unless it is confirmed */
};

struct undo_file_header {
	char magic[8];
	uint32_t format;
	uint16_t kind; /* enum undo_file_kind */
	/* Nonzero if the file has the existing routes that our adds could collide with. */
	uint16_t has_earlier_routes;
	uint64_t cookie; /* the cookie of the network namespace */
	struct progress progress;
};

/* To initialise this struct, set `kind` and leave the rest zero. */
struct undo_file {
	enum undo_file_kind kind;
	FILE *file; /* NULL until undo_file_write() has succeeded */
	/* The file's header, mapped with mmap() so that recording progress needs no system call. */
	struct undo_file_header *header;
	struct srv6_keymap bodies; /* the bodies that have been written to the file so far */
};

/*
 * Writes the file's path to `path`, and returns it. An apply and a batch can run at the same time,
 * so they have different paths.
 */
char *undo_file_path(enum undo_file_kind kind, char path[PATH_MAX]);

/*
 * Writes or replaces the undo file. `order` is the order in which the operations from `first` on
 * will be sent, or NULL for the plan's order. `has_routes` says that the kernel's routes had been
 * read when the snapshot was taken.
 */
int undo_file_write(struct undo_file *file, struct snapshot *snapshot, uint32_t first,
		    const uint32_t *order, bool has_routes, struct srv6_error *err);
/*
 * Appends a second record for an accepted operation whose key the kernel has completed, for example
 * with an id.
 */
void undo_file_append(struct undo_file *file, const struct entry *op);
/* Appends a saved object that the undo itself is about to put at risk. */
void undo_file_append_saved(struct undo_file *file, const struct entry *saved);
/* Closes and deletes the undo file, if it was written through this struct. */
void undo_file_remove(struct undo_file *file);

/*
 * Reads an undo file into an empty snapshot and its `ops`. Returns 1 on success, 0 if this
 * namespace has no such file, or -1 on error.
 */
int undo_file_read(const char *path, struct snapshot *snapshot, struct undo_file_header *header,
		   struct srv6_error *err);

#endif
