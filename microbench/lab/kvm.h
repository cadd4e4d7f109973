/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether KVM works here. */
#ifndef MICROBENCH_LAB_KVM_H
#define MICROBENCH_LAB_KVM_H

#include <srv6/error.h>

/* Makes a virtual machine with one CPU and discards it. A failure says why there can be none. */
int kvm_probe(struct srv6_error *err);

#endif
