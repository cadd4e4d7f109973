/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPUs that QEMU can emulate. A kernel chooses its mitigations by the one that it sees. */
#ifndef LAB_CPU_MODEL_H
#define LAB_CPU_MODEL_H

#include <srv6/error.h>

int cpu_model_check(const char *model, struct srv6_error *err);

#endif
