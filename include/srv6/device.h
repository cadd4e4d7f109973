/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The network devices that srv6ctl can create (VLANs, VRFs and dummy devices), and struct
 * srv6_devices, a list of all the devices in a namespace.
 */
#ifndef SRV6_DEVICE_H
#define SRV6_DEVICE_H

#include <srv6/link.h>
#include <srv6/words.h>

struct srv6_change;
struct srv6_object;

enum srv6_device_kind {
	SRV6_DEVICE_OTHER,
	SRV6_DEVICE_VLAN,
	SRV6_DEVICE_VRF,
	SRV6_DEVICE_DUMMY,
};

/*
 * A placeholder ifindex for a device that does not exist. See `is_lenient` in struct srv6_devices.
 */
#define SRV6_ABSENT_IFINDEX 0x7fffffffU

struct srv6_device {
	char name[IFNAMSIZ];
	enum srv6_device_kind kind;
	/*
	 * The ifindex, MTU, MAC address and so on. When a device is created, a value of 0 lets the
	 * kernel choose.
	 */
	struct srv6_link_facts facts;
	bool state_given; /* the command included `up` or `down` */
	bool mtu_given;
	char master[IFNAMSIZ]; /* the VRF that the command puts the device in, or empty */
	/* The next four members apply only to a VLAN. */
	char link[IFNAMSIZ]; /* the parent device; empty if it is in another namespace */
	uint32_t id;
	uint16_t protocol; /* ETH_P_8021Q or ETH_P_8021AD */
	bool reorder_hdr;
	/* The routing table of a VRF. */
	uint32_t table;
};

/* Returns the name of the kind for use in messages, such as "VLAN". */
const char *srv6_device_kind_name(enum srv6_device_kind kind);
/* Returns the struct srv6_object that implements this kind of device. */
const struct srv6_object *srv6_device_kind_object(enum srv6_device_kind kind);
/* Returns true if apply owns the device, which it marks with the device group SRV6_OWNER. */
bool srv6_device_is_ours(const struct srv6_device *device);
/*
 * Returns true if the device can be expected to exist after a reboot without being configured, as a
 * physical device does. A veth, netkit or DSA device counts as physical.
 */
bool srv6_device_is_cable(const struct srv6_device *device);

int srv6_device_add(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err);
/* Sets the up/down state, the group and (for a VLAN) reorder_hdr of an existing device. */
int srv6_device_set(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err);
void srv6_device_read(struct rtnl_link *link, struct srv6_device *device);

/*
 * The devices of a namespace: either as they are now, or as they will be after a list of changes.
 */
struct srv6_devices {
	struct srv6_device *all; /* sorted by name */
	size_t count;
	unsigned int last_ifindex;
	/*
	 * The highest ifindex when the list was read from the kernel. A device with a higher
	 * ifindex has appeared since then.
	 */
	unsigned int last_loaded;
	/*
	 * If alias.name is not NULL, looking that name up gives the device with alias.ifindex, even
	 * if the device has been renamed.
	 */
	struct {
		const char *name;
		unsigned int ifindex;
	} alias;
	/*
	 * If true, looking up an unknown name does not fail. It gives a placeholder device of
	 * whatever kind was asked for, with SRV6_ABSENT_IFINDEX.
	 */
	bool is_lenient;
};

#define srv6_for_each_device(device, devices)                     \
	for (const struct srv6_device *(device) = (devices)->all; \
	     (devices)->count && (device) < (devices)->all + (devices)->count; (device)++)

int srv6_devices_load(struct srv6_nl *nl, struct srv6_devices *devices, struct srv6_error *err);
void srv6_devices_free(struct srv6_devices *devices);
/* Copies the devices that apply does not own into `copy`, which must be empty. */
int srv6_devices_copy_foreign(struct srv6_devices *copy, const struct srv6_devices *devices,
			      struct srv6_error *err);
/* These three functions find a device by name, by ifindex or by VRF table, or return NULL. */
const struct srv6_device *srv6_devices_named(const struct srv6_devices *devices, const char *name);
const struct srv6_device *srv6_devices_indexed(const struct srv6_devices *devices,
					       unsigned int ifindex);
const struct srv6_device *srv6_devices_vrf(const struct srv6_devices *devices, uint32_t table);
/*
 * Returns the device itself if it is a VRF, the VRF to which it belongs, or NULL if it is in no
 * VRF.
 */
const struct srv6_device *srv6_devices_vrf_of(const struct srv6_devices *devices,
					      unsigned int ifindex);
bool srv6_devices_has_member(const struct srv6_devices *devices, const struct srv6_device *vrf);
/*
 * Returns how many levels of parent devices lie below this device: 0 for a physical device, and 1
 * for a VLAN on a physical device.
 */
unsigned int srv6_devices_depth(const struct srv6_devices *devices, unsigned int ifindex);
/*
 * These two functions look a device up by name in `devices`, or in the kernel if `devices` is NULL.
 * srv6_device_get() also fails if the device is not of the given kind, unless `kind` is
 * SRV6_DEVICE_OTHER.
 */
int srv6_device_get(struct srv6_nl *nl, const struct srv6_devices *devices, const char *name,
		    enum srv6_device_kind kind, struct srv6_device *device, struct srv6_error *err);
int srv6_device_index(const struct srv6_devices *devices, const char *name, unsigned int *ifindex,
		      struct srv6_error *err);
/*
 * Parses the number or name of a routing table. An unknown name is assumed to be a VRF: the name is
 * copied to `vrf` for a later srv6_table_resolve(), and `*table` is set to 0.
 */
int srv6_table_parse(const char *word, uint32_t *table, char vrf[IFNAMSIZ], struct srv6_error *err);
/*
 * Sets `*table` to the routing table of the named VRF, or does nothing if `vrf` is empty. If
 * `devices` is NULL, the VRF is looked up in the kernel.
 */
int srv6_table_resolve(struct srv6_nl *nl, const struct srv6_devices *devices, const char *vrf,
		       uint32_t *table, struct srv6_error *err);
/*
 * Adds the device to the list, replacing any device with the same name. If the device's ifindex is
 * 0, it is given an unused ifindex.
 */
int srv6_devices_put(struct srv6_devices *devices, struct srv6_device *device,
		     struct srv6_error *err);
void srv6_devices_remove(struct srv6_devices *devices, const char *name);
/*
 * Removes a device from the list together with the devices that are stacked on it, as the kernel
 * would.
 */
void srv6_devices_remove_stack(struct srv6_devices *devices, const char *name);

/*
 * The remaining functions are for lib/engine/, which represents each device as a change.
 *
 * srv6_devices_follow() updates the list with the effect of one line of a batch. If the line
 * creates a device, this call assigns its ifindex.
 */
int srv6_devices_follow(struct srv6_devices *devices, struct srv6_change *change,
			struct srv6_error *err);
/*
 * Adds the device that a configuration line declares to `wanted`. If `present` has a device of that
 * name, the new entry gets the same ifindex.
 */
int srv6_devices_declare(struct srv6_devices *wanted, const struct srv6_devices *present,
			 struct srv6_change *change, struct srv6_error *err);
/* Converts the device into a change, in the form in which a dump would return it. */
void srv6_device_to_change(const struct srv6_device *device, struct srv6_change *found);
/* Updates `device` with the values of a `link set`, `vlan set` or `vrf set` command. */
void srv6_device_apply(struct srv6_device *device, const struct srv6_change *change);
/*
 * Calls `visit` for the device's MTU, its VRF membership and its up/down state. Each is passed as a
 * separate change of the kind srv6_link_object.
 */
int srv6_link_visit_settings(const struct srv6_device *device, const char *master_name,
			     int (*visit)(const struct srv6_change *, void *, struct srv6_error *),
			     void *arg, struct srv6_error *err);

#endif
