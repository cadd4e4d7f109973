// SPDX-License-Identifier: GPL-2.0-only
/* The earlier state, kept in /run: a reboot undoes the settings, and so must forget it. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <srv6/file.h>

#include "setting.h"

#define STATE_DIR "/run/srv6ctl"
#define STATE_FORMAT 1

static const char *state_path(char path[PATH_MAX])
{
	struct stat netns = {};

	stat("/proc/thread-self/ns/net", &netns);
	return srv6_path(path, STATE_DIR "/testbed-%llu.json", (unsigned long long)netns.st_ino);
}

/* Held until the process ends. */
int srv6_testbed_lock(struct srv6_error *err)
{
	int fd;

	if (geteuid())
		return srv6_refused(err, 0, "this needs root privilege; --dry-run does not");
	mkdir(STATE_DIR, 0755);
	fd = open(STATE_DIR "/lock", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	return fd < 0 || flock(fd, LOCK_EX) ? srv6_refused(err, errno, "cannot lock " STATE_DIR) :
					      0;
}

int srv6_testbed_load(struct srv6_testbed *testbed, json_t **saved, struct srv6_error *err)
{
	const char *in, *out, *mac;
	int format, reorder_hdr, srperf = false;
	char path[PATH_MAX];
	json_error_t why;
	json_t *state;

	if (access(state_path(path), F_OK) && errno == ENOENT)
		return 0;
	*testbed = (struct srv6_testbed){};
	state = json_load_file(path, 0, &why);
	if (!state ||
	    json_unpack_ex(state, &why, 0, "{si s{ss ss ss si si si sb s?i s?b} so}", "format",
			   &format, "testbed", "in", &in, "out", &out, "peer_mac", &mac, "cpu",
			   &testbed->cpu, "ring", &testbed->ring, "vlan", &testbed->vlan,
			   "reorder_hdr", &reorder_hdr, "mtu", &testbed->mtu, "srperf", &srperf,
			   "saved", saved) ||
	    format != STATE_FORMAT) {
		json_decref(state);
		return srv6_refused(err, 0, "%s is damaged, or from a newer srv6ctl: %s", path,
				    why.text);
	}
	snprintf(testbed->in, sizeof(testbed->in), "%s", in);
	snprintf(testbed->out, sizeof(testbed->out), "%s", out);
	snprintf(testbed->peer_mac, sizeof(testbed->peer_mac), "%s", mac);
	testbed->reorder_hdr = reorder_hdr;
	testbed->srperf = srperf;
	json_incref(*saved);
	json_decref(state);
	return 1;
}

static bool holds(const json_t *list, const json_t *setting)
{
	const json_t *other;
	size_t i;

	json_array_foreach(list, i, other)
		if (streq(srv6_setting_text(other, "kind"), srv6_setting_text(setting, "kind")) &&
		    streq(srv6_setting_text(other, "dev"), srv6_setting_text(setting, "dev")) &&
		    streq(srv6_setting_text(other, "name"), srv6_setting_text(setting, "name")))
			return true;
	return false;
}

static bool is_absent(const struct srv6_error *err)
{
	return err->errnum == EOPNOTSUPP || err->errnum == ENOENT || err->errnum == ENODEV;
}

int srv6_testbed_save(struct srv6_nl *nl, const struct srv6_testbed *testbed, const json_t *plan,
		      json_t *saved, struct srv6_error *err)
{
	char path[PATH_MAX], temporary[PATH_MAX], value[SETTING_TEXT];
	json_t *setting, *state;
	size_t i;
	int ret = 0;

	json_array_foreach(plan, i, setting) {
		if (holds(saved, setting))
			continue;
		if (srv6_setting_get(nl, setting, value, err)) {
			if (is_absent(err))
				continue;
			return srv6_context(err, "cannot save %s %s",
					    srv6_setting_text(setting, "kind"),
					    srv6_setting_text(setting, "name"));
		}
		setting = json_copy(setting);
		if (json_object_set_new(setting, "value", srv6_json_text(value)) ||
		    json_array_append_new(saved, setting))
			return srv6_no_memory(err);
	}

	state = json_pack("{si s{ss ss ss si si si sb si sb} sO}", "format", STATE_FORMAT,
			  "testbed", "in", testbed->in, "out", testbed->out, "peer_mac",
			  testbed->peer_mac, "cpu", testbed->cpu, "ring", testbed->ring, "vlan",
			  testbed->vlan, "reorder_hdr", testbed->reorder_hdr, "mtu", testbed->mtu,
			  "srperf", testbed->srperf, "saved", saved);
	srv6_path(temporary, "%s.new", state_path(path));
	if (!state || json_dump_file(state, temporary, JSON_INDENT(1)) || rename(temporary, path))
		ret = srv6_refused(err, errno, "cannot write %s", path);
	json_decref(state);
	return ret;
}

int srv6_testbed_restore(struct srv6_nl *nl, const json_t *saved, struct srv6_error *err)
{
	char path[PATH_MAX], failures[2048] = "";

	for (enum restore_phase phase = 0; phase < NRESTORE_PHASES; phase++) {
		for (size_t i = json_array_size(saved); i--;) {
			const json_t *setting = json_array_get(saved, i);
			const char *dev = srv6_setting_text(setting, "dev");

			if (setting_phase(setting) == phase && (!*dev || if_nametoindex(dev)) &&
			    srv6_setting_set(nl, setting, err) && !is_absent(err))
				srv6_append(failures, sizeof(failures), "\n  %s %s %s: %s",
					    srv6_setting_text(setting, "kind"), dev,
					    srv6_setting_text(setting, "name"), err->text);
		}
	}
	if (*failures)
		return srv6_refused(
			err, 0,
			"these could not be restored, so the saved state is kept for another try:%s",
			failures);
	return unlink(state_path(path)) ? srv6_refused(err, errno, "cannot remove %s", path) : 0;
}
