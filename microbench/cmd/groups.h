/* SPDX-License-Identifier: GPL-2.0-only */
/* The groups of options that several subcommands have, each with the C type of its member. */
#ifndef CMD_GROUPS_H
#define CMD_GROUPS_H

#include "cmd/options.h"
#include "lab/options.h"
#include "measure/throughput/generator.h"

#define DEFAULT_THRESHOLD 1 /* percent */

/* The machine and its kernel. A list has a value for all sides, or one for each. */
struct machine_choice {
	const struct machine_kind *kind;
	struct texts kernels, revs, configs, config_additions, compilers, appends, cpu_models;
	struct texts patches; /* for the last side alone */
	struct texts base_patches; /* for every side */
	struct texts without; /* the numbers of those to leave out, for `check` */
	uint32_t commit; /* the one of those patches that is judged, from 1; 0 for all */
	const char *attach;
	uint32_t cpu, timeout;
};

struct traffic_options {
	struct generator_options generator;
	double seconds; /* 0 if it is not given */
};

enum output_format {
	OUTPUT_UNCHOSEN, /* text, unless the command has a reason to print nothing */
	OUTPUT_TEXT,
	OUTPUT_COMMIT,
	OUTPUT_JSON,
	OUTPUT_CSV,
	OUTPUT_TAP,
};

/* Where and how a command gives its result. */
struct output_options {
	enum output_format format;
	const char *path; /* for JSON, or NULL */
	const char *svg; /* may be NULL */
	const struct profile_view *view; /* of profiles; NULL for the usual */
};

extern const struct option_row machine_group[]; /* struct machine_choice */
extern const struct option_row base_patch_group[]; /* the same; for a command with two sides */
extern const struct option_row table_group[]; /* struct suite_options */
extern const struct option_row sample_group[]; /* the same */
extern const struct option_row runs_group[]; /* the same */
extern const struct option_row setup_group[]; /* the same */
extern const struct option_row shell_group[]; /* the same */
extern const struct option_row differs_group[]; /* the same */
extern const struct option_row traffic_group[]; /* struct traffic_options */
extern const struct option_row threshold_group[]; /* double */
/* All of struct output_options. */
extern const struct option_row json_group[], format_group[], tap_group[], export_group[],
	save_group[];

#define SUITE_GROUPS(at) \
	OPTION_GROUP(table_group, at), OPTION_GROUP(sample_group, at), OPTION_GROUP(runs_group, at)

/* Whether it names two kernels, or two ways to boot one. */
bool machine_choice_has_sides(const struct machine_choice *choice);
/* From a --setup that is given once for all sides, or once for each. An empty one is none. */
int setup_of_side(const struct texts *setups, size_t side, size_t nsides, const char **setup,
		  struct srv6_error *err);
/* The options of one of `nsides` machines. */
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
