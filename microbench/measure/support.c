// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides whether a kernel lacks a feature. The version is checked only after the kernel has
 * rejected a scenario, so an old kernel with a backport of the feature still runs it.
 */
#include <errno.h>

#include "measure/support.h"

const char *support_read_config(struct machine *machine, struct srv6_error *err)
{
	const struct request request = { REQUEST_CONFIG, NO_NETNS };
	struct answer answer;
	const char *config;

	if (machine_call(machine, &request, NULL, 0, &answer, err))
		return NULL;
	config = pool_printf("%s", (const char *)answer.message.data);
	wire_release(&answer.message);
	return config;
}

bool support_has_option(const char *config, const char *option)
{
	return strstr(config, pool_printf("%s=", option));
}

/*
 * Returns a phrase that says which requirement the kernel does not meet. Returns NULL if it meets
 * them all, or if its configuration cannot be read.
 */
static const char *find_excuse(struct machine *machine, const struct requirements *requirements)
{
	const char *release = machine->description.system.release;
	struct srv6_error ignored;
	const char *config;

	if (machine->lost)
		return NULL;
	config = support_read_config(machine, &ignored);
	if (!config)
		return NULL;
	list_for_each(option, &requirements->options)
		if (!support_has_option(config, *option))
			return pool_printf("%s is not set, or not in use", *option);
	if (requirements->since && strverscmp(release, requirements->since) < 0)
		return pool_printf("it came with Linux %s", requirements->since);
	return NULL;
}

int support_judge_refusal(struct machine *machine, const struct requirements *requirements,
			  struct srv6_error *err)
{
	const char *excuse = find_excuse(machine, requirements);

	if (excuse) {
		/*
		 * Cut off libsrv6's hint, which follows a semicolon. It only guesses at the cause,
		 * which is known here.
		 */
		err->text[strcspn(err->text, ";")] = '\0';
		err->errnum = EOPNOTSUPP;
		return srv6_hint(err, "%s", excuse);
	}
	if (err->errnum != EOPNOTSUPP)
		return -1;
	err->errnum = 0;
	return srv6_hint(err, "but this kernel's version and configuration do have it");
}
