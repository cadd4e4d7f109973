/* SPDX-License-Identifier: GPL-2.0-only */
/* Tests whether KVM works on this host. */
#ifndef MICROBENCH_LAB_KVM_H
#define MICROBENCH_LAB_KVM_H

#include <srv6/error.h>

/*
 * Creates a virtual machine with one CPU, and destroys it. On failure, `err` says why KVM is
 * unusable.
 */
int kvm_probe(struct srv6_error *err);

#endif
