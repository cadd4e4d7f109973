// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the CPU mitigations of a traced kernel. An emulator runs a mitigation's instructions, but
 * does not stall on them as a real CPU would, so their cost in cycles can only be estimated.
 */
#include "report/profile.h"
#include "report/wrap.h"

/*
 * The cycles that Safe RET adds to one return, as Vincent Bernat measured on an EPYC.
 * docs/results.md has the study.
 */
#define SAFE_RET_CYCLES 20

void print_mitigations(const struct profile *profile)
{
	const struct environment *environment = profile->environment;
	const double returns = profile->counts.returns;
	bool has_safe_ret = false, has_any = false;

	list_for_each(entry, &environment->vulnerabilities) {
		/*
		 * Without new microcode, the kernel reports "Vulnerable: Safe RET", but still runs
		 * that mitigation.
		 */
		const bool is_safe_ret = entry->state && strcasestr(entry->state, "safe RET");

		if (!is_safe_ret && !strstr(entry->state ?: "", "Mitigation"))
			continue;
		if (!has_any)
			puts("Mitigations in force, for which returns and indirect calls may pay:");
		has_any = true;
		has_safe_ret |= is_safe_ret;
		print_wrapped("  ", pool_printf("%s: %s", entry->name, entry->state));
	}
	if (has_safe_ret)
		print_wrapped(
			"",
			pool_printf(
				"An estimate, not measured here: at the published %d cycles a return under Safe RET, %s returns cost %.0f cycles.",
				SAFE_RET_CYCLES, count_text(returns), returns * SAFE_RET_CYCLES));
}
