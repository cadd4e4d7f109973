/* SPDX-License-Identifier: GPL-2.0-only */
/* The groups of options that several subcommands share, and the structs that they fill in. */
#ifndef CMD_GROUPS_H
#define CMD_GROUPS_H

#include "cmd/options.h"
#include "lab/options.h"
#include "measure/throughput/generator.h"

#define DEFAULT_THRESHOLD 1 /* the default of --threshold, in percent */

/*
 * The options that choose the machine and its kernel. A command may compare several machines,
 * called sides. Most lists hold either one value for all sides, or one value for each side.
 */
struct machine_choice {
	const struct machine_kind *kind;
	struct texts kernels, revs, configs, config_additions, compilers, appends, cpu_models;
	struct texts patches; /* --patch, which is applied only to the last side */
	struct texts base_patches; /* --base-patch, which is applied to every side */
	struct texts without; /* `check --without`: the numbers of the commits to leave out */
	uint32_t commit; /* --commit: the one commit of `patches` to judge, from 1; 0 for all */
	const char *attach;
	uint32_t cpu, timeout;
};

struct traffic_options {
	struct generator_options generator;
	double seconds; /* --duration; 0 if it is not given */
};

enum output_format {
	OUTPUT_UNCHOSEN, /* no format was given; usually the same as OUTPUT_TEXT */
	OUTPUT_TEXT,
	OUTPUT_COMMIT,
	OUTPUT_JSON,
	OUTPUT_CSV,
	OUTPUT_TAP,
};

/* The options that say where a command writes its result, and in which format. */
struct output_options {
	enum output_format format;
	const char *path; /* -o: the file in which to save the result as JSON, or NULL */
	const char *svg; /* --svg: the file in which to draw the result, or NULL */
	const struct profile_view *view; /* how to print profiles; NULL for the default */
};

/* The comment beside each group gives the type of the member that the group fills in. */
extern const struct option_row machine_group[]; /* struct machine_choice */
extern const struct option_row base_patch_group[]; /* struct machine_choice */
extern const struct option_row table_group[]; /* struct suite_options */
extern const struct option_row sample_group[]; /* struct suite_options */
extern const struct option_row runs_group[]; /* struct suite_options */
extern const struct option_row setup_group[]; /* struct suite_options */
extern const struct option_row shell_group[]; /* struct suite_options */
extern const struct option_row differs_group[]; /* struct suite_options */
extern const struct option_row traffic_group[]; /* struct traffic_options */
extern const struct option_row threshold_group[]; /* double */
/* Each of these groups fills in a struct output_options. */
extern const struct option_row json_group[], format_group[], tap_group[], export_group[],
	save_group[];

#define SUITE_GROUPS(at) \
	OPTION_GROUP(table_group, at), OPTION_GROUP(sample_group, at), OPTION_GROUP(runs_group, at)

/*
 * Returns true if the options describe two sides to compare: they have a patch, or give an option
 * such as --kernel or --append more than once.
 */
bool machine_choice_has_sides(const struct machine_choice *choice);
/*
 * Picks one side's --setup command, which may be given once for all sides or once for each side. An
 * empty string for one side means that it has no command.
 */
int setup_of_side(const struct texts *setups, size_t side, size_t nsides, const char **setup,
		  struct srv6_error *err);
/* Fills in `machine` with the options for side number `side` of `nsides`. */
int machine_of_side(const struct machine_choice *choice, const struct arguments *arguments,
		    size_t side, size_t nsides, struct machine_options *machine,
		    struct srv6_error *err);

static inline int machine_of_choice(const struct machine_choice *choice,
				    const struct arguments *arguments,
				    struct machine_options *machine, struct srv6_error *err)
{
	return machine_of_side(choice, arguments, 0, 1, machine, err);
}

#endif
