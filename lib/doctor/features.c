// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out which SRv6 features the running kernel supports, by trying each of them. The version
 * number would not do, since it shows neither backports nor the kernel's configuration. Each test
 * is one srv6ctl command line, which runs in a temporary network namespace. The calling thread
 * enters that namespace, and must be moved back afterwards.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <srv6/command.h>
#include <srv6/netns.h>
#include <srv6/transaction.h>

#include "context.h"

#define TABLE "9"
#define ROUTE "local fd00::/64"
#define LINE_TEXT 256

/*
 * The tests of the features that are not modes or behaviours. The VRF that the last row creates is
 * also used to test the behaviours that take `vrftable`.
 */
static const struct {
	const char *name, *since, *line;
} objects[] = {
	{ "tunsrc", NULL, "tunsrc set fd00::1" },
	{ "hmac", NULL, "hmac set 1 sha256" },
	{ "nexthop objects", "5.3", "nexthop add id 1 dev lo" },
	{ "vrf", NULL, "vrf add vrf table " TABLE },
};

struct survey {
	struct srv6_nl *nl;
	const char *only; /* the one feature to try, or NULL for all */
	struct srv6_support *results; /* has room for every feature that will be tried */
	size_t count;
};

static int parse_line(char *line, const struct srv6_scope *scope, struct srv6_change *change,
		      struct srv6_error *err)
{
	char *argv[32];
	const int count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	struct srv6_words words = { argv, count };
	int object;

	if (count < 0)
		return -1;
	object = srv6_object_parse(&words, err);
	if (object < 0)
		return -1;
	return srv6_change_parse(&words, object, scope, change, err);
}

static int carry_out(struct srv6_nl *nl, const char *text, struct srv6_error *err)
{
	char secret[] = "x";
	const struct srv6_scope scope = { nl, .secrets = fmemopen(secret, strlen(secret), "r") };
	struct srv6_change change;
	char line[LINE_TEXT];
	int ret;

	snprintf(line, sizeof(line), "%s", text);
	ret = parse_line(line, &scope, &change, err);
	if (!ret)
		ret = srv6_change_make(nl, &change, err);
	if (scope.secrets)
		fclose(scope.secrets);
	return ret;
}

static void try_line(struct survey *survey, const char *name, const char *since, const char *line)
{
	struct srv6_support *support;
	struct srv6_error why;

	if (survey->only && !streq(survey->only, name))
		return;
	support = &survey->results[survey->count];
	survey->count++;
	*support = (struct srv6_support){ .name = name, .since = since };
	support->supported = carry_out(survey->nl, line, &why) == 0;
	if (!support->supported) {
		/*
		 * Cut the error at a semicolon, since what follows is a hint for a user who typed
		 * the command.
		 */
		const int len = (int)strcspn(why.text, ";");

		snprintf(support->reason, sizeof(support->reason), "%.*s", len, why.text);
	}
	carry_out(survey->nl, "route del " ROUTE, &why);
}

/*
 * Writes a `route add` command for the mode, with its required parameters and those in the bit mask
 * `extra`. `flavor` is the value of the `flavors` parameter, if that is among them.
 */
static void write_route(char line[LINE_TEXT], const struct srv6_mode *mode, unsigned int extra,
			const char *flavor)
{
	const char *const samples[] = {
		[SRV6_VALUE_SEGMENTS] = "fd01::1", [SRV6_VALUE_KEY] = "1",
		[SRV6_VALUE_TABLE] = TABLE,	   [SRV6_VALUE_IPV4] = "192.0.2.1",
		[SRV6_VALUE_IPV6] = "fd01::1",	   [SRV6_VALUE_DEVICE] = "lo",
		[SRV6_VALUE_COUNTERS] = "",	   [SRV6_VALUE_FLAVORS] = flavor,
	};

	snprintf(line, LINE_TEXT, "route add " ROUTE " dev lo encap %s %s",
		 mode->local ? "seg6local action" : "seg6 mode", mode->name);
	for (int param = 0; param < SRV6_NPARAMS; param++)
		if ((mode->needs | extra) & SRV6_BIT(param))
			srv6_append(line, LINE_TEXT, " %s %s", srv6_params[param].name,
				    samples[srv6_params[param].kind]);
}

static void try_mode(struct survey *survey, const struct srv6_mode *mode)
{
	/* If the mode needs one of several parameters, choose the one with the lowest bit. */
	const unsigned int first_choice = mode->one_of & -mode->one_of;
	char line[LINE_TEXT];

	/* Skip End.BPF, since we have no BPF program to give it. */
	if (mode->needs & SRV6_BIT(SRV6_PROGRAM))
		return;
	write_route(line, mode, first_choice, "");
	try_line(survey, mode->name, mode->since, line);
}

static bool has_feature(const struct srv6_mode *mode, const struct srv6_feature *feature)
{
	if (feature->mode)
		return streq(mode->name, feature->mode);
	return mode->takes & SRV6_BIT(feature->param);
}

/* Tests an optional parameter or flavor, using the first mode or behaviour that accepts it. */
static void try_parameter(struct survey *survey, const struct srv6_feature *feature)
{
	const struct srv6_mode *mode = srv6_modes;
	char line[LINE_TEXT];

	if (feature->is_supplement && !survey->only &&
	    !survey->results[survey->count - 1].supported)
		return;
	while (!has_feature(mode, feature))
		mode++;
	write_route(line, mode, SRV6_BIT(feature->param), srv6_flavor_names[feature->flavor]);
	try_line(survey, feature->name, feature->since, line);
}

static void try_all(struct survey *survey)
{
	struct srv6_error ignored;

	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		try_line(survey, objects[i].name, objects[i].since, objects[i].line);
	/* If this fails, the behaviours that need strict mode fail too, and report the reason. */
	srv6_sysctl_set("net/vrf/strict_mode", "1", &ignored);
	for (size_t i = 0; i < srv6_nmodes; i++)
		try_mode(survey, &srv6_modes[i]);
	for (size_t i = 0; i < srv6_nfeatures; i++)
		try_parameter(survey, &srv6_features[i]);
}

/* Opens a new netlink socket, since a socket stays in the namespace in which it was opened. */
static int survey_this_netns(struct survey *survey, struct srv6_error *err)
{
	int ret;

	survey->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!survey->nl)
		return -1;
	ret = srv6_command_send(survey->nl, SRV6_WORDS("link", "set", "dev", "lo", "up"), err);
	if (!ret)
		try_all(survey);
	srv6_nl_close(survey->nl);
	return ret;
}

static int survey_scratch_netns(struct survey *survey, struct srv6_error *err)
{
	const int home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	int scratch, ret = -1;

	if (home < 0)
		return srv6_refused(err, errno, "this kernel has no network namespaces");
	scratch = srv6_netns_create(err);
	if (scratch < 0) {
		if (err->errnum == EPERM)
			srv6_hint(err, "this needs root privilege (CAP_SYS_ADMIN)");
		goto close_home;
	}
	ret = survey_this_netns(survey, err);
	if (setns(home, CLONE_NEWNET))
		ret = srv6_refused(err, errno, "cannot leave the scratch namespace");
	close(scratch);
close_home:
	close(home);
	return ret;
}

int doctor_try_feature(const char *name, struct srv6_support *support, struct srv6_error *err)
{
	struct survey survey = { .only = name, .results = support };

	if (survey_scratch_netns(&survey, err))
		return -1;
	if (!survey.count)
		return srv6_refused(err, 0, "there is no feature '%s'", name);
	return 0;
}

int srv6_doctor_features(struct srv6_support **features, size_t *count, struct srv6_error *err)
{
	const size_t room = ARRAY_SIZE(objects) + srv6_nmodes + srv6_nfeatures;
	struct survey survey = { .results = calloc(room, sizeof(*survey.results)) };

	if (!survey.results)
		return srv6_no_memory(err);
	if (survey_scratch_netns(&survey, err)) {
		free(survey.results);
		return -1;
	}
	*features = survey.results;
	*count = survey.count;
	return 0;
}
