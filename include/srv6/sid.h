/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A SID with a `vrftable` remembers the VRF that had the table when the SID was made, by its
 * ifindex. If that VRF is deleted and made again, the SID drops every packet. No dump shows this.
 */
#ifndef SRV6_SID_H
#define SRV6_SID_H

#include <srv6/route.h>

/* Whether it is a SID that looks packets up in the VRF's table. */
bool srv6_route_uses_vrf(const struct srv6_route *route, const struct srv6_device *vrf);
/* Whether it is a VRF, and apply has made the SIDs of its table with another. */
bool srv6_vrf_is_newer_than_sids(const struct srv6_device *vrf);
/* False if the SID's route is on the VRF device itself, with which it would have been deleted. */
bool srv6_sid_may_be_older(const struct srv6_route *sid, const struct srv6_device *vrf);
/* Whether apply made the SID, and has since not seen this VRF with the SID's table. */
bool srv6_sid_is_known_older(const struct srv6_route *sid, const struct srv6_device *vrf);
/* For apply to call once all its SIDs belong to these VRFs. Without a writable /run, it does nothing. */
void srv6_sids_note_vrfs(const struct srv6_devices *devices);

#endif
