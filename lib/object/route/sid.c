// SPDX-License-Identifier: GPL-2.0-only
/*
 * Detects SIDs whose VRF has been recreated. A SID with `vrftable` drops every packet once its VRF
 * device is deleted and created again, and no dump shows that.
 *
 * So for each table, apply notes which VRF device the SIDs were created with. The note is a file
 * under /run with the namespace's cookie and the VRF's ifindex. Without that file, nothing can be
 * detected.
 */
#include <inttypes.h>
#include <srv6/names.h>
#include <srv6/netns.h>
#include <srv6/output.h>
#include <srv6/sid.h>
#include <sys/stat.h>

#define NOTE_TEXT 64

static char *note_path(const struct srv6_device *vrf, char path[PATH_MAX])
{
	return srv6_path(path, SRV6_RUN_DIR "/vrf-%" PRIu64 "-%u", srv6_netns_inode(), vrf->table);
}

/* Returns the VRF ifindex that apply has noted for this VRF's table, or 0 if there is no note. */
static unsigned int noted_ifindex(const struct srv6_device *vrf)
{
	char path[PATH_MAX], note[NOTE_TEXT], *rest;

	if (!srv6_read_line(note_path(vrf, path), note, sizeof(note)) ||
	    strtoull(note, &rest, 10) != srv6_netns_cookie())
		return 0;
	return strtoul(rest, NULL, 10);
}

static void note_vrf(const struct srv6_device *vrf)
{
	const mode_t mask = umask(022);
	char path[PATH_MAX], note[NOTE_TEXT];
	struct srv6_error ignored;

	snprintf(note, sizeof(note), "%" PRIu64 " %u\n", srv6_netns_cookie(), vrf->facts.ifindex);
	srv6_run_dir_make();
	file_replace(note_path(vrf, path), note, &ignored);
	umask(mask);
}

void srv6_sids_note_vrfs(const struct srv6_devices *devices)
{
	srv6_for_each_device(device, devices)
		if (device->kind == SRV6_DEVICE_VRF &&
		    device == srv6_devices_vrf(devices, device->table) &&
		    noted_ifindex(device) != device->facts.ifindex)
			note_vrf(device);
}

bool srv6_sid_may_be_older(const struct srv6_route *sid, const struct srv6_device *vrf)
{
	return sid->paths[0].ifindex != vrf->facts.ifindex;
}

bool srv6_vrf_is_newer_than_sids(const struct srv6_device *vrf)
{
	const unsigned int noted = vrf->kind == SRV6_DEVICE_VRF ? noted_ifindex(vrf) : 0;

	return noted && noted != vrf->facts.ifindex;
}

bool srv6_route_uses_vrf(const struct srv6_route *route, const struct srv6_device *vrf)
{
	const struct srv6_seg6 *seg6 = route->nhid ? NULL : srv6_route_seg6(route);

	return seg6 && srv6_seg6_number(seg6, SRV6_VRFTABLE) == vrf->table;
}

bool srv6_sid_is_known_older(const struct srv6_route *sid, const struct srv6_device *vrf)
{
	return sid->proto == SRV6_OWNER && srv6_sid_may_be_older(sid, vrf) &&
	       srv6_vrf_is_newer_than_sids(vrf);
}
