// SPDX-License-Identifier: GPL-2.0-only
/* Parses and formats MAC addresses. */
#include <netinet/ether.h>
#include <srv6/link.h>

#define MAC_TEXT sizeof("02:00:00:00:00:01")
#define MULTICAST_BIT 1

int srv6_mac_parse(const char *word, uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	struct ether_addr parsed;
	const bool valid = strlen(word) == MAC_TEXT - 1 && ether_aton_r(word, &parsed);

	if (!valid || (parsed.ether_addr_octet[0] & MULTICAST_BIT))
		return srv6_bad_input(
			err, "'%s' is not a unicast MAC address, such as 02:00:00:00:00:01", word);
	memcpy(mac, &parsed, ETH_ALEN);
	return 0;
}

const char *srv6_mac_format(const uint8_t mac[ETH_ALEN], char *text)
{
	snprintf(text, MAC_TEXT, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3],
		 mac[4], mac[5]);
	return text;
}
