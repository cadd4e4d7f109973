// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads and changes driver settings with the SIOCETHTOOL ioctl, which every kernel supports. The
 * kernel gives a list of feature names, and keeps the features' states in blocks of 32 bits. To
 * access a feature, we therefore first find its position in the list of names.
 */
#include <errno.h>
#include <net/if.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <srv6/ethtool.h>

#define MAX_FEATURES 256
#define BLOCKS (MAX_FEATURES / 32)

int srv6_ethtool(const char *dev, void *command, struct srv6_error *err)
{
	const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct ifreq request = { .ifr_data = command };
	int ret = 0;

	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", dev);
	if (fd < 0 || ioctl(fd, SIOCETHTOOL, &request) < 0)
		ret = srv6_refused(err, errno, "the driver %s",
				   errno == EOPNOTSUPP ? "lacks this setting" : "refuses");
	if (fd >= 0)
		close(fd);
	return ret;
}

struct feature {
	unsigned int block, blocks;
	uint32_t bit;
	struct ethtool_get_features_block state;
};

static int find_feature(const char *dev, const char *name, struct feature *feature,
			struct srv6_error *err)
{
	uint32_t name_room[(sizeof(struct ethtool_gstrings) +
			    (size_t)MAX_FEATURES * ETH_GSTRING_LEN) /
			   4] = { ETHTOOL_GSTRINGS, ETH_SS_FEATURES };
	uint32_t state_room[2 + 4 * BLOCKS] = { ETHTOOL_GFEATURES, BLOCKS };
	const struct ethtool_gstrings *names = (void *)name_room;
	const struct ethtool_gfeatures *states = (void *)state_room;

	/*
	 * Read the features' states before their names. The reply gives the number of features,
	 * which shows whether the names will fit our buffer.
	 */
	if (srv6_ethtool(dev, state_room, err))
		return -1;
	if (states->size > BLOCKS)
		return srv6_refused(err, 0, "the kernel has more than %d features", MAX_FEATURES);
	if (srv6_ethtool(dev, name_room, err))
		return -1;

	for (size_t i = 0; i < names->len; i++) {
		if (strncmp((const char *)names->data + i * ETH_GSTRING_LEN, name,
			    ETH_GSTRING_LEN) != 0)
			continue;
		feature->block = i / 32;
		feature->blocks = states->size;
		feature->bit = 1U << (i % 32);
		feature->state = states->features[feature->block];
		return 0;
	}
	return srv6_refused(err, EOPNOTSUPP, "the kernel has no such feature");
}

int srv6_feature_get(const char *dev, const char *name, bool *on, struct srv6_error *err)
{
	struct feature feature;

	if (find_feature(dev, name, &feature, err))
		return -1;
	if (feature.state.available & feature.bit)
		*on = feature.state.requested & feature.bit;
	else
		*on = feature.state.active & feature.bit;
	return 0;
}

int srv6_feature_set(const char *dev, const char *name, bool on, struct srv6_error *err)
{
	uint32_t room[2 + 2 * BLOCKS] = { ETHTOOL_SFEATURES };
	struct ethtool_sfeatures *change = (void *)room;
	struct feature feature;

	if (find_feature(dev, name, &feature, err))
		return -1;
	if (!(feature.state.available & feature.bit))
		return srv6_refused(err, 0, "the driver does not allow this feature to be changed");
	change->size = feature.blocks;
	change->features[feature.block] =
		(struct ethtool_set_features_block){ feature.bit, on ? feature.bit : 0 };
	return srv6_ethtool(dev, change, err);
}

bool srv6_pci_directory(const char *dev, char *path, size_t size)
{
	struct ethtool_drvinfo info = { ETHTOOL_GDRVINFO };
	struct srv6_error ignored;

	if (srv6_ethtool(dev, &info, &ignored) || !info.bus_info[0])
		return false;
	snprintf(path, size, "/sys/bus/pci/devices/%.32s", info.bus_info);
	return !access(path, F_OK);
}
