/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A generator is a source of traffic, with the forwarder that it feeds. Code outside a generator's
 * own file asks what it can do, and never which one it is. generator.c has the table.
 */
#ifndef MEASURE_THROUGHPUT_GENERATOR_H
#define MEASURE_THROUGHPUT_GENERATOR_H

#include "lab/machine.h"
#include "measure/suite.h"
#include "measure/throughput/trial.h"
#include "result/result.h"

/* The keys of a scenario that every generator honours. */
#define GENERATOR_KEYS (KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_TUNSRC) | KEY_BIT(KEY_SIZE))

struct generator_options {
	const char *name; /* as in --gen: a kind's name, and ://HOST if it is remote */
	const char *ports; /* of a remote one, as TX,RX; NULL for the default */
	bool force; /* takes those ports from their owner */
};

/* What verifying a scenario showed. The last two are absent where they cannot be known. */
struct stream {
	double line_rate;
	double link_rate; /* of the forwarded frames on the way back; 0 where there is no link */
	double headroom;
	struct counters counters;
};

struct generator {
	const struct generator_kind *kind;
	const struct suite *suite;
	struct stream *streams; /* in the order of the suite's jobs */

	/* Its kind fills in the rest. */
	struct environment environment;
	struct machine *machine; /* that forwards; NULL if that is this one, with no agent */
	int cpu; /* that forwards */
	bool emulated;
	void *state;
};

struct generator_kind {
	const char *name;
	/* It is another machine, which feeds this one as `srv6ctl testbed up` left it. */
	bool is_remote;
	unsigned int more_keys; /* that it honours besides GENERATOR_KEYS */
	bool makes_only_udp;
	bool sends_files; /* the frames of a scenario file, into a namespace that is set up as it says */

	/* After a failure there is nothing to close. */
	int (*open)(struct generator *generator, const struct generator_options *options,
		    struct machine_options *machine, struct srv6_error *err);
	/* Verifies a forwarded packet of the job, and fills in its stream. */
	int (*prepare)(struct generator *generator, size_t job, struct srv6_error *err);
	/* Takes the trial's rate and length, and fills in the rest. */
	int (*run_trial)(struct generator *generator, size_t job, struct trial *trial,
			 struct srv6_error *err);
	/* Undoes everything. Returns `ret`, the outcome so far, unless that is 0 and this fails. */
	int (*close)(struct generator *generator, int ret, struct srv6_error *err);
};

extern const struct generator_kind local_generator, pktgen_generator, trex_generator;

/* With every job prepared that was asked for. From here on, a signal only sets `interrupted`. */
struct generator *generator_open(const struct generator_options *options,
				 struct machine_options *machine, const struct suite *suite,
				 struct srv6_error *err);
int generator_close(struct generator *generator, int ret, struct srv6_error *err);

/* In frames a second, each with its FCS, preamble and gap. */
double line_rate_of(double frame_len, double gigabits);

#endif
