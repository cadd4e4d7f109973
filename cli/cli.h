/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that srv6ctl's subcommands share. Each subcommand defines a struct subcommand in its
 * own file, and is listed in the table in main.c. object.c also turns each kind of object in
 * <srv6/object.h> into a subcommand.
 */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <signal.h>
#include <srv6/json.h>
#include <srv6/print.h>

/* Bits for the options that only some subcommands accept. */
enum option_use {
	USES_IPV4 = 1 << 0,
	USES_IPV6 = 1 << 1,
	USES_STATS = 1 << 2,
	USES_FORCE = 1 << 3,
	USES_SECRETS = 1 << 4,
	USES_FEATURES = 1 << 5,
	USES_ADOPT = 1 << 6,
	USES_PARTIAL = 1 << 7,
	USES_WATCH = 1 << 8,
	USES_CONFIRM = 1 << 9,
	USES_OUTPUT = 1 << 10,
	USES_FAMILY = USES_IPV4 | USES_IPV6,
};

struct cli {
	struct srv6_words words; /* the arguments that are not parsed yet, without the options */
	int object_row; /* the index in srv6_objects[], if the subcommand is a kind of object */
	struct srv6_nl *nl;
	int family;
	bool json, pretty, stats, details, numeric, dry_run, force, secrets, features;
	bool adopt, partial, watch;
	const char *netns, *confirm, *output; /* the values of these options; NULL if not given */
	bool has_changed; /* a transaction has succeeded, even if something fails afterwards */
	struct srv6_printer printer;
	struct srv6_error *err;
};

struct subcommand {
	const char *name;
	const char *summary;
	const char *help; /* the --help text; it must have a line that starts with "Example" */
	bool lists_modes; /* --help also lists the seg6 modes and seg6local behaviours */
	unsigned int uses; /* a mask of the enum option_use options that the subcommand accepts */
	/* Runs the subcommand. Returns an exit status, or -1 with cli->err set. */
	int (*run)(struct cli *cli);
};

extern const struct subcommand batch_command, export_command, diff_command, apply_command,
	confirm_command, monitor_command, ping_command, trace_command, doctor_command,
	testbed_command;

/* The options that main.c handles itself, instead of passing them to a subcommand. */
struct options {
	const char *batch;
	bool help, version;
};

/*
 * Parses the options, which may be anywhere on the command line, and leaves the other arguments in
 * cli->words.
 */
int options_parse(int argc, char **argv, struct cli *cli, struct options *options);
/*
 * Fails if the user gave an option of enum option_use that is not in the mask `uses`. `command`
 * names the command in the error message.
 */
int options_refuse_unused(const struct cli *cli, unsigned int uses, const char *command);

/* Returns the subcommand for a kind of object. cli->object_row must be set before it is run. */
struct subcommand object_command(const struct srv6_object *object);

/* Ends a listing, and prints a note if some objects had attributes that could not be printed. */
void print_list_end(struct cli *cli);
/*
 * Prints the JSON value on stdout, and releases it. A NULL value is reported as a failed
 * allocation.
 */
int print_json(const struct cli *cli, json_t *value);
/* Returns the address as a new JSON string, or NULL if its family is AF_UNSPEC. */
json_t *address_json(const struct srv6_addr *addr);
/* Makes all later errors and notes on stderr be printed as JSON objects, one on each line. */
void print_messages_as_json(void);
void print_error(const struct srv6_error *err);
/* Prints a note on stderr. A note is a message that is not an error. */
SRV6_PRINTF(1, 2) void print_note(const char *format, ...);

/*
 * Installs handlers so that the first SIGINT, SIGTERM or SIGHUP only sets a flag. Returns a pointer
 * to that flag.
 */
const volatile sig_atomic_t *catch_stop_signals(void);

/*
 * Redirects stdout and stderr through a queue, so that writing to them never blocks. If the reader
 * falls too far behind, lines are dropped.
 */
int log_start(struct srv6_error *err);
/*
 * Like print_error(), but if stderr is the systemd journal, the message is logged with error
 * priority.
 */
void log_error(const struct srv6_error *err);

#endif
