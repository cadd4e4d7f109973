// SPDX-License-Identifier: GPL-2.0-only
/*
 * Searches a guest's console for the kernel's reports. scripts/lab/init.sh prints the line
 * END_OF_BOOT, which separates the boot's messages from later ones.
 */
#include <ctype.h>
#include <regex.h>

#include "base/progress.h"
#include "lab/console.h"
#include "lab/debug_info.h"

#define END_OF_BOOT "srv6bench: the boot has ended\n"
/* Regular expressions for the first line of a kernel report. The time stamp is optional. */
#define WARNING_LINE "^(\\[[^]]*\\] )?(WARNING|BUG|UBSAN):"
#define REPORT_LINE WARNING_LINE "|^(\\[[^]]*\\] )?unregister_netdevice: waiting"
#define TROUBLE_LINE \
	REPORT_LINE "|^.*(\\[ cut here \\]|BUG:|Oops|rcu: INFO|Modules linked in|Kernel panic)"
#define NOISE_LINE "^(Stack:|( [0-9a-f]{8,16})+| \\[<[0-9a-f]+>\\] .*\\+0x0/.*)$"
/*
 * Regular expressions for the lines of UML's call traces. UML marks a call with "?" unless a frame
 * pointer confirms it.
 */
#define CERTAIN_CALL "^ \\[<[0-9a-f]+>\\] [^?]"
#define GUESSED_CALL "^ \\[<[0-9a-f]+>\\] \\?"
/* The number of bytes of an error's text to keep free for the context that callers add. */
#define ROOM_FOR_CONTEXT 1024
#define LAST_WORDS_BYTES 2048
#define TITLE_BYTES 200

/* Returns the whole console output, without NUL bytes and the serial line's carriage returns. */
static char *read_console(const struct machine *machine)
{
	char *console, *to;
	size_t len;

	lseek(machine->console, 0, SEEK_SET);
	console = read_all(machine->console, &len);
	if (!console)
		return pool_printf("%s", "");
	pool_adopt(console, free);
	to = console;
	for (size_t i = 0; i < len; i++)
		if (console[i] && console[i] != '\r')
			*to++ = console[i];
	*to = '\0';
	return console;
}

/* Returns the start of the first match of the regular expression in the text, or NULL. */
static const char *find_line(const char *text, const char *pattern)
{
	const char *line = NULL;
	regmatch_t match;
	regex_t compiled;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE))
		return NULL;
	if (regexec(&compiled, text, 1, &match, 0) == 0)
		line = text + match.rm_so;
	regfree(&compiled);
	return line;
}

bool console_has_warning(const struct machine *machine)
{
	return find_line(read_console(machine), WARNING_LINE);
}

/*
 * Returns true the first time that it sees a warning. It ignores the time stamp, CPU and process
 * id, since those differ when another boot prints the same warning.
 */
static bool is_new(const char *warning)
{
	static struct texts told;
	const char *place = strstr(warning, " at ");
	const char *words = place ?: warning + strspn(warning, "[ 0123456789.]");

	list_for_each(known, &told)
		if (streq(*known, words))
			return false;
	*list_append(&told) = words;
	return true;
}

void console_report_warnings(const struct machine *machine)
{
	const char *rest = read_console(machine);
	const char *boot_end = strstr(rest, END_OF_BOOT);

	while ((rest = find_line(rest, WARNING_LINE))) {
		const int len = (int)strcspn(rest, "\n");
		const char *warning = pool_printf("%.*s", len, rest);

		if (is_new(warning))
			note("warning: Linux %s reported this %s its boot, and went on:\n%s",
			     machine->code.kernel->release,
			     boot_end && rest > boot_end ? "after" : "during",
			     backtrace_annotate(&machine->code, warning));
		rest += len;
	}
}

static const char *last_words(const char *text)
{
	const size_t len = strlen(text);
	const char *cut = len > LAST_WORDS_BYTES ? strchr(text + len - LAST_WORDS_BYTES, '\n') :
						   NULL;

	return cut ? cut + 1 : text;
}

/*
 * Truncates a report to the whole lines that fit in `room` bytes. The start is kept, since it is
 * the most informative part.
 */
static const char *shorten(const char *report, size_t room)
{
	const char *end = strlen(report) > room ? memrchr(report, '\n', room) : NULL;

	return end ? pool_printf("%.*s\n...", (int)(end - report), report) : report;
}

/*
 * Removes the useless lines from a UML report. UML dumps the raw words of the stack, and its call
 * trace lists every function pointer that it finds on the stack.
 */
static const char *without_noise(const char *report)
{
	const char *pattern = find_line(report, CERTAIN_CALL) ? NOISE_LINE "|" GUESSED_CALL :
								NOISE_LINE;
	char *kept = pool_printf("%s", report), *to = kept;

	while (*report) {
		const char *noise = find_line(report, pattern) ?: strchr(report, '\0');

		to = mempcpy(to, report, noise - report);
		report = strchrnul(noise, '\n');
		report += *report == '\n';
	}
	*to = '\0';
	return kept;
}

void console_explain_loss(const struct machine *machine, struct srv6_error *err)
{
	const size_t room = sizeof(err->text) - ROOM_FOR_CONTEXT;
	const struct kernel *kernel = machine->code.kernel;
	const char *console = read_console(machine);
	const char *boot_end = strstr(console, END_OF_BOOT);
	const char *work = boot_end ? boot_end + strlen(END_OF_BOOT) : console;
	const char *report = find_line(work, TROUBLE_LINE);
	struct debug_info *info;

	if (!*work) {
		srv6_hint(err, "its console %s",
			  boot_end ? "has nothing since the boot" : "is empty");
		return;
	}
	if (!report) {
		srv6_hint(err, "its console:\n%s", last_words(work));
		return;
	}
	report = backtrace_annotate(&machine->code, shorten(without_noise(report), room));
	srv6_hint(err, "its console:\n%s", shorten(report, room));
	info = debug_info_open(kernel, kernel->vmlinux);
	if (!debug_info_has_lines(info))
		srv6_append(err->text, sizeof(err->text), "\n%s", debug_info_advice(kernel));
	debug_info_close(info);
}

void console_skip_to_end(struct machine *machine)
{
	machine->console_seen = lseek(machine->console, 0, SEEK_END);
}

bool console_has_new_report(struct machine *machine)
{
	const char *last_newline;
	bool has_report;
	size_t len;
	char *text;

	lseek(machine->console, machine->console_seen, SEEK_SET);
	text = read_all(machine->console, &len);
	last_newline = text ? memrchr(text, '\n', len) : NULL;
	has_report = last_newline && find_line(text, REPORT_LINE);
	if (last_newline)
		machine->console_seen += last_newline + 1 - text;
	free(text);
	return has_report;
}

const char *console_headline_of(const char *text)
{
	const char *line = find_line(text, REPORT_LINE "|^.*(BUG:|Oops|rcu: INFO|Kernel panic)");

	if (!line)
		return pool_printf("%.*s", (int)strcspn(text, ";\n"), text);
	line += strspn(line, "[ 0123456789.]");
	return pool_printf("%.*s", (int)strcspn(line, "\n"), line);
}

void console_title_of(const char *text, char *title, size_t size)
{
	const char *line = console_headline_of(text);
	size_t len = 0;

	/*
	 * Drop every decimal or hex number that starts with a digit. Stop at the first parenthesis,
	 * since what follows is source lines and inlined functions, which may also differ between
	 * kernels.
	 */
	for (char before = ' '; *line && *line != '(' && len + 1 < size; before = *line++) {
		if (isdigit(*line) && !isalpha(before))
			line += strspn(line, "0123456789abcdefx") - 1;
		else
			title[len++] = *line;
	}
	title[len] = '\0';
}

static bool has_title(const char *console, const char *title)
{
	char other[TITLE_BYTES];

	for (; (console = find_line(console, WARNING_LINE)); console += strcspn(console, "\n")) {
		console_title_of(console, other, sizeof(other));
		if (streq(other, title))
			return true;
	}
	return false;
}

bool console_has_own_warning(const struct machine *machine, const struct machine *other,
			     struct srv6_error *warning)
{
	const char *rest = read_console(machine);
	char title[TITLE_BYTES];

	for (; (rest = find_line(rest, WARNING_LINE)); rest += strcspn(rest, "\n")) {
		console_title_of(rest, title, sizeof(title));
		if (has_title(read_console(other), title))
			continue;
		srv6_refused(warning, 0, "the kernel warns as it boots; its console:\n%s",
			     backtrace_annotate(&machine->code, shorten(rest, LAST_WORDS_BYTES)));
		return true;
	}
	return false;
}
