// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of srv6bench's scenarios and the frames that it builds for them. The reference frames
 * below were written by hand from the RFCs' diagrams, and another program computed their checksums
 * and the HMAC. So they are independent of the code under test.
 */
#include "measure/kind.h"
#include "measure/suite.h"
#include "protocol/scenario_pack.h"
#include "unit.h"

#define ARRIVING "020000000102 020000000101 "
#define LEAVING "020000000201 020000000202 "

#define SENDER "00120001 00000000 00000000 00000001 "
#define DESTINATION "000b0000 00000000 00000000 00000002 "
#define TUNNEL_SOURCE "00120003 00000000 00000000 00000002 "
#define OUT_ADDRESS "00120002 00000000 00000000 00000002 "
#define F1 "00f10000 00000000 00000000 00000000 "
#define F2 "00f20000 00000000 00000000 00000000 "
#define OWN_SID "00f10000 01000000 00000000 00000000 "

/* With size=48, the UDP payload is empty in IPv6, and has 20 bytes in IPv4. */
#define UDP6 "0009 0009 0008 ffab "
#define PACKET6(hop_limit) "60000000 0008 11 " hop_limit " " SENDER DESTINATION UDP6
#define UDP4 "0009 0009 001c 0e0d 0102030405060708090a0b0c0d0e0f1011121314 "
#define PACKET4(ttl, checksum) "4500 0030 0000 0000 " ttl " 11 " checksum " c6120101 c6130002 " UDP4
#define PLAIN6 ARRIVING "86dd " PACKET6("40")
#define PLAIN4 ARRIVING "0800 " PACKET4("40", "ed94")

/*
 * OUTER() is the EtherType and an outer IPv6 header up to its hop limit. SRH() is the first 8 bytes
 * of a segment routing header.
 */
#define OUTER(length, next, hop_limit) "86dd 60000000 " length " " next " " hop_limit " "
#define SRH(next, length, left, last) next " " length " 04 " left " " last " 00 0000 "

static const struct {
	const char *name, *sent, *expected;
} references[] = {
	{ "forward6:size=48", PLAIN6, LEAVING "86dd " PACKET6("3f") },
	{ "forward6:size=48,path=local", PLAIN6, LEAVING "86dd " PACKET6("40") },
	{ "forward6:size=48,flows=3", PLAIN6,
	  LEAVING "86dd 60000000 0008 11 3f " SENDER
		  "000b0000 00000000 00000000 00000004 0009 0009 0008 ffa9" },
	{ "forward4:size=48", PLAIN4, LEAVING "0800 " PACKET4("3f", "ee94") },
	{ "encap:size=48,segs=2", PLAIN6,
	  LEAVING OUTER("0058", "2b", "3f") TUNNEL_SOURCE F1 SRH("29", "04", "01", "01")
		  F2 F1 PACKET6("40") },
	{ "encap4:size=48,tunsrc=off", PLAIN4,
	  LEAVING OUTER("0048", "2b", "3f") OUT_ADDRESS F1 SRH("04", "02", "00", "00")
		  F1 PACKET4("40", "ed94") },
	{ "encap.red:size=48", PLAIN6,
	  LEAVING OUTER("0030", "29", "3f") TUNNEL_SOURCE F1 PACKET6("40") },
	{ "encap.red:size=48,segs=2", PLAIN6,
	  LEAVING OUTER("0048", "2b", "3f") TUNNEL_SOURCE F1 SRH("29", "02", "01", "00")
		  F2 PACKET6("40") },
	{ "inline:size=48", PLAIN6,
	  LEAVING OUTER("0030", "2b", "3f") SENDER F1 SRH("11", "04", "01", "01")
		  DESTINATION F1 UDP6 },
	{ "l2encap:size=48", PLAIN6,
	  LEAVING OUTER("0056", "2b", "3f") TUNNEL_SOURCE F1 SRH("8f", "02", "00", "00")
		  F1 PLAIN6 },
	{ "l2encap.red:size=48,vlan=5", ARRIVING "8100 0005 86dd " PACKET6("40"),
	  LEAVING OUTER("003e", "8f", "3f") TUNNEL_SOURCE F1 PLAIN6 },
	{ "l2encap.red:size=48,vlan=5,reorder_hdr=off", ARRIVING "8100 0005 86dd " PACKET6("40"),
	  LEAVING OUTER("0042", "8f", "3f") TUNNEL_SOURCE F1 ARRIVING
	  "8100 0005 86dd " PACKET6("40") },
	{ "encap.hmac:size=48", PLAIN6,
	  LEAVING OUTER("0070", "2b", "3f") TUNNEL_SOURCE F1
	  "29 07 04 00 00 08 0000 " F1
	  "05 26 0000 00002232 9ba803c0b1e79f03da3ed1c2454aa017574510fc462c71ec8f46c6fb70b3da34 " PACKET6(
		  "40") },
	{ "End:size=48",
	  ARRIVING OUTER("0058", "2b", "40") SENDER OWN_SID SRH("29", "04", "01", "01")
		  F1 OWN_SID PACKET6("40"),
	  LEAVING OUTER("0058", "2b", "3f") SENDER F1 SRH("29", "04", "00", "01")
		  F1 OWN_SID PACKET6("40") },
	{ "End.next-csid:size=48",
	  ARRIVING OUTER("0030", "29", "40") SENDER
	  "00f10000 01000200 00000000 00000000 " PACKET6("40"),
	  LEAVING OUTER("0030", "29", "3f") SENDER
	  "00f10000 02000000 00000000 00000000 " PACKET6("40") },
	{ "End.DX4:size=48",
	  ARRIVING OUTER("0058", "2b", "40") SENDER OWN_SID SRH("04", "04", "00", "01")
		  OWN_SID F1 PACKET4("40", "ed94"),
	  LEAVING "0800 " PACKET4("3f", "ee94") },
	{ "End.DX2:size=48",
	  ARRIVING OUTER("0066", "2b", "40") SENDER OWN_SID SRH("8f", "04", "00", "01")
		  OWN_SID F1 LEAVING "86dd " PACKET6("40"),
	  LEAVING "86dd " PACKET6("40") },
};

static struct srv6_error err;

static const struct job *job_named(const char *name)
{
	char *const names[] = { (char *)name, NULL };
	const struct suite_options options = { .samples = 100, .seed = 1 };
	const struct suite *suite = suite_make(names, &options, &err);

	assert_non_null(suite);
	return &suite->jobs[0];
}

static void assert_frame(const char *name, const struct frame *frame, const char *hex)
{
	char actual[2 * sizeof(frame->bytes) + 1] = "", wanted[sizeof(actual)] = "";

	for (size_t i = 0; i < frame->len; i++)
		srv6_append(actual, sizeof(actual), "%02x", frame->bytes[i]);
	for (; *hex; hex++)
		if (*hex != ' ')
			srv6_append(wanted, sizeof(wanted), "%c", *hex);
	if (!streq(actual, wanted))
		fail_msg("%s has\n%s, not\n%s", name, actual, wanted);
}

static void frames_are_those_of_the_rfcs(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(references); i++) {
		const struct scenario *scenario = &job_named(references[i].name)->scenario;

		assert_frame(references[i].name, &scenario->frame, references[i].sent);
		assert_frame(references[i].name, &scenario->expected, references[i].expected);
	}
}

static void any_wrong_byte_is_found(void **state)
{
	const struct frame *expected = &job_named("l2encap:segs=3")->scenario.expected;
	struct frame out = *expected;

	assert_int_equal(frame_verify(expected, out.bytes, out.len, &err), 0);
	assert_int_equal(frame_verify(expected, out.bytes, out.len - 1, &err), -1);
	for (size_t i = 0; i < out.len; i++) {
		out.bytes[i] ^= 0x10;
		assert_int_equal(frame_verify(expected, out.bytes, out.len, &err), -1);
		out.bytes[i] ^= 0x10;
	}
	assert_contains(err.text, "byte 77 of the inner packet");
}

static void spelling_does_not_make_another_scenario(void **state)
{
	const struct spec *plain = &job_named("encap")->spec;

	assert_true(spec_equal(plain, &job_named("encap:tunsrc=on,segs=1")->spec));
	assert_false(spec_equal(plain, &job_named("encap:segs=2")->spec));
}

static void a_scenario_has_its_lines_of_configuration(void **state)
{
	const struct scenario *scenario =
		&job_named("encap:segs=2,vlan=7,reorder_hdr=off")->scenario;

	assert_string_equal(scenario->settings,
			    "tunsrc set 12:3::2\nvlan add vlan link in id 7 reorder_hdr off up\n");
	assert_string_equal(scenario->routes,
			    "route add f1::/16 via 12:2::1 dev out\n"
			    "route add b::/64 encap seg6 mode encap segs f1::,f2:: dev out\n");
}

static void the_agent_receives_a_scenario_whole(void **state)
{
	static const char *const names[] = { "End.DT4", "fib6:routes=300" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct scenario *sent = &job_named(names[i])->scenario;
		struct scenario received;
		size_t len;
		void *packed = scenario_pack(sent, &len);

		assert_int_equal(scenario_unpack(packed, len - 1, &received, &err), -1);
		assert_int_equal(scenario_unpack(packed, len, &received, &err), 0);
		assert_int_equal(received.family, sent->family);
		assert_memory_equal(&received.network, &sent->network, sizeof(sent->network));
		assert_string_equal(received.routes ?: received.table_route,
				    sent->routes ?: sent->table_route);
		assert_int_equal(received.table.count, sent->table.count);
		assert_int_equal(received.frame.len, sent->frame.len);
		assert_memory_equal(received.frame.bytes, sent->frame.bytes, sent->frame.len);
		assert_int_equal(received.draw.count, sent->draw.count);
		assert_memory_equal(received.draw.addresses, sent->draw.addresses,
				    scenario_address_bytes(sent));
		scenario_free(&received);
		free(packed);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frames_are_those_of_the_rfcs),
		cmocka_unit_test(any_wrong_byte_is_found),
		cmocka_unit_test(spelling_does_not_make_another_scenario),
		cmocka_unit_test(a_scenario_has_its_lines_of_configuration),
		cmocka_unit_test(the_agent_receives_a_scenario_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
