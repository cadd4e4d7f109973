// SPDX-License-Identifier: GPL-2.0-only
/*
 * The parts of starting and stopping a machine that all kinds share, including the choice of its
 * CPUs.
 */
#include <sys/param.h>

#include <srv6/version.h>

#include "base/process.h"
#include "base/progress.h"
#include "lab/console.h"
#include "lab/machine.h"
#include "lab/serve.h"

/*
 * Returns the CPUs to measure on, as the machine's own kernel numbers them. A guest is timed on its
 * last CPU, since its first CPU handles the interrupts.
 */
static struct cpu_pair cpus_to_measure_on(const struct machine *machine)
{
	const int count = MIN(machine->description.cpus, SRV6BENCH_MAX_CPUS);
	struct cpu_pair cpus = { .timed = count - 1, .second = count > 1 ? 0 : NO_CPU };

	if (!machine->kind->is_guest)
		return machine->real_cpus;
	for (int cpu = 1; cpu < cpus.timed; cpu++)
		cpus.more[cpus.nmore++] = cpu;
	return cpus;
}

static int await_hello(struct machine *machine, struct srv6_error *err)
{
	struct machine_description *description = &machine->description;
	struct message hello;
	int ret;

	if (machine_await(machine, WIRE_HELLO, &hello, err))
		return -1;
	ret = wire_take_body(&hello, description, sizeof(*description), err);
	wire_release(&hello);
	if (ret)
		return -1;
	if (!streq(description->version, SRV6_VERSION))
		return srv6_refused(err, 0, "the agent is srv6bench %s, not " SRV6_VERSION,
				    description->version);
	return 0;
}

/*
 * Chooses the host CPUs to pin the machine to, if it is going to be timed. A process that the
 * scheduler moves to another CPU loses the contents of its caches.
 */
static int choose_real_cpus(struct machine *machine, const struct machine_options *options,
			    struct srv6_error *err)
{
	const struct machine_kind *kind = machine->kind;
	const bool is_timed = kind->real_time || options->cpus_needed;
	struct cpu_pair *real = &machine->real_cpus;
	cpu_set_t allowed;

	if (!is_timed || machine_kind_is_exact(kind))
		return 0;
	if (cpus_choose_here(options->cpu, real, err))
		return -1;
	if (kind->real_time && options->cpus_needed > 1 && real->second == NO_CPU)
		return srv6_refused(err, 0,
				    "this needs a second CPU, and the process may run on only one");
	if (options->cpus_needed > 2 && sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		cpus_choose_more(SYSFS, &allowed, options->cpus_needed, real);
	if (kind->real_time && options->cpus_needed > cpus_count(real))
		return srv6_refused(err, 0,
				    "this needs %u CPUs, and the process may run on only %u",
				    options->cpus_needed, cpus_count(real));
	return 0;
}

static void describe_real_cpus(struct machine *machine, const struct machine_options *options)
{
	struct machine_description *description = &machine->description;
	const struct cpu_pair *real = &machine->real_cpus;
	static bool warned;

	if (real->timed == NO_CPU)
		return;
	description->real_cpus.timed = real->timed;
	description->cpu_kind = cpu_kind_of(SYSFS, real->timed);
	if (options->cpus_needed < 2 || real->second == NO_CPU)
		return;
	description->real_cpus.second = real->second;
	description->shared_core = machine->kind->real_time &&
				   cpus_share_core(SYSFS, real->timed, real->second);
	if (description->shared_core && !warned) {
		note("warning: CPUs %d and %d are threads of one core, and no other core is allowed",
		     real->timed, real->second);
		warned = true;
	}
}

static int attach(struct machine *machine, const char *socket_path, struct srv6_error *err)
{
	machine->channel = serve_connect(socket_path, err);
	if (machine->channel < 0 || await_hello(machine, err))
		return -1;
	machine->kind = machine_kind_find(machine->description.machine, err);
	if (!machine->kind)
		return -1;
	machine->cpus = cpus_to_measure_on(machine);
	return 0;
}

static int launch(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	const struct machine_kind *kind = options->kind;

	machine->kind = kind;
	if (choose_real_cpus(machine, options, err))
		return -1;
	if (kind->check && kind->check(err))
		return srv6_hint(err, "--on count and --on uml work anywhere");
	if (kind->is_guest && machine_prepare(options, err))
		return -1;
	return kind->start(machine, options, err);
}

static int finish_launch(struct machine *machine, const struct machine_options *options,
			 struct srv6_error *err)
{
	const struct machine_kind *kind = options->kind;
	struct machine_description *description = &machine->description;

	if (await_hello(machine, err))
		return -1;
	if (kind->is_guest) {
		console_report_warnings(machine);
		console_skip_to_end(machine);
	}

	snprintf(description->machine, sizeof(description->machine), "%s", kind->name);
	describe_real_cpus(machine, options);
	machine->cpus = cpus_to_measure_on(machine);
	if (kind->pin && machine->real_cpus.timed != NO_CPU)
		return kind->pin(machine, err);
	return 0;
}

struct machine *machine_begin(struct machine_options *options, struct srv6_error *err)
{
	struct machine *machine = malloc(sizeof(*machine));
	int ret;

	if (!machine) {
		srv6_no_memory(err);
		return NULL;
	}
	*machine = (struct machine){
		.channel = -1,
		.pace.receipts = -1,
		.console = -1,
		.monitor = -1,
		.debug_line = -1,
		.timeout_ms = WIRE_FOREVER,
		.real_cpus = { NO_CPU, NO_CPU },
	};
	if (options->attach)
		ret = attach(machine, options->attach, err);
	else
		ret = launch(machine, options, err);
	if (ret) {
		machine_stop(machine, ret, err);
		return NULL;
	}
	return machine;
}

struct machine *machine_await_start(struct machine *machine, const struct machine_options *options,
				    struct srv6_error *err)
{
	if (machine && !options->attach && finish_launch(machine, options, err)) {
		machine_stop(machine, -1, err);
		return NULL;
	}
	progress_clear();
	return machine;
}

struct machine *machine_start(struct machine_options *options, struct srv6_error *err)
{
	return machine_await_start(machine_begin(options, err), options, err);
}

void machine_disconnect(struct machine *machine)
{
	int *const fds[] = { &machine->channel, &machine->pace.receipts, &machine->console,
			     &machine->monitor, &machine->debug_line };

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		close_if_open(*fds[i]);
		*fds[i] = -1;
	}
	machine_remove_request_file(machine);
	if (machine->pid > 0) {
		if (machine->kind->stop)
			machine->kind->stop(machine);
		process_wait(machine->pid);
	}
	machine->pid = 0;
}

int machine_stop(struct machine *machine, int ret, struct srv6_error *err)
{
	if (!ret)
		ret = machine_reset(machine, err);
	if (!ret && machine->code.kernel)
		console_report_warnings(machine);
	machine_disconnect(machine);
	free(machine);
	return ret;
}
