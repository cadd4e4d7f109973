// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6ctl doctor: prints the findings of lib/doctor/, or the kernel's SRv6 features, as text or
 * JSON.
 */
#include <srv6/doctor.h>

#include "cli.h"

#define MAX_LIVE_SECONDS 3600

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

/*
 * Fails if any argument is left. The doctor parses its own options, so a leftover that starts with
 * -- is reported as an unknown option.
 */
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

/*
 * Prints text that may contain a device name that is not valid UTF-8. Invalid text is escaped with
 * \xNN, as it is in the JSON output.
 */
static void print_escaped(const char *text)
{
	json_t *escaped = srv6_json_text(text);

	fputs(json_string_value(escaped) ?: text, stdout);
	json_decref(escaped);
}

static void print_drops(const struct srv6_drops *drops)
{
	char src[SRV6_ADDR_TEXT], dst[SRV6_ADDR_TEXT];

	printf("  dropped: %s%ju packet%s", drops->is_estimate ? "about " : "",
	       (uintmax_t)drops->packets, drops->packets == 1 ? "" : "s");
	if (*drops->reason)
		printf(", reason %s", drops->reason);
	if (*drops->function)
		printf(", in %s()", drops->function);
	if (*drops->dev) {
		printf(", on ");
		print_escaped(drops->dev);
	}
	putchar('\n');
	if (!drops->dst.family)
		return;
	printf("  sample: %s > %s", srv6_addr_format(&drops->src, src),
	       srv6_addr_format(&drops->dst, dst));
	if (drops->inner_dst.family)
		printf(", carrying %s > %s", srv6_addr_format(&drops->inner_src, src),
		       srv6_addr_format(&drops->inner_dst, dst));
	printf(", %u bytes%s\n", drops->size,
	       drops->has_other_destinations ? "; some had other destinations" : "");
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
	if (finding->drops)
		print_drops(finding->drops);
	if (finding->advice)
		printf("  advice: %s\n", finding->advice);
	if (finding->fix) {
		printf("  fix: ");
		print_escaped(finding->fix);
		putchar('\n');
	}
}

static json_t *drops_to_json(const struct srv6_drops *drops)
{
	json_t *sample;

	if (!drops)
		return NULL;
	sample = !drops->dst.family ?
			 NULL :
			 json_pack("{so so so* so* si}", "src", address_json(&drops->src), "dst",
				   address_json(&drops->dst), "inner_src",
				   address_json(&drops->inner_src), "inner_dst",
				   address_json(&drops->inner_dst), "size", (int)drops->size);
	return json_pack("{sI sb ss* ss* so* so*}", "packets", (json_int_t)drops->packets,
			 "estimate", drops->is_estimate, "reason",
			 *drops->reason ? drops->reason : NULL, "function",
			 *drops->function ? drops->function : NULL, "dev",
			 *drops->dev ? srv6_json_text(drops->dev) : NULL, "sample", sample);
}

static json_t *findings_to_json(const struct srv6_finding *findings)
{
	json_t *list = json_array();

	for (const struct srv6_finding *finding = findings; finding; finding = finding->next) {
		json_t *fix = finding->fix ? srv6_json_text(finding->fix) : json_null();
		json_t *entry = json_pack("{ss ss so so sI ss* so*}", "check", finding->check,
					  "level", level_names[finding->level], "message",
					  srv6_json_text(finding->message), "fix", fix, "routes",
					  (json_int_t)finding->routes, "advice", finding->advice,
					  "drops", drops_to_json(finding->drops));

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
	struct srv6_examination examination;
	/* The checks named by --ignore, with a bit for each srv6_check_names[] index. */
	uint64_t ignored;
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
	return srv6_addr_parse(word, "segment", AF_INET6, &request->examination.segment, cli->err);
}

static int parse_live(struct cli *cli, struct request *request)
{
	const char *word = srv6_words_value(&cli->words, "--live", cli->err);

	if (!word)
		return -1;
	return srv6_parse_u32(word, "--live SECONDS", 1, MAX_LIVE_SECONDS,
			      &request->examination.live_seconds, cli->err);
}

static int parse_request(struct cli *cli, struct request *request)
{
	int ret = 0;

	while (!ret && cli->words.left) {
		if (srv6_words_accept(&cli->words, "--ignore"))
			ret = parse_ignored(cli, request);
		else if (!request->examination.live_seconds &&
			 srv6_words_accept(&cli->words, "--live"))
			ret = parse_live(cli, request);
		else if (!request->examination.segment.family &&
			 srv6_words_accept(&cli->words, "segment"))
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

/*
 * Prints a summary when no fault was found. It is called only if stdout is a terminal, so that
 * scripts get no output.
 */
static void say_what_was_examined(const struct srv6_examination *examination)
{
	printf("No fault found in %zu route%s with segments, %zu SID%s, and the settings of %zu device%s.\n",
	       examination->headends, examination->headends == 1 ? "" : "s", examination->sids,
	       examination->sids == 1 ? "" : "s", examination->devices,
	       examination->devices == 1 ? "" : "s");
	if (examination->live_seconds)
		printf("Nor did this node lose SRv6 traffic in %.0f seconds. If packets were lost meanwhile,\n"
		       "run 'srv6ctl trace ADDRESS' on the headend to find the node.\n",
		       examination->watched_seconds);
	else
		printf("That covers this node's configuration only. If packets are lost, run\n"
		       "'srv6ctl trace ADDRESS' on the headend, and 'srv6ctl doctor --live 10' on the node that it names.\n");
}

static int conclude(struct cli *cli, const struct srv6_examination *examination)
{
	const struct srv6_finding *findings = examination->findings;
	/* Faults are listed before notes, so it is enough to check the first finding. */
	const bool has_fault = findings && findings->level == SRV6_FINDING_FAULT;

	if (cli->netns && !cli->json && has_fix(findings))
		print_note(
			"these fixes are for that namespace; run them in the shell of 'ip netns exec %s bash'",
			cli->netns);
	if (*examination->why_blind) {
		srv6_refused(cli->err, 0,
			     "only the counters were watched, and not the kernel's drops: %s",
			     examination->why_blind);
		if (!has_fault)
			return -1;
		print_error(cli->err);
	}
	if (!has_fault && !cli->json && isatty(STDOUT_FILENO))
		say_what_was_examined(examination);
	return has_fault ? SRV6_FOUND : SRV6_DONE;
}

static int examine(struct cli *cli)
{
	struct request request = {};
	struct srv6_examination *examination = &request.examination;
	int ret;

	if (parse_request(cli, &request))
		return -1;
	if (examination->live_seconds)
		examination->stop = catch_stop_signals();
	if (examination->live_seconds && !cli->json && isatty(STDERR_FILENO))
		print_note("watching for %u s; Ctrl-C ends the watch early",
			   examination->live_seconds);
	if (srv6_doctor_examine(cli->nl, examination, cli->err))
		return -1;
	drop_ignored(&request, &examination->findings);
	ret = print_findings(cli, examination->findings) ?: conclude(cli, examination);
	srv6_findings_free(examination->findings);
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
	.help = "Usage: srv6ctl doctor [--live SECONDS] [segment ADDRESS] [--ignore NAME]...\n"
		"       srv6ctl doctor --features\n"
		"\n"
		"Looks for configurations that lose packets, and gives the command that fixes each.\n"
		"It exits 3 on a fault, which means that packets are lost. It changes nothing.\n"
		"--live first watches the traffic, and explains the packets that the kernel drops.\n"
		"'segment' also checks an address that other nodes use as a segment.\n"
		"Each finding ends with its name in brackets; --ignore NAME hides findings of that name.\n"
		"--features tests which modes and behaviours the kernel has, in a temporary namespace.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -n pe1 doctor --live 10",
	.uses = USES_FEATURES,
	.run = run,
};
