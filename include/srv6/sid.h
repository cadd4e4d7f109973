/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects SIDs that refer to a deleted VRF. When a SID with `vrftable` is created, the kernel
 * stores the ifindex of the VRF that has that table. If the VRF is deleted and created again, the
 * SID drops every packet, and no dump shows the problem.
 */
#ifndef SRV6_SID_H
#define SRV6_SID_H

#include <srv6/route.h>

/* Returns true if the route is a SID whose `vrftable` is this VRF's table. */
bool srv6_route_uses_vrf(const struct srv6_route *route, const struct srv6_device *vrf);
/*
 * Returns true if the device is a VRF that has been created since apply installed the SIDs for its
 * table. Those SIDs then still refer to an earlier VRF device.
 */
bool srv6_vrf_is_newer_than_sids(const struct srv6_device *vrf);
/*
 * Returns true if the SID could have been created before this VRF device was. That is impossible if
 * the SID's route has the VRF as its `dev`, because deleting an earlier VRF would have deleted that
 * route too.
 */
bool srv6_sid_may_be_older(const struct srv6_route *sid, const struct srv6_device *vrf);
/*
 * Returns true if apply created the SID, and the SID is known to refer to an earlier VRF device
 * with the same table.
 */
bool srv6_sid_is_known_older(const struct srv6_route *sid, const struct srv6_device *vrf);
/*
 * Saves the ifindex of each table's VRF under /run, for the checks above. apply calls this once all
 * its SIDs refer to the current VRFs. It does nothing if /run is not writable.
 */
void srv6_sids_note_vrfs(const struct srv6_devices *devices);

#endif
