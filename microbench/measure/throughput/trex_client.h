/* SPDX-License-Identifier: GPL-2.0-only */
/* A client of T-Rex's stateless JSON-RPC, API 5.0, that sends from one port and counts on another. */
#ifndef MICROBENCH_MEASURE_THROUGHPUT_TREX_CLIENT_H
#define MICROBENCH_MEASURE_THROUGHPUT_TREX_CLIENT_H

#include "measure/throughput/trial.h"
#include "scenario/frame.h"

struct trex;

enum trex_port {
	TREX_TX,
	TREX_RX,
};

/* address is HOST or HOST:PORT. With `force` it takes the ports from their owner. */
struct trex *trex_open(const char *address, const unsigned int ports[2], bool force,
		       struct srv6_error *err);
/* Stops the traffic and releases the ports. */
void trex_close(struct trex *trex);

double trex_gigabits(const struct trex *trex, enum trex_port port);
/* Ends early when `interrupted` is set. */
int trex_run_trial(struct trex *trex, const struct frame *frame, struct trial *trial,
		   struct srv6_error *err);

#endif
