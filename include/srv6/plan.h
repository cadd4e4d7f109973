/* SPDX-License-Identifier: GPL-2.0-only */
/* Another name for <srv6/transaction.h>. */
#ifndef SRV6_PLAN_H
#define SRV6_PLAN_H

#include <srv6/transaction.h>

#endif
