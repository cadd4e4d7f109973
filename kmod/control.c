// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses a control line, using the probe's table of keys. Each value is checked here in isolation;
 * the probe itself checks which values can be combined. An error message quotes only the start of a
 * bad word, so that the rest of the message fits into the result.
 *
 * tests/fuzz/control.c compiles this file in user space, so it should use few kernel functions.
 */
#include <linux/inet.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "control.h"

/*
 * The buffer size for a list of valid names. It leaves room in the error message for the quoted bad
 * word.
 */
#define NAMES_TEXT 256

static __printf(2, 3) void append_name(char names[NAMES_TEXT], const char *format, ...)
{
	const size_t used = strlen(names);
	va_list args;

	va_start(args, format);
	vsnprintf(names + used, NAMES_TEXT - used, format, args);
	va_end(args);
}

/* Appends a name to a list of the form "a, b or c". */
static void append_alternative(char names[NAMES_TEXT], const char *name, bool is_last)
{
	if (names[0])
		append_name(names, "%s", is_last ? " or " : ", ");
	append_name(names, "%s", name);
}

int param_parse_number(struct run *run, const struct param_key *key, const char *word, void *value)
{
	u32 *number = value;
	const int err = kstrtou32(word, 10, number);

	if (err || *number < key->min || *number > key->max)
		return run_fail(run, -EINVAL, "%s must be a number from %u to %u, not '%.40s'",
				key->name, key->min, key->max, word);
	return 0;
}

int param_parse_switch(struct run *run, const struct param_key *key, const char *word, void *value)
{
	bool *on = value;

	if (strcmp(word, key->on) != 0 && strcmp(word, key->off) != 0)
		return run_fail(run, -EINVAL, "%s must be %s or %s, not '%.40s'", key->name,
				key->on, key->off, word);
	*on = strcmp(word, key->on) == 0;
	return 0;
}

int param_parse_choice(struct run *run, const struct param_key *key, const char *word, void *value)
{
	char names[NAMES_TEXT] = "";
	unsigned int *choice = value;

	for (unsigned int i = 0; key->choices[i]; i++) {
		if (strcmp(word, key->choices[i]) == 0) {
			*choice = i;
			return 0;
		}
		append_alternative(names, key->choices[i], !key->choices[i + 1]);
	}
	return run_fail(run, -EINVAL, "%s must be %s, not '%.40s'", key->name, names, word);
}

/*
 * Parses an IPv4 or IPv6 address. Returns its family, or AF_UNSPEC if the word is not an address.
 */
static int read_address(const char *word, struct address *address)
{
	if (in4_pton(word, -1, address->bytes, '\0', NULL))
		return AF_INET;
	if (in6_pton(word, -1, address->bytes, '\0', NULL))
		return AF_INET6;
	return AF_UNSPEC;
}

static const char *family_name(int family)
{
	if (family == AF_UNSPEC)
		return "IP";
	return family == AF_INET ? "IPv4" : "IPv6";
}

int param_parse_address(struct run *run, const struct param_key *key, const char *word, void *value)
{
	const int wanted = run->probe->family;
	struct address *address = value;

	address->family = read_address(word, address);
	if (address->family == AF_UNSPEC || (wanted != AF_UNSPEC && address->family != wanted))
		return run_fail(run, -EINVAL, "%s must be an %s address, not '%.60s'", key->name,
				family_name(wanted), word);
	return 0;
}

int param_parse_device(struct run *run, const struct param_key *key, const char *word, void *value)
{
	const ssize_t len = strscpy(value, word, IFNAMSIZ);

	if (len <= 0)
		return run_fail(run, -EINVAL, "%s must name a device, not '%.40s'", key->name,
				word);
	return 0;
}

int param_parse_cpus(struct run *run, const struct param_key *key, const char *word, void *value)
{
	struct cpu_list *list = value;
	const char *rest = word;

	do {
		const size_t len = strcspn(rest, ",");
		char digits[8] = "";
		u32 cpu;

		memcpy(digits, rest, len < sizeof(digits) ? len : 0);
		if (list->count == SRV6BENCH_MAX_CPUS - 1 || kstrtou32(digits, 10, &cpu) ||
		    cpu > PARAM_MAX_CPU)
			return run_fail(run, -EINVAL,
					"%s must be up to %u CPUs with commas between, not '%.40s'",
					key->name, SRV6BENCH_MAX_CPUS - 1, word);
		list->cpus[list->count++] = cpu;
		rest += len;
	} while (*rest++);
	return 0;
}

/* Returns the index of the named key in the probe's table of keys, or a negative errno. */
static int find_key(struct run *run, const char *name)
{
	const struct probe *probe = run->probe;
	char names[NAMES_TEXT] = "";

	for (int i = 0; probe->keys[i]; i++) {
		if (strcmp(name, probe->keys[i]->name) == 0)
			return i;
		append_name(names, " %s=", probe->keys[i]->name);
	}
	return run_fail(run, -EINVAL, "unknown parameter '%.40s'; %s takes:%s", name, probe->name,
			names);
}

/*
 * Parses one key=value word. `given` has a bit set for each key that the line has already used, so
 * that a repeated key is refused.
 */
static int parse_pair(struct run *run, char *pair, u64 *given)
{
	char *value = pair;
	const char *name = strsep(&value, "=");
	const int place = find_key(run, name);
	const struct param_key *key;

	if (place < 0)
		return place;
	if (*given & BIT_ULL(place))
		return run_fail(run, -EINVAL, "%s is given twice", name);
	*given |= BIT_ULL(place);
	key = run->probe->keys[place];
	return key->parse(run, key, value ?: "", (char *)run->params + key->offset);
}

static int choose_probe(struct run *run, const struct probe *const *probes, const char *name)
{
	char names[NAMES_TEXT] = "";

	for (size_t i = 0; probes[i]; i++) {
		if (strcmp(name, probes[i]->name) == 0) {
			run->probe = probes[i];
			return 0;
		}
		append_alternative(names, probes[i]->name, !probes[i + 1]);
	}
	return run_fail(run, -EINVAL, "unknown probe '%.40s'; expected %s", name, names);
}

static char *next_word(char **line)
{
	char *word;

	do {
		word = strsep(line, " \t\r\n");
	} while (word && !*word);
	return word;
}

int control_parse(struct run *run, const struct probe *const *probes, char *line)
{
	const char *name = next_word(&line);
	u64 given = 0;
	int err;

	err = choose_probe(run, probes, name ?: "");
	if (err)
		return err;
	run->params = kmemdup(run->probe->defaults, run->probe->params_size, GFP_KERNEL);
	if (!run->params)
		return run_no_memory(run);
	for (char *pair = next_word(&line); pair; pair = next_word(&line)) {
		err = parse_pair(run, pair, &given);
		if (err)
			return err;
	}
	return 0;
}
