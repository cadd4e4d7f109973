/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A client for the stateless JSON-RPC API 5.0 of the T-Rex traffic generator. It sends on one port
 * and counts the packets that return on another.
 */
#ifndef MICROBENCH_MEASURE_THROUGHPUT_TREX_CLIENT_H
#define MICROBENCH_MEASURE_THROUGHPUT_TREX_CLIENT_H

#include "measure/throughput/trial.h"
#include "scenario/frame.h"

struct trex;

enum trex_port {
	TREX_TX,
	TREX_RX,
};

/*
 * Connects to the server at `address`, which is HOST or HOST:PORT, and acquires the two ports. With
 * `force`, it takes them over even if another user owns them.
 */
struct trex *trex_open(const char *address, const unsigned int ports[2], bool force,
		       struct srv6_error *err);
/* Stops the traffic and releases the ports. */
void trex_close(struct trex *trex);

double trex_gigabits(const struct trex *trex, enum trex_port port);
/*
 * Sends the frame at the trial's rate and for its duration, and fills in the trial's counts. It
 * ends early if `interrupted` is set.
 */
int trex_run_trial(struct trex *trex, const struct frame *frame, struct trial *trial,
		   struct srv6_error *err);

#endif
