/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes from the words of a command, for code that configures a node as a user would. */
#ifndef SRV6_COMMAND_H
#define SRV6_COMMAND_H

#include <srv6/change.h>

/* Takes `[-4|-6] OBJECT [COMMAND [WORD...]]`. */
int srv6_command_parse(struct srv6_words *words, const struct srv6_scope *scope,
		       struct srv6_change *change, struct srv6_error *err);

/* The rest take their words as arguments, so that a name never needs quotes. */
#define SRV6_WORDS(...)                                                            \
	((struct srv6_words){ (char *const *)(const char *const[]){ __VA_ARGS__ }, \
			      sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *) })

/* Parses the command, and sends it. */
int srv6_command_send(struct srv6_nl *nl, struct srv6_words words, struct srv6_error *err);
/* Parses the command, and returns as srv6_change_find(). */
int srv6_command_find(struct srv6_nl *nl, struct srv6_words words, struct srv6_change *found,
		      struct srv6_error *err);

#endif
