// SPDX-License-Identifier: GPL-2.0-only
/* Unit tests that parse a route, encode it as a netlink message and decode it, with no kernel. */
#include <netlink/msg.h>
#include <srv6/route.h>

#include "unit.h"

static struct srv6_error err;
static struct srv6_route route, decoded;

static struct nl_msg *encode(const char *text)
{
	char line[256], *argv[32];
	struct srv6_words words = { argv };
	struct nl_msg *msg;

	snprintf(line, sizeof(line), "%s", text);
	words.left = srv6_words_split(line, argv, ARRAY_SIZE(argv), &err);
	assert_int_equal(srv6_route_parse(&words, SRV6_ADD, AF_UNSPEC, &route, &err), 0);
	msg = srv6_route_encode(&route, SRV6_ADD, &err);
	assert_non_null(msg);
	return msg;
}

static void srh_holds_segments_in_reverse(void **state)
{
	/* RFC 8754, section 2: length 4, type 4, one segment left, last entry 1. */
	static const uint8_t srh[40] = { 0, 4, 4, 1, 1, [9] = 0xf2, [25] = 0xf1 };
	struct nl_msg *msg = encode("b::/64 segs f1::,f2:: via fe80::1");

	assert_non_null(memmem(nlmsg_hdr(msg), nlmsg_hdr(msg)->nlmsg_len, srh, sizeof(srh)));
	nlmsg_free(msg);
}

static void routes_survive_netlink(void **state)
{
	static const char *const lines[] = {
		"b::/64 mode inline segs f1::,f2:: hmac 9 via fe80::1 metric 3 table 1000",
		"10.0.0.0/8 encap seg6 mode l2encap.red segs f1:: via 10.9.9.9 mtu 1300",
		"::/0 nexthop segs f1:: via fe80::1 weight 9 nexthop via fe80::2",
		"prohibit 10.0.0.0/8 proto 200",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		struct nl_msg *msg = encode(lines[i]);

		assert_int_equal(srv6_route_decode(nlmsg_hdr(msg), &decoded, &err), 0);
		assert_string_equal(decoded.undescribed, "");
		assert_true(srv6_route_matches(&route, &decoded));
		assert_true(srv6_route_fulfils(&route, &decoded));
		assert_int_equal(decoded.npaths, route.npaths);
		assert_true(srv6_seg6_equal(&route.paths[0].seg6, &decoded.paths[0].seg6));
		nlmsg_free(msg);
	}
}

static void a_cut_message_gives_all_segments_or_none(void **state)
{
	struct nl_msg *msg = encode("b::/64 segs f1::,f2:: via fe80::1");
	const struct nlmsghdr *whole = nlmsg_hdr(msg);
	unsigned int with_segments = 0;

	for (uint32_t len = NLMSG_HDRLEN; len <= whole->nlmsg_len; len++) {
		struct nlmsghdr *cut = malloc(len);

		memcpy(cut, whole, len);
		cut->nlmsg_len = len;
		if (!srv6_route_decode(cut, &decoded, &err) && decoded.paths[0].seg6.mode) {
			assert_true(srv6_seg6_equal(&route.paths[0].seg6, &decoded.paths[0].seg6));
			with_segments++;
		}
		free(cut);
	}
	assert_true(with_segments > 0);
	nlmsg_free(msg);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(srh_holds_segments_in_reverse),
		cmocka_unit_test(routes_survive_netlink),
		cmocka_unit_test(a_cut_message_gives_all_segments_or_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
