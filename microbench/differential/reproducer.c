// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads and writes reproducer files. Each step is saved as its exact bytes, so a file does not
 * depend on the version of the generator that made it.
 */
#include <errno.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <sys/stat.h>

#include "differential/reproducer.h"
#include "lab/cache.h"
#include "result/json.h"
#include "table/random.h"

struct saved_step {
	const char *text;
	enum step_operation operation;
	bool is_setup;
	LIST_OF(uint64_t) arguments;
	const char *data; /* the step's bytes in hexadecimal */
};

struct saved_sequence {
	const char *summary;
	bool needs_sanitizers, enables_hooks;
	LIST_OF(struct saved_step) steps;
};

static const char *const operations[] = {
	[STEP_SYSCTL] = "sysctl",	  [STEP_ROUTE_NETLINK] = "rtnetlink",
	[STEP_SEG6_NETLINK] = "seg6",	  [STEP_RECEIVE] = "receive",
	[STEP_FILTER] = "netfilter",	  [STEP_SOCKET] = "socket",
	[STEP_SETSOCKOPT] = "setsockopt", [STEP_BIND] = "bind",
	[STEP_CONNECT] = "connect",	  [STEP_SEND] = "send",
	[STEP_CLOSE] = "close",		  [STEP_COUNTERS] = "counters",
	[NSTEP_OPERATIONS] = NULL,
};

static const struct field step_fields[] = {
	{ "text", &field_text, offsetof(struct saved_step, text) },
	{ "setup", &field_flag, offsetof(struct saved_step, is_setup) },
	{ "operation", &field_word, offsetof(struct saved_step, operation), .words = operations },
	{ "arguments", &field_list, offsetof(struct saved_step, arguments),
	  .inner = &(const struct field){ "", &field_count }, .size = sizeof(uint64_t) },
	{ "data", &field_text, offsetof(struct saved_step, data) },
	{},
};

static const struct field fields[] = {
	{ "summary", &field_text, offsetof(struct saved_sequence, summary) },
	{ "sanitizers", &field_flag, offsetof(struct saved_sequence, needs_sanitizers) },
	{ "nf_hooks_lwtunnel", &field_flag, offsetof(struct saved_sequence, enables_hooks) },
	{ "steps", &field_list, offsetof(struct saved_sequence, steps),
	  LIST_OF_STRUCTS(struct saved_step, step_fields) },
	{},
};

static struct saved_step to_saved(struct step *step)
{
	char *digits = pool_alloc(BASE16_ENCODE_LENGTH(step->head.len) + 1, 1);
	struct saved_step saved = { step->text, step->head.operation, step->head.is_setup,
				    .data = digits };

	base16_encode_update(digits, step->head.len, step->data);
	for (size_t i = 0; i < OBSERVER_ARGUMENTS; i++)
		*list_append(&saved.arguments) = step->head.arguments[i];
	while (saved.arguments.count && !saved.arguments.items[saved.arguments.count - 1])
		saved.arguments.count--;
	return saved;
}

const char *reproducer_make_directory(const char *directory, struct srv6_error *err)
{
	char cache[PATH_MAX];

	if (!directory && cache_path(cache, err))
		return NULL;
	if (!directory)
		directory = pool_printf("%s/reproducers", cache);
	if ((mkdir(directory, 0777) == 0 || errno == EEXIST) &&
	    access(pool_printf("%s/.", directory), W_OK) == 0)
		return directory;
	srv6_bad_file(err, errno, "cannot save reproducers in %s", directory);
	return NULL;
}

const char *reproducer_save(const struct reproducer *reproducer, const char *directory,
			    struct srv6_error *err)
{
	struct sequence *sequence = reproducer->sequence;
	struct saved_sequence saved = { reproducer->summary, reproducer->needs_sanitizers,
					sequence->enables_hooks };
	const char *path;
	uint32_t hash;
	void *packed;
	size_t len;

	directory = reproducer_make_directory(directory, err);
	if (!directory)
		return NULL;
	for (size_t i = 0; i < sequence->count; i++)
		if (!sequence->steps[i].is_left_out)
			*list_append(&saved.steps) = to_saved(&sequence->steps[i]);
	packed = sequence_pack(sequence, &len);
	hash = hash_bytes(packed, len) + 2UL * saved.needs_sanitizers + saved.enables_hooks;
	free(packed);
	path = pool_printf("%s/reproducer-%08" PRIx32 ".json", directory, hash);
	return json_file_save(fields_write(fields, &saved, format_begin()), path, err) ? NULL :
											 path;
}

static int add_saved(struct sequence *sequence, const struct saved_step *saved,
		     struct srv6_error *err)
{
	struct packed_step head = { saved->operation, saved->is_setup };
	size_t len = strlen(saved->data);
	uint8_t *data = pool_alloc(len, 1);
	struct base16_decode_ctx decoder;

	base16_decode_init(&decoder);
	if (!base16_decode_update(&decoder, &len, data, len, saved->data) ||
	    !base16_decode_final(&decoder))
		return srv6_bad_input(err, "'data' is not pairs of hexadecimal digits");
	if (len > OBSERVER_MAX_DATA)
		return srv6_bad_input(err, "'data' has more than %d bytes", OBSERVER_MAX_DATA);
	if (saved->arguments.count > OBSERVER_ARGUMENTS)
		return srv6_bad_input(err, "it has more than %d arguments", OBSERVER_ARGUMENTS);
	head.len = len;
	for (size_t i = 0; i < saved->arguments.count; i++) {
		if (saved->arguments.items[i] > UINT32_MAX)
			return srv6_bad_input(err, "argument %zu has more than 32 bits", i + 1);
		head.arguments[i] = saved->arguments.items[i];
	}
	sequence_add(sequence, &head, data, saved->text);
	return 0;
}

static int load(const char *path, struct reproducer *reproducer, struct srv6_error *err)
{
	const json_t *object = json_file_load(path, err);
	struct saved_sequence saved = {};

	if (!object)
		return -1;
	if (!json_object_get(object, "steps"))
		return srv6_bad_input(err,
				      "not a reproducer of 'srv6bench check': it lacks 'steps'");
	if (format_check(object, err) || fields_read(fields, object, &saved, err))
		return -1;
	if (!saved.steps.count || saved.steps.count > SEQUENCE_MAX_STEPS)
		return srv6_bad_input(err, "it must have from 1 to %d steps", SEQUENCE_MAX_STEPS);
	reproducer->summary = saved.summary;
	reproducer->needs_sanitizers = saved.needs_sanitizers;
	reproducer->sequence->enables_hooks = saved.enables_hooks;
	list_for_each(step, &saved.steps)
		if (add_saved(reproducer->sequence, step, err))
			return srv6_context(err, "'steps': item %zu",
					    reproducer->sequence->count + 1);
	return 0;
}

static void release_sequence(void *sequence)
{
	sequence_free(sequence);
}

int reproducer_load(const char *path, struct reproducer *reproducer, struct srv6_error *err)
{
	*reproducer = (struct reproducer){ sequence_new() };
	pool_adopt(reproducer->sequence, release_sequence);
	return load(path, reproducer, err) ? srv6_context(err, "%s", path) : 0;
}
