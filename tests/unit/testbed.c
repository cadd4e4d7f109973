// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of reading the state file of `srv6ctl testbed`. The stored sample of format 1 must
 * load with the values that are in the file. A damaged copy must be refused, with an error that
 * names the bad field.
 *
 * Usage: testbed DIRECTORY
 */
#include <sys/mman.h>

#include <srv6/file.h>

#include "../../lib/testbed/setting.h"
#include "unit.h"

static char sample_path[PATH_MAX];

static const struct {
	const struct srv6_setting_kind *kind;
	const char *dev, *name, *value;
} sample_settings[] = {
	{ &feature_setting, "eth0", "rx-gro", "on" },
	{ &feature_setting, "eth0", "rx-lro", "off" },
	{ &feature_setting, "eth0", "rx-checksum", "off" },
	{ &feature_setting, "eth0", "tx-generic-segmentation", "on" },
	{ &feature_setting, "eth0", "tx-tcp-segmentation", "on" },
	{ &feature_setting, "eth0", "tx-tcp6-segmentation", "on" },
	{ &feature_setting, "eth0", "tx-tcp-ecn-segmentation", "on" },
	{ &feature_setting, "eth0", "tx-tcp-mangleid-segmentation", "on" },
	{ &feature_setting, "eth0", "tx-checksum-ipv4", "off" },
	{ &feature_setting, "eth0", "tx-checksum-ipv6", "off" },
	{ &feature_setting, "eth0", "tx-checksum-ip-generic", "on" },
	{ &feature_setting, "eth0", "tx-checksum-sctp", "off" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/eth0/disable_ipv6", "0" },
	{ &link_setting, "eth0", "", "down" },
	{ &feature_setting, "eth1", "rx-gro", "on" },
	{ &feature_setting, "eth1", "rx-lro", "off" },
	{ &feature_setting, "eth1", "rx-checksum", "off" },
	{ &feature_setting, "eth1", "tx-generic-segmentation", "on" },
	{ &feature_setting, "eth1", "tx-tcp-segmentation", "on" },
	{ &feature_setting, "eth1", "tx-tcp6-segmentation", "on" },
	{ &feature_setting, "eth1", "tx-tcp-ecn-segmentation", "on" },
	{ &feature_setting, "eth1", "tx-tcp-mangleid-segmentation", "on" },
	{ &feature_setting, "eth1", "tx-checksum-ipv4", "off" },
	{ &feature_setting, "eth1", "tx-checksum-ipv6", "off" },
	{ &feature_setting, "eth1", "tx-checksum-ip-generic", "on" },
	{ &feature_setting, "eth1", "tx-checksum-sctp", "off" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/eth1/disable_ipv6", "0" },
	{ &link_setting, "eth1", "", "down" },
	{ &address_setting, "eth0", "12:1::2/64", "none" },
	{ &address_setting, "eth0", "198.18.1.2/24", "none" },
	{ &address_setting, "eth1", "12:2::2/64", "none" },
	{ &address_setting, "eth1", "198.18.2.2/24", "none" },
	{ &neighbour_setting, "eth1", "12:2::1", "none" },
	{ &neighbour_setting, "eth1", "198.18.2.1", "none" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/default/forwarding", "0" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/eth0/forwarding", "0" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/eth1/forwarding", "0" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/lo/forwarding", "0" },
	{ &file_setting, "", "/proc/sys/net/ipv6/conf/all/forwarding", "0" },
	{ &file_setting, "", "/proc/sys/net/ipv4/conf/eth0/forwarding", "0" },
	{ &tunsrc_setting, "", "", "::" },
	{ &file_setting, "", "/proc/sys/net/ipv6/seg6_flowlabel", "0" },
};

static void the_sample_opens_whole(void **unused)
{
	struct srv6_testbed_state state;
	struct srv6_error err;

	if (srv6_testbed_read(sample_path, &state, &err))
		fail_msg("%s", err.text);
	assert_string_equal(state.testbed.in, "eth0");
	assert_string_equal(state.testbed.out, "eth1");
	assert_string_equal(state.testbed.peer_mac, "02:00:00:00:11:22");
	assert_int_equal(state.testbed.cpu, 1);
	assert_int_equal(state.testbed.ring, 512);
	assert_int_equal(state.testbed.vlan, 0);
	assert_true(state.testbed.reorder_hdr);
	assert_false(state.testbed.has_mtu);
	assert_false(state.testbed.srperf);

	assert_int_equal(state.saved.count, ARRAY_SIZE(sample_settings));
	for (size_t i = 0; i < state.saved.count; i++) {
		const struct srv6_setting *setting = &state.saved.all[i];

		assert_ptr_equal(setting->kind, sample_settings[i].kind);
		assert_string_equal(setting->dev, sample_settings[i].dev);
		assert_string_equal(setting->name, sample_settings[i].name);
		assert_true(setting->has_value);
		assert_string_equal(setting->value, sample_settings[i].value);
	}
	srv6_settings_free(&state.saved);
}

/* A change to one field of the sample file. */
struct edit {
	/*
	 * The JSON object that has the field: "" for the top level, "testbed", or "saved" for the
	 * fourth saved setting.
	 */
	const char *object;
	const char *key;
	const char *json; /* the field's new value as JSON text; NULL removes the field */
};

static int read_edited(const struct edit *edit, struct srv6_testbed_state *state,
		       struct srv6_error *err)
{
	json_t *root = json_load_file(sample_path, 0, NULL);
	json_t *object = json_object_get(root, edit->object) ?: root;
	const int fd = memfd_create("state", 0);
	char path[PATH_MAX];
	int ret;

	if (json_is_array(object))
		object = json_array_get(object, 3);
	if (edit->json)
		ret = json_object_set_new(object, edit->key,
					  json_loads(edit->json, JSON_DECODE_ANY, NULL));
	else
		ret = json_object_del(object, edit->key);
	assert_int_equal(ret, 0);
	assert_int_equal(json_dumpfd(root, fd, 0), 0);
	json_decref(root);

	ret = srv6_testbed_read(srv6_path(path, "/proc/self/fd/%d", fd), state, err);
	close(fd);
	return ret;
}

static void a_damaged_field_is_named(void **unused)
{
	static const struct {
		struct edit edit;
		const char *error;
	} cases[] = {
		{ { "", "format", NULL }, "'format' is missing" },
		{ { "", "format", "2" }, "'format' must be 1" },
		{ { "", "testbed", "[]" }, "'testbed' must be an object" },
		{ { "", "saved", NULL }, "'saved' is missing" },
		{ { "", "saved", "{}" }, "'saved' must be an array" },
		{ { "", "saved", "[7]" }, "'saved[0]' must be an object" },
		{ { "testbed", "in", NULL }, "'testbed.in' is missing" },
		{ { "testbed", "out", "\"a-name-of-16-byt\"" }, "'testbed.out' must be a string" },
		{ { "testbed", "peer_mac", "null" }, "'testbed.peer_mac' must be a string" },
		{ { "testbed", "cpu", NULL }, "'testbed.cpu' is missing" },
		{ { "testbed", "cpu", "-1" }, "'testbed.cpu' must be a whole number" },
		{ { "testbed", "ring", "4294967296" }, "'testbed.ring' must be a whole number" },
		{ { "testbed", "vlan", "\"5\"" }, "'testbed.vlan' must be a whole number" },
		{ { "testbed", "reorder_hdr", "1" }, "'testbed.reorder_hdr' must be true" },
		{ { "testbed", "mtu", "1.5" }, "'testbed.mtu' must be a whole number" },
		{ { "testbed", "srperf", "\"no\"" }, "'testbed.srperf' must be true" },
		{ { "saved", "kind", NULL }, "'saved[3].kind' is missing" },
		{ { "saved", "dev", "0" }, "'saved[3].dev' must be a string" },
		{ { "saved", "name", NULL }, "'saved[3].name' is missing" },
		{ { "saved", "value", NULL }, "'saved[3].value' is missing" },
		{ { "saved", "value", "true" }, "'saved[3].value' must be a string" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct srv6_testbed_state state;
		struct srv6_error err;

		assert_int_equal(read_edited(&cases[i].edit, &state, &err), -1);
		assert_contains(err.text, cases[i].error);
		assert_int_equal(err.status, SRV6_REFUSED);
	}
}

static struct srv6_testbed read_with(const char *key, const char *json)
{
	const struct edit edit = { "testbed", key, json };
	struct srv6_testbed_state state;
	struct srv6_error err;

	assert_int_equal(read_edited(&edit, &state, &err), 0);
	srv6_settings_free(&state.saved);
	return state.testbed;
}

static void optional_fields_are_read_and_unknown_ones_ignored(void **unused)
{
	assert_true(read_with("mtu", "4000").has_mtu);
	assert_int_equal(read_with("mtu", "4000").mtu, 4000);
	assert_true(read_with("srperf", "true").srperf);
	assert_int_equal(read_with("vlan", "100").vlan, 100);
	assert_int_equal(read_with("of_a_later_version", "[]").ring, 512);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_sample_opens_whole),
		cmocka_unit_test(a_damaged_field_is_named),
		cmocka_unit_test(optional_fields_are_read_and_unknown_ones_ignored),
	};

	srv6_path(sample_path, "%s/testbed-1.json", argv[1]);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
