// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements `srv6ctl testbed up` and `down`. No setting is changed until its earlier value is in
 * the file of saved state. A saved value is never overwritten, so after several runs of `up` the
 * file still has the value from before the first run.
 */
#include <errno.h>

#include "setting.h"
#include "state.h"

/*
 * Returns true if the error means that the setting or its device does not exist, so that there is
 * nothing to save or restore.
 */
static bool is_absent(const struct srv6_error *why)
{
	return why->errnum == EOPNOTSUPP || why->errnum == ENOENT || why->errnum == ENODEV;
}

/*
 * For each wanted setting that is not saved yet, saves its present value in `state`. Then writes
 * the state file.
 */
static int save(struct srv6_nl *nl, const struct srv6_settings *wanted,
		struct srv6_testbed_state *state, struct srv6_error *err)
{
	for (size_t i = 0; i < wanted->count; i++) {
		const struct srv6_setting *setting = &wanted->all[i];
		char actual[SETTING_TEXT];
		int ret;

		if (settings_contain(&state->saved, setting->kind, setting->dev, setting->name))
			continue;
		ret = setting->kind->get(nl, setting, actual, err);
		if (ret && is_absent(err))
			continue;
		if (ret)
			return srv6_context(err, "cannot save %s %s", setting->kind_name,
					    setting->name);
		settings_add(&state->saved, setting->kind, setting->dev, setting->name, actual);
	}
	if (state->saved.out_of_memory)
		return srv6_no_memory(err);
	return testbed_state_store(state, err);
}

/*
 * Returns true if the machine or the driver does not have this setting. That is not a failure:
 * srv6_setting_check() later reports the setting as SRV6_SETTING_LACKING.
 */
static bool is_lacking(const struct srv6_setting *setting, const struct srv6_error *why)
{
	return why->errnum == ENOENT || (why->errnum == EOPNOTSUPP && setting->kind->is_optional);
}

enum round {
	ROUND_FIRST,
	ROUND_LAST, /* sets the kinds that have is_set_last, such as interrupts */
};

static int save_and_set(struct srv6_nl *nl, struct srv6_testbed_state *state, enum round round,
			srv6_setting_failure *on_failure, struct srv6_error *err)
{
	struct srv6_settings wanted;
	int ret;

	if (srv6_testbed_wanted(&state->testbed, &wanted, err))
		return -1;
	ret = save(nl, &wanted, state, err);
	for (size_t i = 0; !ret && i < wanted.count; i++) {
		const struct srv6_setting *setting = &wanted.all[i];
		const enum round its_round = setting->kind->is_set_last ? ROUND_LAST : ROUND_FIRST;
		struct srv6_error why;
		bool failed;

		if (!setting->has_value || its_round != round)
			continue;
		failed = setting_apply(nl, setting, &why);
		if (failed && !is_lacking(setting, &why))
			on_failure(setting, &why);
	}
	srv6_settings_free(&wanted);
	return ret;
}

/*
 * Returns true if `up` may replace one testbed by the other without a `down` in between. They may
 * differ in values such as the CPU, the ring size and the MTU.
 */
static bool has_same_settings(const struct srv6_testbed *a, const struct srv6_testbed *b)
{
	return streq(a->in, b->in) && streq(a->out, b->out) && a->vlan == b->vlan &&
	       a->srperf == b->srperf;
}

int srv6_testbed_up(struct srv6_nl *nl, const struct srv6_testbed *testbed,
		    srv6_setting_failure *on_failure, struct srv6_error *err)
{
	struct srv6_testbed_state state;
	const int was_up = srv6_testbed_load(&state, err);
	int ret;

	if (was_up < 0)
		return -1;
	if (was_up && !has_same_settings(testbed, &state.testbed)) {
		ret = srv6_bad_input(
			err,
			"a testbed is up on %s and %s, with other devices, another VLAN or another choice of --srperf; run 'srv6ctl testbed down' first",
			state.testbed.in, state.testbed.out);
		goto out;
	}
	state.testbed = *testbed;
	ret = save_and_set(nl, &state, ROUND_FIRST, on_failure, err);
	if (ret)
		goto out;
	ret = save_and_set(nl, &state, ROUND_LAST, on_failure, err);
	if (ret)
		goto out;
	testbed_await_links(nl, testbed);
out:
	srv6_settings_free(&state.saved);
	return ret;
}

/* Restores one setting. If that fails, appends a line about it to `failures`. */
static void restore_setting(struct srv6_nl *nl, const struct srv6_setting *setting, char *failures,
			    size_t size)
{
	const bool device_has_gone = *setting->dev && !if_nametoindex(setting->dev);
	struct srv6_error why;
	bool failed;

	if (device_has_gone)
		return;
	failed = setting_apply(nl, setting, &why);
	if (failed && !is_absent(&why))
		srv6_append(failures, size, "\n  %s %s %s: %s", setting->kind_name, setting->dev,
			    setting->name, why.text);
}

int srv6_testbed_restore(struct srv6_nl *nl, const struct srv6_settings *saved,
			 struct srv6_error *err)
{
	char failures[2048] = "";

	for (enum restore_phase phase = 0; phase < NRESTORE_PHASES; phase++) {
		for (size_t left = saved->count; left > 0; left--) {
			const struct srv6_setting *setting = &saved->all[left - 1];

			if (setting->kind->phase == phase)
				restore_setting(nl, setting, failures, sizeof(failures));
		}
	}
	if (*failures)
		return srv6_refused(
			err, 0,
			"these could not be restored, so the saved state is kept for another try:%s",
			failures);
	return testbed_state_remove(err);
}
