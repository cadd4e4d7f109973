/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The frame that a scenario sends, and those that must come out. They are built from RFC 8754 and
 * RFC 8986, apart from the code that configures the kernel, so that one mistake cannot be in both.
 */
#ifndef MICROBENCH_SCENARIO_FRAME_H
#define MICROBENCH_SCENARIO_FRAME_H

#include <srv6bench/abi.h>

#include "scenario/spec.h"

/* With an outer header, an SRH of two segments and an Ethernet header, it fills 1500 bytes. */
#define FRAME_MAX_WRAPPED (1500 - 40 - 40 - 14)

struct frame {
	uint8_t bytes[SRV6BENCH_MAX_OUTPUT];
	size_t len, mac_len;
	uint16_t vlan;
	/* Each header's start and name, to say where two frames differ. */
	struct {
		size_t offset;
		const char *name;
	} parts[12];
	size_t nparts;
};

void frame_input(const struct spec *spec, struct frame *frame);
void frame_output(const struct spec *spec, struct frame *frame);

void wrap_in_transit(const struct frame *plain, struct frame *in);
void wrap_in_container(const struct frame *plain, struct frame *in);
void wrap_packet(const struct frame *plain, struct frame *in);
void wrap_frame(const struct frame *plain, struct frame *in);

void frame_advanced(const struct spec *spec, const struct frame *plain, struct frame *out);
void frame_shifted(const struct spec *spec, const struct frame *plain, struct frame *out);
void frame_unwrapped(const struct spec *spec, const struct frame *plain, struct frame *out);
void frame_forwarded(const struct spec *spec, const struct frame *in, struct frame *out);
void frame_encapsulated(const struct spec *spec, const struct frame *in, struct frame *out);
void frame_inserted(const struct spec *spec, const struct frame *in, struct frame *out);

/* Fails, and names the first wrong byte, unless output is what the scenario must give. */
int frame_verify(const struct spec *spec, const uint8_t *output, size_t len,
		 struct srv6_error *err);

#endif
