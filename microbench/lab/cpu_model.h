/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks that QEMU can emulate a CPU model. The model matters because a kernel chooses its CPU
 * mitigations by the model that it sees.
 */
#ifndef LAB_CPU_MODEL_H
#define LAB_CPU_MODEL_H

#include <srv6/error.h>

int cpu_model_check(const char *model, struct srv6_error *err);

#endif
