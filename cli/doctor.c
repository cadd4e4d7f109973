// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/doctor.h>

#include "cli.h"

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static int list_features(struct cli *cli)
{
	json_t *features = srv6_words_end(&cli->words, cli->err) ?
				   NULL :
				   srv6_doctor_features(NULL, cli->err),
	       *feature;
	size_t i;

	if (!features || cli->json)
		return features ? print_json(cli, features) : -1;
	json_array_foreach(features, i, feature) {
		printf("%-20s ", text_of(feature, "name"));
		if (!text_of(feature, "reason"))
			puts("yes");
		else if (text_of(feature, "since"))
			printf("no: %s; it came with Linux %s\n", text_of(feature, "reason"),
			       text_of(feature, "since"));
		else
			printf("no: %s\n", text_of(feature, "reason"));
	}
	json_decref(features);
	return 0;
}

static void print_finding(const json_t *finding)
{
	const json_int_t others = json_integer_value(json_object_get(finding, "routes")) - 1;

	printf("%s: %s", text_of(finding, "level"), text_of(finding, "message"));
	if (others > 0)
		printf(" (and %lld more route%s)", others, others == 1 ? "" : "s");
	putchar('\n');
	if (text_of(finding, "fix"))
		printf("  fix: %s\n", text_of(finding, "fix"));
}

static int run(struct cli *cli)
{
	struct srv6_addr segment = {};
	json_t *findings, *finding;
	bool fault = false;
	const char *word;
	size_t i;

	if (cli->features)
		return list_features(cli);
	if (srv6_words_accept(&cli->words, "segment")) {
		word = srv6_words_value(&cli->words, "segment", cli->err);
		if (!word || srv6_addr_parse(word, "segment", AF_INET6, &segment, cli->err))
			return -1;
	}
	findings = srv6_words_end(&cli->words, cli->err) ?
			   NULL :
			   srv6_doctor_examine(cli->nl, segment.family ? &segment : NULL, cli->err);
	if (!findings)
		return -1;
	json_array_foreach(findings, i, finding) {
		fault |= streq(text_of(finding, "level"), "fault");
		if (!cli->json)
			print_finding(finding);
	}
	if (cli->json)
		print_json(cli, json_incref(findings));
	json_decref(findings);
	return fault ? SRV6_FOUND : 0;
}

const struct subcommand doctor_command = {
	.name = "doctor",
	.summary = "say why packets vanish",
	.help = "Usage: srv6ctl doctor [segment ADDRESS]\n"
		"       srv6ctl doctor --features\n"
		"\n"
		"Looks for set-ups that seem right and are not, gives the command that mends each,\n"
		"and exits 3 on a fault. It changes nothing, and prints nothing if all is well.\n"
		"'segment' also checks an address that other nodes send to as a segment.\n"
		"--features tries each mode and behaviour in a scratch namespace.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -n pe1 doctor",
	.uses = USES_FEATURES,
	.run = run,
};
