/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface to a traffic generator, together with the machine that forwards its traffic. Code
 * outside a generator's own file tests the members of struct generator_kind, and never which
 * generator it is. generator.c lists the generators.
 */
#ifndef MEASURE_THROUGHPUT_GENERATOR_H
#define MEASURE_THROUGHPUT_GENERATOR_H

#include "lab/machine.h"
#include "measure/suite.h"
#include "measure/throughput/trial.h"
#include "result/result.h"

/* The scenario keys that every generator supports. */
#define GENERATOR_KEYS (KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_TUNSRC) | KEY_BIT(KEY_SIZE))

struct generator_options {
	/* The value of --gen: a kind's name, followed by ://HOST if it is remote. */
	const char *name;
	const char *ports; /* a remote generator's ports, as "TX,RX"; NULL for the default */
	bool force; /* take over those ports even if another user owns them */
};

/*
 * The properties of one scenario's traffic, found when the scenario is verified. `headroom` and
 * `counters` are NAN if they cannot be known with this generator.
 */
struct stream {
	double line_rate;
	/*
	 * How many of the forwarded frames the link back to the tester can carry per second. It is
	 * 0 if there is no real link.
	 */
	double link_rate;
	double headroom;
	struct counters counters;
};

struct generator {
	const struct generator_kind *kind;
	const struct suite *suite;
	struct stream *streams; /* in the order of the suite's jobs */

	/* The kind's open() and prepare() fill in the remaining members. */
	struct environment environment;
	/* The machine that forwards; NULL if the host forwards, with no agent. */
	struct machine *machine;
	int cpu; /* the CPU that forwards */
	bool emulated;
	void *state;
};

struct generator_kind {
	const char *name;
	/*
	 * The generator is another machine. It sends to this host, which `srv6ctl testbed up` has
	 * configured.
	 */
	bool is_remote;
	unsigned int more_keys; /* the scenario keys that it supports besides GENERATOR_KEYS */
	bool makes_only_udp;
	/*
	 * The generator can measure a scenario file. It sends the file's frames into the namespace
	 * that the file has configured.
	 */
	bool sends_files;

	/* Starts the generator or connects to it. If this fails, close() must not be called. */
	int (*open)(struct generator *generator, const struct generator_options *options,
		    struct machine_options *machine, struct srv6_error *err);
	/*
	 * Verifies that the job's packets are forwarded correctly, and fills in its struct stream.
	 */
	int (*prepare)(struct generator *generator, size_t job, struct srv6_error *err);
	/* Sends traffic at trial->pps for trial->seconds, and fills in the rest of the trial. */
	int (*run_trial)(struct generator *generator, size_t job, struct trial *trial,
			 struct srv6_error *err);
	/*
	 * Undoes open() and prepare(). `ret` is the caller's result so far, which is returned if it
	 * is a failure. Otherwise this returns its own result.
	 */
	int (*close)(struct generator *generator, int ret, struct srv6_error *err);
};

extern const struct generator_kind local_generator, pktgen_generator, trex_generator;

/*
 * Opens the generator, and prepares every job that the user asked for. After this call, SIGINT,
 * SIGTERM and SIGHUP only set `interrupted` (see base/interrupt.h).
 */
struct generator *generator_open(const struct generator_options *options,
				 struct machine_options *machine, const struct suite *suite,
				 struct srv6_error *err);
int generator_close(struct generator *generator, int ret, struct srv6_error *err);

/*
 * Returns the line rate in frames per second. It adds the FCS, preamble and inter-frame gap to
 * `frame_len`.
 */
double line_rate_of(double frame_len, double gigabits);

#endif
