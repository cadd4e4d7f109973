// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device directory (struct srv6_devices): the devices of a namespace, sorted by name. It starts
 * as a copy of the kernel's list. The lines of a file then add devices to it and remove devices
 * from it, so that later lines can be checked before anything is sent to the kernel.
 */
#include <errno.h>

#include "row.h"

/* Returns the index of the device with this name, or the index at which it would be inserted. */
static size_t position(const struct srv6_devices *devices, const char *name)
{
	size_t low = 0, high = devices->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (strcmp(devices->all[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct srv6_device *srv6_devices_named(const struct srv6_devices *devices, const char *name)
{
	const size_t at = position(devices, name);

	if (at == devices->count || !streq(devices->all[at].name, name))
		return NULL;
	return &devices->all[at];
}

const struct srv6_device *srv6_devices_indexed(const struct srv6_devices *devices,
					       unsigned int ifindex)
{
	srv6_for_each_device(device, devices)
		if (device->facts.ifindex == ifindex)
			return device;
	return NULL;
}

const struct srv6_device *srv6_devices_vrf(const struct srv6_devices *devices, uint32_t table)
{
	srv6_for_each_device(device, devices)
		if (device->kind == SRV6_DEVICE_VRF && device->table == table)
			return device;
	return NULL;
}

const struct srv6_device *srv6_devices_vrf_of(const struct srv6_devices *devices,
					      unsigned int ifindex)
{
	const struct srv6_device *device = srv6_devices_indexed(devices, ifindex);

	if (device && device->kind != SRV6_DEVICE_VRF)
		device = srv6_devices_indexed(devices, device->facts.master);
	return device && device->kind == SRV6_DEVICE_VRF ? device : NULL;
}

bool srv6_devices_has_member(const struct srv6_devices *devices, const struct srv6_device *vrf)
{
	srv6_for_each_device(device, devices)
		if (device->facts.master == vrf->facts.ifindex && device->kind != SRV6_DEVICE_DUMMY)
			return true;
	return false;
}

/* The loop stops at MAX_STACKED, since the lines of a file may stack devices in a cycle. */
unsigned int srv6_devices_depth(const struct srv6_devices *devices, unsigned int ifindex)
{
	const struct srv6_device *device = srv6_devices_indexed(devices, ifindex);
	unsigned int depth = 0;

	while (device && depth < MAX_STACKED) {
		if (*device->link)
			device = srv6_devices_named(devices, device->link);
		else if (device->facts.parent)
			device = srv6_devices_indexed(devices, device->facts.parent);
		else
			break;
		depth++;
	}
	return depth;
}

void srv6_devices_remove(struct srv6_devices *devices, const char *name)
{
	const size_t at = position(devices, name);

	if (!srv6_devices_named(devices, name))
		return;
	devices->count--;
	memmove(&devices->all[at], &devices->all[at + 1],
		(devices->count - at) * sizeof(*devices->all));
}

static const struct srv6_device *find_child(const struct srv6_devices *devices, unsigned int parent)
{
	srv6_for_each_device(device, devices)
		if (device->facts.parent == parent)
			return device;
	return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call removes a device, and stacks are shallow. */
void srv6_devices_remove_stack(struct srv6_devices *devices, const char *name)
{
	const struct srv6_device *device = srv6_devices_named(devices, name);
	const struct srv6_device *child;
	unsigned int ifindex;

	if (!device)
		return;
	ifindex = device->facts.ifindex;
	srv6_devices_remove(devices, name);
	for (child = find_child(devices, ifindex); child; child = find_child(devices, ifindex))
		srv6_devices_remove_stack(devices, child->name);
}

int srv6_devices_put(struct srv6_devices *devices, struct srv6_device *device,
		     struct srv6_error *err)
{
	const size_t at = position(devices, device->name);

	if (!srv6_devices_named(devices, device->name)) {
		struct srv6_device *all = reallocarray(devices->all, devices->count + 1,
						       sizeof(*all));

		if (!all)
			return srv6_no_memory(err);
		memmove(&all[at + 1], &all[at], (devices->count - at) * sizeof(*all));
		devices->all = all;
		devices->count++;
	}
	device->facts.ifindex = device->facts.ifindex ?: devices->last_ifindex + 1;
	if (device->facts.ifindex > devices->last_ifindex)
		devices->last_ifindex = device->facts.ifindex;
	devices->all[at] = *device;
	return 0;
}

int srv6_devices_copy_foreign(struct srv6_devices *copy, const struct srv6_devices *devices,
			      struct srv6_error *err)
{
	/*
	 * Copy the highest ifindex too. A device that is added to the copy then cannot get the
	 * ifindex of one of apply's own devices, which the copy omits.
	 */
	copy->last_ifindex = devices->last_ifindex;
	copy->last_loaded = devices->last_loaded;
	srv6_for_each_device(device, devices) {
		struct srv6_device foreign = *device;

		if (!srv6_device_is_ours(device) && srv6_devices_put(copy, &foreign, err))
			return -1;
	}
	return 0;
}

static int put_link(struct rtnl_link *link, void *devices, struct srv6_error *err)
{
	struct srv6_device device;

	srv6_device_read(link, &device);
	return srv6_devices_put(devices, &device, err);
}

int srv6_devices_load(struct srv6_nl *nl, struct srv6_devices *devices, struct srv6_error *err)
{
	*devices = (struct srv6_devices){};
	if (srv6_link_list(nl, NULL, put_link, devices, err))
		return -1;
	devices->last_loaded = devices->last_ifindex;
	return 0;
}

void srv6_devices_free(struct srv6_devices *devices)
{
	free(devices->all);
	*devices = (struct srv6_devices){};
}

/*
 * Asks the kernel for a name's ifindex. A device that has appeared since the directory was loaded,
 * as can happen during boot, fails with ENODEV as if it did not exist yet.
 */
static int find_loaded_ifindex(const struct srv6_devices *devices, const char *name,
			       unsigned int *ifindex, struct srv6_error *err)
{
	if (srv6_link_index(name, ifindex, err))
		return -1;
	if (*ifindex <= devices->last_loaded)
		return 0;
	srv6_bad_input(err, "device '%s' has only just appeared", name);
	err->errnum = ENODEV;
	return srv6_hint(err, "try again");
}

static const struct srv6_device *find_alias(const struct srv6_devices *devices,
					    struct srv6_error *err)
{
	const struct srv6_device *device = srv6_devices_indexed(devices, devices->alias.ifindex);

	if (!device)
		srv6_bad_input(err, "device '%s' has gone", devices->alias.name);
	return device;
}

static const struct srv6_device *find(const struct srv6_devices *devices, const char *name,
				      struct srv6_error *err)
{
	static const struct srv6_device absent = { .facts.ifindex = SRV6_ABSENT_IFINDEX };
	const struct srv6_device *device = srv6_devices_named(devices, name);
	unsigned int ifindex;

	if (devices->alias.name && streq(name, devices->alias.name))
		return find_alias(devices, err);
	if (device)
		return device;
	/* The name may be a device's alternative name (altname), which only the kernel knows. */
	if (find_loaded_ifindex(devices, name, &ifindex, err))
		return devices->is_lenient ? &absent : NULL;
	device = srv6_devices_indexed(devices, ifindex);
	if (!device)
		srv6_bad_input(
			err,
			"device '%s' would not be there: this file deletes it, or no longer has it",
			name);
	return device;
}

int srv6_device_index(const struct srv6_devices *devices, const char *name, unsigned int *ifindex,
		      struct srv6_error *err)
{
	const struct srv6_device *device;

	if (!devices)
		return srv6_link_index(name, ifindex, err);
	device = find(devices, name, err);
	if (!device)
		return -1;
	*ifindex = device->facts.ifindex;
	return 0;
}

static int read_link(struct rtnl_link *link, void *device, struct srv6_error *err)
{
	srv6_device_read(link, device);
	return 0;
}

int srv6_device_get(struct srv6_nl *nl, const struct srv6_devices *devices, const char *name,
		    enum srv6_device_kind kind, struct srv6_device *device, struct srv6_error *err)
{
	if (devices) {
		const struct srv6_device *known = find(devices, name, err);

		if (!known)
			return -1;
		*device = *known;
	} else if (srv6_link_list(nl, name, read_link, device, err)) {
		return -1;
	}
	if (device->facts.ifindex == SRV6_ABSENT_IFINDEX) {
		snprintf(device->name, sizeof(device->name), "%s", name);
		device->kind = kind;
	}
	if (kind != SRV6_DEVICE_OTHER && device->kind != kind)
		return srv6_bad_input(err, "device '%s' is not a %s", name,
				      srv6_device_kind_name(kind));
	return 0;
}
