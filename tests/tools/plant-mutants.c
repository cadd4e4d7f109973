// SPDX-License-Identifier: GPL-2.0-only
/*
 * A tool for mutation testing. It copies a C file of the kernel, and adds a numbered fault to each
 * `if` condition and each plain statement, such as an assignment or a call. When the variable
 * seg6_mutant equals a fault's number, that statement is skipped or that condition is false. Line
 * numbers do not change. The tool does not parse C, but relies on the kernel's coding style.
 *
 * Usage: plant-mutants FIRST_NUMBER NAME LIST <ORIGINAL >MUTATED
 * For each fault, a line is appended to the file LIST, with these fields separated by tabs: the
 * fault's number, NAME, the line number, the function and the source text.
 */
#include <ctype.h>
#include <regex.h>

#include "base/io.h"
#include "base/pool.h"

/*
 * Matches the start of a line that is not a plain statement, such as control flow or a declaration.
 */
#define NOT_PLAIN                                                                                 \
	"^((return|goto|break|continue|fallthrough|case|default|else|do|switch|for|while)\\b"     \
	"|for_each|BUILD_BUG|SKB_DR\\b|lockdep_assert|[[:alnum:]_]+:|[[:alnum:]_]+ [*[:alpha:]_]" \
	"|[^[:alpha:]_*+-])"

struct planter {
	const char *name;
	FILE *list;
	unsigned long number, line;
	char function[128];
	regex_t not_plain;
};

static const char *copy_until(struct planter *planter, const char *from, const char *end)
{
	for (; from < end; from++) {
		planter->line += *from == '\n';
		putchar(*from);
	}
	return end;
}

static void add_to_list(struct planter *planter, const char *text, const char *end)
{
	fprintf(planter->list, "%lu\t%s\t%lu\t%s\t", planter->number, planter->name, planter->line,
		planter->function);
	for (; text < end; text++)
		if (!isspace(*text) || !isspace(text[-1]))
			fputc(isspace(*text) ? ' ' : *text, planter->list);
	fputc('\n', planter->list);
}

/* Returns a pointer just past the first `stop` or '{' that is outside parentheses and strings. */
static const char *find_end(const char *at, char stop)
{
	bool is_quoted = false;

	for (int depth = 0; *at; at++) {
		is_quoted ^= *at == '"';
		if (is_quoted)
			continue;
		depth += (*at == '(') - (*at == ')');
		if (!depth && (*at == stop || *at == '{'))
			return at + 1;
	}
	return at;
}

static const char *plant_in_condition(struct planter *planter, const char *at)
{
	const char *open = strchr(at, '('), *end = find_end(open, ')');

	add_to_list(planter, at, end);
	fputs("if (", stdout);
	copy_until(planter, open, end);
	printf(" && seg6_mutant != %lu)", planter->number++);
	return end;
}

/*
 * Wraps the statement in `if (...) {} else`. In that form, an `else` after the statement still
 * belongs to its original `if`.
 */
static const char *plant_in_statement(struct planter *planter, const char *at)
{
	const char *end = find_end(at, ';');

	add_to_list(planter, at, end);
	printf("if (seg6_mutant == %lu) {} else ", planter->number++);
	return copy_until(planter, at, end);
}

/* Processes one line of a function's body, or several if a statement continues beyond the line. */
static const char *plant_in_line(struct planter *planter, const char *at)
{
	const char *word;

	at = copy_until(planter, at, at + strspn(at, " \t}"));
	if (starts_with(at, "else if ("))
		at = copy_until(planter, at, at + strlen("else "));
	word = pool_printf("%.*s", (int)strcspn(at, "\n"), at);
	if (starts_with(at, "if ("))
		return plant_in_condition(planter, at);
	if (starts_with(at, "/*"))
		return copy_until(planter, at, strstr(at, "*/"));
	if (*word && regexec(&planter->not_plain, word, 0, NULL, 0))
		return plant_in_statement(planter, at);
	/* A declaration, a return or a loop's header may continue over several lines. */
	if (strpbrk(word, "(=") && *word != '#')
		return copy_until(planter, at,
				  find_end(strpbrk(at, "(="), starts_with(at, "for") ? ')' : ';'));
	return at;
}

static void note_function(struct planter *planter, const char *line)
{
	const char *end = line + strcspn(line, "(\n"), *start = end;

	while (start > line && (isalnum(start[-1]) || start[-1] == '_'))
		start--;
	if (*end == '(' && isalpha(*line))
		snprintf(planter->function, sizeof(planter->function), "%.*s", (int)(end - start),
			 start);
}

int main(int argc, char **argv)
{
	struct planter planter = { .line = 1 };
	bool is_in_body = false;
	size_t len;
	char *source = argc == 4 ? read_all(STDIN_FILENO, &len) : NULL;

	if (!source || !(planter.list = fopen(argv[3], "a")) ||
	    regcomp(&planter.not_plain, NOT_PLAIN, REG_EXTENDED | REG_NOSUB)) {
		fputs("usage: plant-mutants FIRST_NUMBER NAME LIST <ORIGINAL >MUTATED\n", stderr);
		free(source);
		return 1;
	}
	pool_adopt(source, free);
	planter.number = strtoul(argv[1], NULL, 10);
	planter.name = argv[2];
	fputs("extern unsigned int seg6_mutant; ", stdout);
	for (const char *at = source; *at;) {
		is_in_body &= *at != '}';
		if (is_in_body)
			at = plant_in_line(&planter, at);
		else
			note_function(&planter, at);
		is_in_body |= starts_with(at, "{\n");
		at = copy_until(&planter, at, at + strcspn(at, "\n") + !!strchr(at, '\n'));
	}
	regfree(&planter.not_plain);
	pool_release();
	return fclose(planter.list) || fflush(stdout);
}
