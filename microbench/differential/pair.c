// SPDX-License-Identifier: GPL-2.0-only
/*
 * Boots the two guests and runs sequences on them. A guest is stopped after any error report on its
 * console, even if the kernel could continue: its memory may be corrupt, and lockdep and
 * WARN_ONCE() report only once in each boot.
 */
#include "differential/pair.h"
#include "lab/console.h"

/*
 * The time limit for one sequence on a machine that runs in real time. Under emulation, or if
 * --timeout is given, the machine's own timeout applies instead.
 */
#define SEQUENCE_SECONDS 30

static void forget_transcript(struct transcript *transcript)
{
	free((void *)transcript->events.bytes);
	transcript->events = (struct events){};
	*transcript->title = *transcript->report = '\0';
}

static void record_death(struct guest *guest, const struct srv6_error *why)
{
	struct transcript *transcript = &guest->transcript;

	snprintf(transcript->report, sizeof(transcript->report), "%s", why->text);
	console_title_of(why->text, transcript->title, sizeof(transcript->title));
}

static void save_coverage(const struct guest *guest)
{
	if (guest->coverage && guest->machine && !guest->machine->lost)
		coverage_fetch(guest->coverage, guest->machine);
}

static void stop(struct guest *guest)
{
	struct srv6_error ignored;

	if (!guest->machine)
		return;
	save_coverage(guest);
	machine_stop(guest->machine, -1, &ignored);
	guest->machine = NULL;
	guest->has_hooks = false;
}

static int finish_boot(struct guest *guest, struct machine *booting, struct kernel_abilities *both,
		       struct srv6_error *err)
{
	const struct request request = { REQUEST_ABILITIES, NO_NETNS };
	struct answer answer;

	guest->machine = machine_await_start(booting, &guest->options, err);
	if (!guest->machine || machine_call(guest->machine, &request, NULL, 0, &answer, err))
		return -1;
	wire_release(&answer.message);
	both->has_hash_seed &= answer.reply.abilities.has_hash_seed;
	both->has_tunnel_hooks &= answer.reply.abilities.has_tunnel_hooks;
	both->shows_leaks &= answer.reply.abilities.shows_leaks;
	if (!guest->options.timeout && guest->machine->kind->real_time)
		guest->machine->timeout_ms = SEQUENCE_SECONDS * 1000;
	return 0;
}

/*
 * Boots, in parallel, whichever guests are not running. It is an error if the first kernel does not
 * boot. If only the second does not, that is recorded as a fault of the second kernel.
 */
static int boot_missing(struct pair *pair, struct srv6_error *err)
{
	struct guest *first = &pair->guests[0], *second = &pair->guests[1];
	struct srv6_error why;
	struct machine *booting = second->machine ? NULL : machine_begin(&second->options, &why);

	if (!first->machine &&
	    finish_boot(first, machine_begin(&first->options, err), &pair->abilities, err)) {
		if (booting)
			machine_stop(booting, -1, &why);
		return -1;
	}
	if (!second->machine && finish_boot(second, booting, &pair->abilities, &why)) {
		record_death(second, &why);
		stop(second);
	}
	return 0;
}

static void find_new_warning(struct pair *pair)
{
	struct srv6_error warning;

	if (pair->guests[1].machine &&
	    console_has_own_warning(pair->guests[1].machine, pair->guests[0].machine, &warning))
		record_death(&pair->guests[1], &warning);
}

int pair_open(struct pair *pair, const struct machine_options sides[2], bool is_sanitized,
	      struct srv6_error *err)
{
	*pair = (struct pair){ .abilities = { true, true, true } };
	for (int side = 1; side >= 0; side--) {
		struct machine_options *options = &pair->guests[side].options;

		*options = sides[side];
		options->cpus_needed = 1;
		options->request.is_sanitized = is_sanitized;
		if (is_sanitized)
			options->kernel = NULL;
		if (machine_prepare(options, err))
			return -1;
	}
	machine_options_spread(&pair->guests[0].options, &pair->guests[1].options);
	if (boot_missing(pair, err))
		return -1;
	find_new_warning(pair);
	return 0;
}

static int take_reply(struct guest *guest, struct message *message)
{
	machine_remove_request_file(guest->machine);
	guest->transcript.events = (struct events){ message->data, message->len };
	message->data = NULL;
	wire_release(message);
	return 0;
}

/*
 * Waits for the events of a sequence. The agent keeps sending heartbeats even if a system call
 * blocks for ever, so the wait needs an overall deadline as well.
 */
static int await_events(struct guest *guest, struct srv6_error *err)
{
	struct machine *machine = guest->machine;
	const double deadline = srv6_seconds() + machine->timeout_ms / 1000.0;
	struct message message;
	int ret = 0;

	while (!ret) {
		if (machine_receive(machine, &message, err))
			return -1;
		if (console_has_new_report(machine))
			ret = machine_report_trouble(machine, "the kernel reports a fault", err);
		else if (message.type == WIRE_REPLY)
			return take_reply(guest, &message);
		else if (message.type == WIRE_ERROR)
			ret = wire_take_error(&message, err);
		else if (srv6_seconds() > deadline)
			ret = machine_report_trouble(
				machine,
				"the guest hangs: a step does not end, or the namespace does not go away",
				err);
		wire_release(&message);
	}
	return ret;
}

/*
 * Handles a failed request. Returns -1 if the first guest failed but is still alive, since that is
 * our error and not the kernel's. Otherwise records that the kernel died, and returns 0.
 */
static int judge_failure(struct pair *pair, struct guest *guest, const struct srv6_error *err)
{
	if (!guest->machine->lost && guest == &pair->guests[0])
		return -1;
	record_death(guest, err);
	stop(guest);
	return 0;
}

int pair_run(struct pair *pair, const struct sequence *sequence, struct srv6_error *err)
{
	const struct request request = { REQUEST_STEPS, NO_NETNS,
					 .enables_hooks = sequence->enables_hooks };
	struct guest *const end = pair->guests + ARRAY_SIZE(pair->guests);
	void *packed;
	size_t len;
	int ret;

	for (struct guest *guest = pair->guests; guest < end; guest++) {
		forget_transcript(&guest->transcript);
		if (guest->has_hooks && !sequence->enables_hooks)
			stop(guest);
		guest->has_hooks = sequence->enables_hooks;
	}
	ret = boot_missing(pair, err);
	packed = sequence_pack(sequence, &len);
	for (struct guest *guest = pair->guests; !ret && guest < end; guest++)
		if (guest->machine && machine_post(guest->machine, &request, packed, len, err))
			ret = judge_failure(pair, guest, err);
	free(packed);
	for (struct guest *guest = pair->guests; !ret && guest < end; guest++)
		if (guest->machine && await_events(guest, err))
			ret = judge_failure(pair, guest, err);
	return ret;
}

void pair_save_coverage(struct pair *pair)
{
	save_coverage(&pair->guests[1]);
}

void pair_stop(struct pair *pair)
{
	stop(&pair->guests[0]);
	stop(&pair->guests[1]);
}

void pair_close(struct pair *pair)
{
	pair_stop(pair);
	forget_transcript(&pair->guests[0].transcript);
	forget_transcript(&pair->guests[1].transcript);
}
