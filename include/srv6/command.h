/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses and sends srv6ctl commands, for code that configures a node with the same syntax as a
 * user.
 */
#ifndef SRV6_COMMAND_H
#define SRV6_COMMAND_H

#include <srv6/change.h>

/* Parses a whole command, `[-4|-6] OBJECT [COMMAND [WORD...]]`, into `change`. */
int srv6_command_parse(struct srv6_words *words, const struct srv6_scope *scope,
		       struct srv6_change *change, struct srv6_error *err);

/*
 * Builds a struct srv6_words for the functions below. Each macro argument is one word, so names
 * never need quoting.
 */
#define SRV6_WORDS(...)                                                            \
	((struct srv6_words){ (char *const *)(const char *const[]){ __VA_ARGS__ }, \
			      sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *) })

/* Parses the command, and sends it to the kernel. */
int srv6_command_send(struct srv6_nl *nl, struct srv6_words words, struct srv6_error *err);
/*
 * Parses the command, and searches the kernel for the object that it names. The return value is
 * that of srv6_change_find().
 */
int srv6_command_find(struct srv6_nl *nl, struct srv6_words words, struct srv6_change *found,
		      struct srv6_error *err);

#endif
