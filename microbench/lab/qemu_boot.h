/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Starts a QEMU guest, either by booting it or by resuming a guest that an earlier command saved.
 * The guest then goes on to start its agent.
 */
#ifndef LAB_QEMU_BOOT_H
#define LAB_QEMU_BOOT_H

#include "lab/guest.h"

int qemu_boot(struct machine *machine, const struct machine_options *options,
	      const struct guest_process *process, struct srv6_error *err);

#endif
