/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A SID with a `vrftable` remembers the VRF that had the table when the SID was made, by its
 * ifindex. If that VRF is deleted and made again, the SID drops every packet. No dump shows this.
 */
#ifndef SRV6_SID_H
#define SRV6_SID_H

#include <srv6/route.h>

/* Whether its table will belong to another VRF than now. */
bool srv6_sid_changes_vrf(const struct srv6_seg6 *seg6, const struct srv6_devices *present,
			  const struct srv6_devices *wanted);
/*
 * Sends the SID one test packet through the loopback device, which can go no further than the VRF,
 * and tells whether it failed to get there. False wherever that cannot be tried.
 */
bool srv6_sid_has_lost_vrf(const struct srv6_route *sid, const struct srv6_device *vrf);

#endif
