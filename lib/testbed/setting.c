// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of the kinds of testbed setting, lists of settings, and the operations that work on a
 * setting of any kind. Drivers often report success but use a different value, so a value is read
 * back after it is set.
 */
#include <errno.h>
#include <regex.h>
#include <stdarg.h>

#include <srv6/file.h>

#include "setting.h"

static const struct srv6_setting_kind *const kinds[] = {
	&file_setting,	    &link_setting,   &mtu_setting,  &mac_setting,     &address_setting,
	&neighbour_setting, &tunsrc_setting, &vlan_setting, &feature_setting, &pause_setting,
	&channels_setting,  &ring_setting,   &irq_setting,
};

static int unknown_set(struct srv6_nl *nl, const struct srv6_setting *setting,
		       struct srv6_error *err)
{
	char names[256] = "";

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		srv6_append_item(names, sizeof(names), kinds[i]->name);
	return srv6_bad_input(err, "unknown kind of setting '%s'; expected one of: %s",
			      setting->kind_name, names);
}

static int unknown_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		       char actual[SETTING_TEXT], struct srv6_error *err)
{
	actual[0] = '\0';
	return unknown_set(nl, setting, err);
}

/*
 * Stands in for a kind of setting that a newer srv6ctl has saved. Reading or setting it fails, but
 * the other saved settings can still be restored.
 */
static const struct srv6_setting_kind unknown_setting = {
	.name = "unknown",
	.get = unknown_get,
	.set = unknown_set,
	.phase = RESTORE_PLAIN,
};

const struct srv6_setting_kind *setting_kind_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (streq(kinds[i]->name, name))
			return kinds[i];
	return &unknown_setting;
}

void setting_format(char text[SETTING_TEXT], const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(text, SETTING_TEXT, format, args);
	va_end(args);
}

void settings_append(struct srv6_settings *settings, const struct srv6_setting *setting)
{
	struct srv6_setting *all = reallocarray(settings->all, settings->count + 1, sizeof(*all));

	if (!all) {
		settings->out_of_memory = true;
		return;
	}
	all[settings->count] = *setting;
	settings->all = all;
	settings->count++;
}

void settings_add(struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		  const char *dev, const char *name, const char *value)
{
	struct srv6_setting setting = { .kind = kind, .has_value = value != NULL };

	snprintf(setting.kind_name, sizeof(setting.kind_name), "%s", kind->name);
	snprintf(setting.dev, sizeof(setting.dev), "%s", dev);
	setting_format(setting.name, "%s", name);
	setting_format(setting.value, "%s", value ?: "");
	settings_append(settings, &setting);
}

bool setting_is_well_formed(const struct srv6_setting *setting)
{
	char pattern[SETTING_TEXT * 2];
	regex_t form;
	bool matches;

	snprintf(pattern, sizeof(pattern), "^(%s)$", setting->kind->form ?: ".*");
	if (regcomp(&form, pattern, REG_EXTENDED | REG_NOSUB))
		return false;
	matches = regexec(&form, setting->value, 0, NULL, 0) == 0;
	regfree(&form);
	return matches;
}

bool settings_contain(const struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		      const char *dev, const char *name)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct srv6_setting *setting = &settings->all[i];

		if (setting->kind == kind && streq(setting->dev, dev) && streq(setting->name, name))
			return true;
	}
	return false;
}

void srv6_settings_free(struct srv6_settings *settings)
{
	free(settings->all);
	*settings = (struct srv6_settings){};
}

const char *srv6_setting_label(const struct srv6_setting *setting, char text[PATH_MAX])
{
	if (setting->kind->name_is_label)
		return setting->name;
	text[0] = '\0';
	if (*setting->dev)
		srv6_append(text, PATH_MAX, "%s ", setting->dev);
	srv6_append(text, PATH_MAX, "%s", setting->kind_name);
	if (*setting->name)
		srv6_append(text, PATH_MAX, " %s", setting->name);
	return text;
}

static bool is_fulfilled(const struct srv6_setting *setting, const char *actual)
{
	if (setting->kind->fulfils)
		return setting->kind->fulfils(actual, setting->value);
	return streq(actual, setting->value);
}

/*
 * Returns true if the value that the driver reports may be out of date: the value follows the link
 * (see `follows_link`), and the link is down.
 */
static bool may_be_stale(struct srv6_nl *nl, const struct srv6_setting *setting)
{
	struct srv6_link_facts facts;
	struct srv6_error ignored;

	if (!setting->kind->follows_link)
		return false;
	if (srv6_link_describe(nl, setting->dev, &facts, &ignored))
		return false;
	return !facts.up || !facts.carrier;
}

int setting_apply(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	const struct srv6_setting_kind *kind = setting->kind;
	char actual[SETTING_TEXT];

	if (kind->get(nl, setting, actual, err))
		return -1;
	if (streq(actual, setting->value) && !may_be_stale(nl, setting))
		return 0;
	if (kind->set(nl, setting, err))
		return -1;
	if (kind->follows_link)
		return 0;
	if (kind->get(nl, setting, actual, err))
		return -1;
	if (!is_fulfilled(setting, actual))
		return srv6_refused(err, 0, "it became %s", actual);
	return 0;
}

static enum srv6_setting_state state_of_unread(const struct srv6_error *why)
{
	if (why->errnum == EOPNOTSUPP || why->errnum == ENOENT)
		return SRV6_SETTING_LACKING;
	if (why->errnum == EPERM)
		return SRV6_SETTING_UNKNOWN;
	return SRV6_SETTING_DIFFERS;
}

enum srv6_setting_state srv6_setting_check(struct srv6_nl *nl, const struct srv6_setting *setting,
					   char actual[SETTING_TEXT])
{
	struct srv6_error why;

	if (setting->kind->get(nl, setting, actual, &why)) {
		setting_format(actual, "unknown");
		return state_of_unread(&why);
	}
	if (is_fulfilled(setting, actual))
		return SRV6_SETTING_OK;
	if (may_be_stale(nl, setting))
		return SRV6_SETTING_PENDING;
	return SRV6_SETTING_DIFFERS;
}
