/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The undo file holds a transaction's operations and the earlier state, from before the first change until
 * the transaction ends. If the process is killed, the file stays, and the next srv6ctl reads it. It is under
 * /run, and only root can read it, since it may hold secrets. docs/formats.md describes it.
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
	uint16_t has_earlier_routes; /* of the keys that the operations add to */
	uint64_t cookie; /* of the namespace */
	struct progress progress;
};

/* Set the first member, and leave the rest zero. */
struct undo_file {
	enum undo_file_kind kind;
	FILE *file; /* NULL until it is written */
	/* Mapped, so that to note the progress costs no system call. */
	struct undo_file_header *header;
	struct srv6_keymap bodies; /* those that the file has so far */
};

/* An apply and a batch can run at one time, so each has its own path. */
char *undo_file_path(enum undo_file_kind kind, char path[PATH_MAX]);

/*
 * Writes the file, or replaces it. The operations from `first` on will be sent in that `order`, which may be
 * NULL. `has_routes` says that the snapshot was taken from a state with routes.
 */
int undo_file_write(struct undo_file *file, struct snapshot *snapshot, uint32_t first,
		    const uint32_t *order, bool has_routes, struct srv6_error *err);
/* Adds an operation that the kernel has completed and accepted. */
void undo_file_append(struct undo_file *file, const struct entry *op);
/* Adds a saved object that an undo is about to put at risk. */
void undo_file_append_saved(struct undo_file *file, const struct entry *saved);
/* Deletes the file, if this one has been written. */
void undo_file_remove(struct undo_file *file);

/* Fills an empty snapshot and its operations. Returns 1, 0 if the namespace has no such file, or -1. */
int undo_file_read(const char *path, struct snapshot *snapshot, struct undo_file_header *header,
		   struct srv6_error *err);

#endif
