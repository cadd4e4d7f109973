// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl doctor: prints the findings of lib/doctor/, or the kernel's features, as text or JSON. */
#include <srv6/doctor.h>

#include "cli.h"

static const char *const level_names[] = {
	[SRV6_FINDING_NOTE] = "note",
	[SRV6_FINDING_FAULT] = "fault",
};

static void print_feature(const struct srv6_support *feature)
{
	printf("%-20s ", feature->name);
	if (feature->supported)
		puts("yes");
	else if (feature->since)
		printf("no: %s; it came with Linux %s\n", feature->reason, feature->since);
	else
		printf("no: %s\n", feature->reason);
}

static json_t *features_to_json(const struct srv6_support *features, size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++) {
		const struct srv6_support *feature = &features[i];
		const char *reason = feature->supported ? NULL : feature->reason;
		json_t *entry = json_pack("{ss sb ss* ss*}", "name", feature->name, "supported",
					  feature->supported, "since", feature->since, "reason",
					  reason);

		if (json_array_append_new(list, entry)) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

/* The options of the doctor are among its words. */
static int refuse_rest(struct cli *cli)
{
	const char *word = srv6_words_peek(&cli->words);

	if (word && starts_with(word, "--"))
		return srv6_bad_input(cli->err, "unknown option '%s'; see srv6ctl doctor --help",
				      word);
	return srv6_words_end(&cli->words, cli->err);
}

static int list_features(struct cli *cli)
{
	struct srv6_support *features;
	size_t count;
	int ret = 0;

	if (refuse_rest(cli))
		return -1;
	if (srv6_doctor_features(&features, &count, cli->err))
		return -1;
	if (cli->json) {
		ret = print_json(cli, features_to_json(features, count));
	} else {
		for (size_t i = 0; i < count; i++)
			print_feature(&features[i]);
	}
	free(features);
	return ret;
}

/* A device's name need not be UTF-8. Its bytes are then spelled \xNN, just as in the JSON. */
static void print_escaped(const char *text)
{
	json_t *escaped = srv6_json_text(text);

	fputs(json_string_value(escaped) ?: text, stdout);
	json_decref(escaped);
}

static void print_finding(const struct srv6_finding *finding)
{
	printf("%s: ", level_names[finding->level]);
	print_escaped(finding->message);
	if (finding->routes == 2)
		printf(" (and 1 more route)");
	else if (finding->routes > 2)
		printf(" (and %zu more routes)", finding->routes - 1);
	printf(" [%s]\n", finding->check);
	if (finding->fix) {
		printf("  fix: ");
		print_escaped(finding->fix);
		putchar('\n');
	}
}

static json_t *findings_to_json(const struct srv6_finding *findings)
{
	json_t *list = json_array();

	for (const struct srv6_finding *finding = findings; finding; finding = finding->next) {
		json_t *fix = finding->fix ? srv6_json_text(finding->fix) : json_null();
		json_t *entry = json_pack("{ss ss so so sI}", "check", finding->check, "level",
					  level_names[finding->level], "message",
					  srv6_json_text(finding->message), "fix", fix, "routes",
					  (json_int_t)finding->routes);

		if (json_array_append_new(list, entry)) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

static int print_findings(const struct cli *cli, const struct srv6_finding *findings)
{
	if (cli->json)
		return print_json(cli, findings_to_json(findings));
	for (const struct srv6_finding *finding = findings; finding; finding = finding->next)
		print_finding(finding);
	return 0;
}

struct request {
	struct srv6_addr segment; /* with no family if none is given */
	uint64_t ignored; /* a bit for each of srv6_check_names */
};

static int parse_ignored(struct cli *cli, struct request *request)
{
	const char *name = srv6_words_value(&cli->words, "--ignore", cli->err);
	int row;

	if (!name)
		return -1;
	row = srv6_choose_row(name, "finding", srv6_check_names, srv6_nchecks,
			      sizeof(*srv6_check_names), cli->err);
	if (row < 0)
		return -1;
	request->ignored |= 1ULL << row;
	return 0;
}

static int parse_segment(struct cli *cli, struct request *request)
{
	const char *word = srv6_words_value(&cli->words, "segment", cli->err);

	if (!word)
		return -1;
	return srv6_addr_parse(word, "segment", AF_INET6, &request->segment, cli->err);
}

static int parse_request(struct cli *cli, struct request *request)
{
	int ret = 0;

	while (!ret && cli->words.left) {
		if (srv6_words_accept(&cli->words, "--ignore"))
			ret = parse_ignored(cli, request);
		else if (!request->segment.family && srv6_words_accept(&cli->words, "segment"))
			ret = parse_segment(cli, request);
		else
			ret = refuse_rest(cli);
	}
	return ret;
}

static bool is_ignored(const struct request *request, const struct srv6_finding *finding)
{
	for (size_t i = 0; i < srv6_nchecks; i++)
		if (streq(finding->check, srv6_check_names[i]))
			return request->ignored & (1ULL << i);
	return false;
}

static void drop_ignored(const struct request *request, struct srv6_finding **link)
{
	while (*link) {
		struct srv6_finding *finding = *link;

		if (!is_ignored(request, finding)) {
			link = &finding->next;
			continue;
		}
		*link = finding->next;
		finding->next = NULL;
		srv6_findings_free(finding);
	}
}

static bool has_fix(const struct srv6_finding *findings)
{
	while (findings && !findings->fix)
		findings = findings->next;
	return findings;
}

static int examine(struct cli *cli)
{
	struct request request = {};
	struct srv6_finding *findings;
	int ret;

	if (parse_request(cli, &request))
		return -1;
	if (srv6_doctor_examine(cli->nl, request.segment.family ? &request.segment : NULL,
				&findings, cli->err))
		return -1;
	drop_ignored(&request, &findings);
	ret = print_findings(cli, findings);
	if (!ret && cli->netns && !cli->json && has_fix(findings))
		print_note(
			"these fixes are for that namespace; run them in the shell of 'ip netns exec %s bash'",
			cli->netns);
	/* Faults come first. */
	if (!ret && findings && findings->level == SRV6_FINDING_FAULT)
		ret = SRV6_FOUND;
	srv6_findings_free(findings);
	return ret;
}

static int run(struct cli *cli)
{
	if (cli->features)
		return list_features(cli);
	return examine(cli);
}

const struct subcommand doctor_command = {
	.name = "doctor",
	.summary = "say why packets vanish",
	.help = "Usage: srv6ctl doctor [segment ADDRESS] [--ignore NAME]...\n"
		"       srv6ctl doctor --features\n"
		"\n"
		"Looks for set-ups that seem right and are not, gives the command that fixes each,\n"
		"and exits 3 on a fault. It changes nothing, and prints nothing if all is well.\n"
		"'segment' also checks an address that other nodes send to as a segment.\n"
		"Each finding ends with its name, and --ignore leaves out those of a name.\n"
		"--features tries each mode and behaviour in a scratch namespace.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -n pe1 doctor",
	.uses = USES_FEATURES,
	.run = run,
};
