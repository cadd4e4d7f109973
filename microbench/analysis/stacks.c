// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/words.h>

#include "analysis/stacks.h"
#include "base/io.h"
#include "result/fields.h"

#define MAX_DEPTH 256
#define MAX_STACK 32768

static int add(json_t *object, const char *key, json_int_t count)
{
	return json_object_set_new(object, key, json_integer(field_integer(object, key) + count));
}

json_t *stacks_fold(char *script)
{
	json_t *stacks = json_object();
	const char *frames[MAX_DEPTH];
	size_t depth = 0;

	while (script) {
		char *line = strsep(&script, "\n"), stack[MAX_STACK];
		const char *function = strtok_r(line, " \t", &line) ? strtok_r(line, " \t", &line) :
								      NULL;

		if (function && depth < MAX_DEPTH)
			frames[depth++] = function;
		if ((function && script) || !depth)
			continue;
		for (*stack = '\0'; depth; depth--)
			srv6_append(stack, sizeof(stack), "%s%s", frames[depth - 1],
				    depth > 1 ? ";" : "");
		add(stacks, stack, 1);
	}
	return stacks;
}

static int read_stack(char *line, json_t *stacks, struct srv6_error *err)
{
	char *end = line + strlen(line), *blank;
	uint32_t count;

	while (end > line && strchr(" \t\r\n", end[-1]))
		*--end = '\0';
	if (!*line)
		return 0;
	blank = strrchr(line, ' ');
	if (!blank || strchr(line, '\r') || end - line >= MAX_STACK ||
	    srv6_parse_u32(blank + 1, "count", 0, UINT32_MAX, &count, err))
		return srv6_bad_input(err, "expected folded stacks, such as 'outer;inner 12'");
	*blank = '\0';
	return add(stacks, line, count) ? srv6_bad_input(err, "it is not UTF-8") : 0;
}

json_t *stacks_load(const char *path, struct srv6_error *err)
{
	char *text = srv6_load_document(path, err), *rest = text;
	json_t *stacks = json_object();
	int ret = text ? 0 : -1;

	for (size_t number = 1; !ret && rest; number++)
		if (read_stack(strsep(&rest, "\n"), stacks, err))
			ret = srv6_context(err, "line %zu", number);
	free(text);
	if (!ret && stacks_total(stacks))
		return stacks;
	if (!ret)
		srv6_bad_input(err, "it holds no sample");
	srv6_context(err, "%s", path);
	json_decref(stacks);
	return NULL;
}

int stacks_save(const json_t *stacks, const char *path, struct srv6_error *err)
{
	char *text = NULL;
	const char *stack;
	json_t *count;
	size_t len;
	FILE *file = open_memstream(&text, &len);
	int ret;

	if (!file)
		return srv6_no_memory(err);
	json_object_foreach((json_t *)stacks, stack, count)
		fprintf(file, "%s %lld\n", stack, json_integer_value(count));
	ret = fclose(file) ? srv6_no_memory(err) : file_replace(path, text, err);
	free(text);
	return ret;
}

json_int_t stacks_total(const json_t *stacks)
{
	json_int_t total = 0;
	const char *stack;
	json_t *count;

	json_object_foreach((json_t *)stacks, stack, count)
		total += json_integer_value(count);
	return total;
}

json_t *stacks_shares(const json_t *stacks)
{
	const double total = (double)stacks_total(stacks);
	json_t *shares = json_object(), *count;
	const char *stack;

	json_object_foreach((json_t *)stacks, stack, count) {
		char copy[MAX_STACK], *rest = copy;
		json_t *seen = json_object();

		snprintf(copy, sizeof(copy), "%s", stack);
		while (rest) {
			const char *function = strsep(&rest, ";");

			/* The stack passes through some functions twice, before and after a tunnel. */
			if (!json_object_get(seen, function))
				json_object_set_new(shares, function,
						    json_real(field_number(shares, function) +
							      100 * json_number_value(count) /
								      total));
			json_object_set_new(seen, function, json_true());
		}
		json_decref(seen);
	}
	return shares;
}
