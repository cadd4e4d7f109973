// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the report of `testbed up`, `testbed status` and the testbed's dry runs, which compares
 * each wanted setting with the machine's current value. The text omits the settings that match
 * exactly, and the JSON lists all settings.
 */
#include "testbed.h"

/* A wanted setting, and the value that was read from the machine. */
struct reading {
	const struct srv6_setting *setting;
	enum srv6_setting_state state;
	char actual[SETTING_TEXT];
};

struct survey {
	struct reading *readings;
	size_t count;
};

static int take_survey(const struct cli *cli, const struct srv6_settings *settings,
		       struct survey *survey)
{
	survey->count = 0;
	survey->readings = calloc(settings->count ?: 1, sizeof(*survey->readings));
	if (!survey->readings)
		return srv6_no_memory(cli->err);
	for (size_t i = 0; i < settings->count; i++) {
		struct reading *reading = &survey->readings[survey->count];

		if (!settings->all[i].has_value)
			continue;
		reading->setting = &settings->all[i];
		reading->state = srv6_setting_check(cli->nl, reading->setting, reading->actual);
		survey->count++;
	}
	return 0;
}

static int count_in_state(const struct survey *survey, enum srv6_setting_state state)
{
	int count = 0;

	for (size_t i = 0; i < survey->count; i++)
		if (survey->readings[i].state == state)
			count++;
	return count;
}

static void print_reading(const struct cli *cli, const struct reading *reading)
{
	const char *wanted = reading->setting->value;
	const char *actual = reading->actual;
	char text[PATH_MAX];
	const char *label = srv6_setting_label(reading->setting, text);

	if (reading->state == SRV6_SETTING_OK && streq(actual, wanted))
		return;
	if (reading->state == SRV6_SETTING_OK)
		printf("%s is %s, which is how the driver takes %s\n", label, actual, wanted);
	else if (reading->state == SRV6_SETTING_LACKING)
		printf("cannot set %s: this machine or driver lacks it\n", label);
	else if (cli->dry_run)
		printf("would change %s from %s to %s\n", label, actual, wanted);
	else if (reading->state == SRV6_SETTING_PENDING)
		printf("%s cannot be checked until the link is up\n", label);
	else
		printf("%s is %s, not %s\n", label, actual, wanted);
}

static void print_text(const struct cli *cli, const struct survey *survey,
		       const struct srv6_hazards *hazards)
{
	for (size_t i = 0; i < survey->count; i++)
		print_reading(cli, &survey->readings[i]);
	for (size_t i = 0; i < hazards->count; i++)
		printf("warning: %s\n", hazards->texts[i]);
	printf("%d of %zu settings are as wanted\n", count_in_state(survey, SRV6_SETTING_OK),
	       survey->count);
}

static json_t *reading_to_json(const struct reading *reading)
{
	static const char *const states[] = {
		[SRV6_SETTING_OK] = "ok",	    [SRV6_SETTING_DIFFERS] = "differs",
		[SRV6_SETTING_LACKING] = "lacking", [SRV6_SETTING_UNKNOWN] = "unknown",
		[SRV6_SETTING_PENDING] = "pending",
	};
	json_t *object = srv6_setting_to_json(reading->setting);

	json_object_set_new(object, "actual", srv6_json_text(reading->actual));
	json_object_set_new(object, "state", json_string(states[reading->state]));
	return object;
}

static json_t *report_to_json(const struct survey *survey, const struct srv6_hazards *hazards)
{
	json_t *settings = json_array();
	json_t *sentences = json_array();

	for (size_t i = 0; i < survey->count; i++)
		json_array_append_new(settings, reading_to_json(&survey->readings[i]));
	for (size_t i = 0; i < hazards->count; i++)
		json_array_append_new(sentences, srv6_json_text(hazards->texts[i]));
	return json_pack("{so so}", "settings", settings, "hazards", sentences);
}

int testbed_report(const struct cli *cli, const struct srv6_settings *settings,
		   const struct srv6_hazards *hazards)
{
	struct survey survey;
	int ret = 0;

	if (take_survey(cli, settings, &survey))
		return -1;
	if (cli->json)
		ret = print_json(cli, report_to_json(&survey, hazards));
	else
		print_text(cli, &survey, hazards);
	if (!ret)
		ret = count_in_state(&survey, SRV6_SETTING_DIFFERS);
	free(survey.readings);
	return ret;
}
