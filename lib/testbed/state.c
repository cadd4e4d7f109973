// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads and writes the JSON file in which `srv6ctl testbed up` saves the machine's earlier
 * settings; docs/formats.md describes it. The file is in /run, because a reboot resets the settings
 * and must therefore remove the file too.
 *
 * The values read here are written to a live machine, so nothing is guessed: one field that is
 * missing, malformed or of the wrong type fails the whole file. Only `mtu` and `srperf` may be
 * absent, since early files of format 1 lack them.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include <srv6/file.h>
#include <srv6/netns.h>

#include "setting.h"
#include "state.h"

#define STATE_FORMAT 1

static void state_path(char path[PATH_MAX])
{
	srv6_path(path, SRV6_RUN_DIR "/testbed-%llu.json", (unsigned long long)srv6_netns_inode());
}

int srv6_testbed_lock(struct srv6_error *err)
{
	int fd;

	if (geteuid())
		return srv6_refused(err, 0, "this needs root privilege; --dry-run does not");
	srv6_run_dir_make();
	/*
	 * The descriptor is deliberately left open, so that the lock is held until the process
	 * exits.
	 */
	fd = open(SRV6_RUN_DIR "/lock", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return srv6_refused(err, errno, "cannot lock " SRV6_RUN_DIR);
	if (flock(fd, LOCK_EX))
		return srv6_refused(err, errno, "cannot lock " SRV6_RUN_DIR);
	return 0;
}

/*
 * The state of reading one JSON object. After a field fails, the later fields are skipped, and
 * `err` names the field that failed.
 */
struct reader {
	const json_t *object;
	const char *prefix; /* the object's path in the file, such as "testbed.", for errors */
	struct srv6_error *err;
	bool failed;
};

/*
 * Returns true if the field is valid and no earlier field has failed. For an invalid field it sets
 * the error, in which `expected` describes a valid value.
 */
static bool require(struct reader *reader, const char *key, bool is_valid, const char *expected)
{
	if (reader->failed)
		return false;
	if (is_valid)
		return true;
	if (json_object_get(reader->object, key))
		srv6_refused(reader->err, 0, "'%s%s' must be %s", reader->prefix, key, expected);
	else
		srv6_refused(reader->err, 0, "'%s%s' is missing", reader->prefix, key);
	reader->failed = true;
	return false;
}

static void read_number(struct reader *reader, const char *key, uint32_t *number)
{
	const json_t *field = json_object_get(reader->object, key);
	const json_int_t value = json_integer_value(field);
	const bool is_valid = json_is_integer(field) && value >= 0 && value <= UINT32_MAX;

	if (require(reader, key, is_valid, "a whole number from 0 to 4294967295"))
		*number = value;
}

static void read_switch(struct reader *reader, const char *key, bool *on)
{
	const json_t *field = json_object_get(reader->object, key);

	if (require(reader, key, json_is_boolean(field), "true or false"))
		*on = json_is_true(field);
}

static void read_text(struct reader *reader, const char *key, char *text, size_t size)
{
	const json_t *field = json_object_get(reader->object, key);
	char expected[64], name[PATH_MAX];

	snprintf(name, sizeof(name), "%s", json_string_value(field) ?: "");
	srv6_json_name_decode(name);
	snprintf(expected, sizeof(expected), "a string of up to %zu bytes", size - 1);
	if (require(reader, key, json_is_string(field) && strlen(name) < size, expected))
		memcpy(text, name, strlen(name) + 1);
}

static int read_testbed(const json_t *object, struct srv6_testbed *testbed, struct srv6_error *err)
{
	struct reader reader = { object, "testbed.", err };

	read_text(&reader, "in", testbed->in, sizeof(testbed->in));
	read_text(&reader, "out", testbed->out, sizeof(testbed->out));
	read_text(&reader, "peer_mac", testbed->peer_mac, sizeof(testbed->peer_mac));
	read_number(&reader, "cpu", &testbed->cpu);
	read_number(&reader, "ring", &testbed->ring);
	read_number(&reader, "vlan", &testbed->vlan);
	read_switch(&reader, "reorder_hdr", &testbed->reorder_hdr);
	if (json_object_get(object, "mtu"))
		read_number(&reader, "mtu", &testbed->mtu);
	/* An `mtu` of 0 means the same as none: the MTU is left unchanged. */
	testbed->has_mtu = testbed->mtu > 0;
	if (json_object_get(object, "srperf"))
		read_switch(&reader, "srperf", &testbed->srperf);
	return reader.failed ? -1 : 0;
}

static int read_setting(const json_t *object, size_t index, struct srv6_setting *setting,
			struct srv6_error *err)
{
	char prefix[32];
	struct reader reader = { object, prefix, err };

	if (!json_is_object(object))
		return srv6_refused(err, 0, "'saved[%zu]' must be an object", index);
	snprintf(prefix, sizeof(prefix), "saved[%zu].", index);
	*setting = (struct srv6_setting){ .has_value = true };
	read_text(&reader, "kind", setting->kind_name, sizeof(setting->kind_name));
	read_text(&reader, "dev", setting->dev, sizeof(setting->dev));
	read_text(&reader, "name", setting->name, sizeof(setting->name));
	read_text(&reader, "value", setting->value, sizeof(setting->value));
	setting->kind = setting_kind_named(setting->kind_name);
	require(&reader, "value", setting_is_well_formed(setting),
		"a value that its kind can have");
	return reader.failed ? -1 : 0;
}

static int read_state(const json_t *root, struct srv6_testbed_state *state, struct srv6_error *err)
{
	const json_t *format = json_object_get(root, "format");
	const json_t *testbed = json_object_get(root, "testbed");
	const json_t *saved = json_object_get(root, "saved");
	struct reader reader = { root, "", err };

	require(&reader, "format", json_integer_value(format) == STATE_FORMAT,
		TEXT_OF(STATE_FORMAT));
	require(&reader, "testbed", json_is_object(testbed), "an object");
	require(&reader, "saved", json_is_array(saved), "an array");
	if (reader.failed)
		return -1;
	if (read_testbed(testbed, &state->testbed, err))
		return -1;
	for (size_t i = 0; i < json_array_size(saved); i++) {
		struct srv6_setting setting;

		if (read_setting(json_array_get(saved, i), i, &setting, err))
			return -1;
		settings_append(&state->saved, &setting);
	}
	return 0;
}

int srv6_testbed_read(const char *path, struct srv6_testbed_state *state, struct srv6_error *err)
{
	json_error_t why;
	json_t *root = json_load_file(path, 0, &why);
	int ret;

	*state = (struct srv6_testbed_state){};
	if (root)
		ret = read_state(root, state, err);
	else
		ret = srv6_refused(err, 0, "%s", why.text);
	json_decref(root);

	if (ret)
		srv6_context(err, "%s is damaged, or from a newer srv6ctl", path);
	else if (state->saved.out_of_memory)
		ret = srv6_no_memory(err);
	if (ret)
		srv6_settings_free(&state->saved);
	return ret;
}

int srv6_testbed_load(struct srv6_testbed_state *state, struct srv6_error *err)
{
	char path[PATH_MAX];

	*state = (struct srv6_testbed_state){};
	state_path(path);
	if (access(path, F_OK) && errno == ENOENT)
		return 0;
	if (srv6_testbed_read(path, state, err))
		return -1;
	return 1;
}

json_t *srv6_setting_to_json(const struct srv6_setting *setting)
{
	return json_pack("{ss so so so}", "kind", setting->kind_name, "dev",
			 srv6_json_name(setting->dev), "name", srv6_json_name(setting->name),
			 "value", srv6_json_name(setting->value));
}

static json_t *settings_to_json(const struct srv6_settings *settings)
{
	json_t *list = json_array();

	for (size_t i = 0; i < settings->count; i++) {
		json_t *setting = srv6_setting_to_json(&settings->all[i]);

		if (json_array_append_new(list, setting)) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

static json_t *testbed_to_json(const struct srv6_testbed *testbed)
{
	json_t *mtu = testbed->has_mtu ? json_integer(testbed->mtu) : NULL;

	return json_pack("{so so ss si si si sb so* sb}", "in", srv6_json_name(testbed->in), "out",
			 srv6_json_name(testbed->out), "peer_mac", testbed->peer_mac, "cpu",
			 testbed->cpu, "ring", testbed->ring, "vlan", testbed->vlan, "reorder_hdr",
			 testbed->reorder_hdr, "mtu", mtu, "srperf", testbed->srperf);
}

int testbed_state_store(const struct srv6_testbed_state *state, struct srv6_error *err)
{
	json_t *root = json_pack("{si so so}", "format", STATE_FORMAT, "testbed",
				 testbed_to_json(&state->testbed), "saved",
				 settings_to_json(&state->saved));
	char path[PATH_MAX], temporary[PATH_MAX];
	int ret = -1;

	state_path(path);
	srv6_path(temporary, "%s.new", path);
	if (root)
		ret = json_dump_file(root, temporary, JSON_INDENT(1));
	if (!ret)
		ret = rename(temporary, path);
	if (ret)
		srv6_refused(err, errno, "cannot write %s", path);
	json_decref(root);
	return ret;
}

int testbed_state_remove(struct srv6_error *err)
{
	char path[PATH_MAX];

	state_path(path);
	if (unlink(path))
		return srv6_refused(err, errno, "cannot remove %s", path);
	return 0;
}
