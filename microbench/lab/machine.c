// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include <srv6/version.h>
#include <srv6/words.h>

#include "base/io.h"
#include "base/process.h"
#include "base/progress.h"
#include "lab/guest.h"
#include "lab/kvm.h"

static const struct machine_kind kinds[] = {
	{ "host", NULL, .real_time = true, .start = host_start },
	{ "kvm", "cycles", .guest = true, .real_time = true, .max_cpus = 2, .start = guest_start,
	  .qemu = (const char *const[]){ "-accel", "kvm", "-cpu", "host", NULL } },
	{ "count", "instructions", .guest = true, .max_cpus = 1, .start = guest_start,
	  .qemu = (const char *const[]){ "-accel", "tcg", "-icount", "shift=0", NULL } },
	{ "uml", "cycles", .guest = true, .real_time = true, .max_cpus = 1, .start = guest_start },
	/* With a thread for each CPU, QEMU 7.2 can run stale code while the kernel patches its text. */
	{ "emulated", "ticks", .guest = true, .max_cpus = 2, .start = guest_start,
	  .qemu = (const char *const[]){ "-accel", "tcg,thread=single", NULL } },
};

const struct machine_kind *machine_kind_find(const char *name, struct srv6_error *err)
{
	const int row = srv6_choose(name, "machine", kinds, err);

	return row < 0 ? NULL : &kinds[row];
}

bool machine_kind_counts(const struct machine_kind *kind)
{
	return kind->unit && streq(kind->unit, "instructions");
}

static int check_cpu(const struct machine_options *options, struct srv6_error *err)
{
	struct cpu_pair unused;

	if (options->cpu == NO_CPU)
		return 0;
	if (!options->kind->real_time)
		return srv6_bad_input(err,
				      "--cpu means nothing with --on %s, whose CPU is emulated",
				      options->kind->name);
	return cpus_choose_here(options->cpu, &unused, err);
}

static const struct machine_kind *default_kind(const struct machine_options *options,
					       const char *without_kvm)
{
	static bool explained;
	struct srv6_error why;

	if (!kvm_probe(&why))
		return machine_kind_find("kvm", &why);
	/* The stderr of a command in the lab is its own, so there only a person is told. */
	if (!explained && (options->cpus_needed || isatty(STDERR_FILENO)))
		note("using --on %s: %s", without_kvm, why.text);
	explained = true;
	return machine_kind_find(without_kvm, &why);
}

static void warn_of_mitigations(const struct machine_options *options)
{
	static const char *const words[] = { "mitigations=",
					     "spec",
					     "pti",
					     "retbleed",
					     "mds=",
					     "l1tf=",
					     "tsx",
					     "tsa=",
					     "srbds=",
					     "mmio_stale_data=",
					     "gather_data_sampling=",
					     "reg_file_data_sampling=",
					     "indirect_target_selection=" };
	static bool warned;

	if (options->kind->real_time && options->kind->qemu)
		return;
	for (size_t i = 0; !warned && i < ARRAY_SIZE(words); i++) {
		warned = strstr(options->append, words[i]);
		if (warned)
			note("warning: --on %s cannot show what a CPU mitigation costs: %s. Use --on kvm or host",
			     options->kind->name,
			     options->kind->qemu ?
				     "its CPU is emulated, and does not speculate" :
				     "UML has none of its own, and runs under the host's");
	}
}

int machine_options_check(struct machine_options *options, const char *without_kvm,
			  struct srv6_error *err)
{
	const bool chooses_kernel = !kernel_request_is_empty(&options->request) ||
				    *options->append || options->nics;

	if (options->attach && (options->kind || chooses_kernel || options->cpu != NO_CPU))
		return srv6_bad_input(
			err,
			"--attach takes the guest as it is: no --on, --cpu, or choice of kernel");
	if (options->attach && options->timeout)
		return srv6_bad_input(err, "--attach takes the --timeout of 'lab --serve'");
	if (options->attach)
		return 0;
	if (!options->kind)
		options->kind = default_kind(options, without_kvm);
	if (!options->kind->guest && chooses_kernel)
		return srv6_bad_input(
			err,
			"--on host uses the running kernel: no --kernel, --patch, --append or the like");
	if (!options->kind->guest && options->timeout)
		return srv6_bad_input(err, "--timeout is for a guest, and this runs on the host");
	if (options->nics && !options->kind->qemu)
		return srv6_bad_input(err, "--nics needs a guest under QEMU");
	warn_of_mitigations(options);
	return check_cpu(options, err);
}

int machine_prepare(struct machine_options *options, struct srv6_error *err)
{
	if (!options->kernel)
		options->kernel = kernel_prepare(&options->request,
						 options->kind->qemu ? "x86_64" : "um", err);
	return options->kernel ? 0 : -1;
}

/* From the first sign of trouble if there is one, since a panic's last lines say little. */
static const char *console_excerpt(const char *console, size_t len, size_t room)
{
	static const char *const signs[] = { "[ cut here ]", "BUG:", "Oops", "rcu: INFO",
					     "Kernel panic" };
	const char *start = len > room ? console + len - room : console;

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		const char *sign = strstr(console, signs[i]);

		if (sign && sign < start)
			start = sign;
	}
	while (start > console && start[-1] != '\n')
		start--;
	return start;
}

static int report_loss(struct machine *machine, bool hung, struct srv6_error *err)
{
	char *console = NULL;
	size_t len = 0;

	machine->lost = true;
	if (hung)
		srv6_refused(err, 0, "the guest hangs: it was silent for %d s (see --timeout)",
			     machine->timeout_ms / 1000);
	else
		srv6_refused(err, 0,
			     machine->console < 0 ? "the agent has gone" :
			     machine->hello	  ? "the guest died" :
						    "the guest did not boot");
	if (machine->console >= 0 && !lseek(machine->console, 0, SEEK_SET))
		console = read_all(machine->console, &len);
	if (console && len)
		srv6_append(err->text, sizeof(err->text), "; its console:\n%s",
			    console_excerpt(console, len, sizeof(err->text) - 1024));
	else if (console)
		srv6_hint(err, "its console is empty");
	free(console);
	return -1;
}

int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err)
{
	return wire_send_paced(machine->channel, &machine->pace, message, err) ?
		       report_loss(machine, err->errnum == EAGAIN, err) :
		       0;
}

int machine_receive(struct machine *machine, struct message *message, struct srv6_error *err)
{
	if (wire_receive(machine->channel, machine->timeout_ms, message, err))
		return report_loss(machine, err->errnum == ETIMEDOUT, err);
	return message->type == WIRE_EOF ? report_loss(machine, false, err) : 0;
}

int machine_await(struct machine *machine, enum wire_type type, struct message *message,
		  struct srv6_error *err)
{
	int ret = 0;

	while (!ret && !machine_receive(machine, message, err)) {
		if (message->type == type)
			return 0;
		if (message->type == WIRE_ERROR)
			ret = wire_take_error(message, err);
		wire_release(message);
	}
	return -1;
}

int machine_call(struct machine *machine, json_t *body, const void *data, size_t len,
		 struct message *reply, struct srv6_error *err)
{
	struct message unwanted = {};
	int ret;

	if (!body)
		return srv6_no_memory(err);
	ret = machine_send(machine, &(struct message){ WIRE_REQUEST, body, (void *)data, len }, err) ?:
		      machine_await(machine, WIRE_REPLY, reply ?: &unwanted, err);
	json_decref(body);
	wire_release(&unwanted);
	return ret;
}

int machine_reset(struct machine *machine, struct srv6_error *err)
{
	struct message hello;
	int ret = machine_send(machine, &(struct message){ WIRE_RESET }, err);

	/* A request that was under way may fail first. */
	while (!machine->lost && (ret = machine_await(machine, WIRE_HELLO, &hello, err)))
		continue;
	if (!ret)
		wire_release(&hello);
	return ret;
}

static int greet(struct machine *machine, struct srv6_error *err)
{
	const char *version = "", *kind = "";
	struct message hello;

	if (machine_await(machine, WIRE_HELLO, &hello, err))
		return -1;
	machine->hello = json_incref(hello.body);
	wire_release(&hello);
	json_unpack(machine->hello, "{ss s?s}", "srv6bench", &version, "machine", &kind);
	if (!streq(version, SRV6_VERSION))
		return srv6_refused(err, 0, "the agent is srv6bench %s, not " SRV6_VERSION,
				    version);
	if (!machine->kind)
		machine->kind = machine_kind_find(kind, err);
	if (!machine->kind)
		return -1;
	json_object_set_new(machine->hello, "machine", json_string(machine->kind->name));
	return 0;
}

/* Sets real_cpus. A process that the scheduler moves loses its caches, so what is timed is pinned. */
static int choose_real_cpus(struct machine *machine, const struct machine_options *options,
			    struct srv6_error *err)
{
	const struct machine_kind *kind = options->kind;
	const bool is_timed = kind->real_time || options->cpus_needed;

	if (!is_timed || machine_kind_counts(kind))
		return 0;
	if (cpus_choose_here(options->cpu, &machine->real_cpus, err))
		return -1;
	if (kind->real_time && options->cpus_needed > 1 && machine->real_cpus.second == NO_CPU)
		return srv6_refused(err, 0,
				    "this needs a second CPU, and the process may run on only one");
	return 0;
}

/* Goes into the hello, which a guest of `lab --serve` hands on to each client. */
static void describe_real_cpus(struct machine *machine, const struct machine_options *options)
{
	const struct cpu_pair *real = &machine->real_cpus;
	static bool warned;

	machine_describe_cpu(machine->hello, real->timed);
	if (options->cpus_needed < 2 || real->second == NO_CPU)
		return;
	json_object_set_new(machine->hello, "second_cpu", json_integer(real->second));
	if (!machine->kind->real_time || !cpus_share_core(SYSFS, real->timed, real->second))
		return;
	json_object_set_new(machine->hello, "shared_core", json_true());
	if (!warned)
		note("warning: CPUs %d and %d are threads of one core, and no other core is allowed",
		     real->timed, real->second);
	warned = true;
}

void machine_describe_cpu(json_t *hello, int cpu)
{
	if (cpu == NO_CPU) {
		json_object_update_new(hello, json_pack("{sn sn}", "cpu", "cpu_kind"));
		return;
	}
	json_object_set_new(hello, "cpu", json_integer(cpu));
	json_object_set_new(hello, "cpu_kind", json_string(cpu_kind_name(cpu_kind_of(SYSFS, cpu))));
}

/* A guest is timed on its last CPU, since its first takes the interrupts. */
static struct cpu_pair own_cpus(const struct machine *machine)
{
	const int count = (int)json_integer_value(json_object_get(machine->hello, "cpus"));

	if (!machine->kind->guest)
		return machine->real_cpus;
	return (struct cpu_pair){ .timed = count - 1, .second = count > 1 ? 0 : NO_CPU };
}

static int attach(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	if (attach_start(machine, options, err))
		return -1;
	return greet(machine, err);
}

static int launch(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	if (choose_real_cpus(machine, options, err))
		return -1;
	if (options->kind->start(machine, options, err))
		return -1;
	if (greet(machine, err))
		return -1;
	describe_real_cpus(machine, options);
	if (options->kind->qemu && machine->real_cpus.timed != NO_CPU)
		return qemu_pin(machine, own_cpus(machine).timed, err);
	return 0;
}

struct machine *machine_start(struct machine_options *options, struct srv6_error *err)
{
	struct machine *machine = malloc(sizeof(*machine));
	int ret;

	if (!machine) {
		srv6_no_memory(err);
		return NULL;
	}
	*machine = (struct machine){ options->kind,	  .channel = -1,
				     .pace.receipts = -1, .console = -1,
				     .timeout_ms = -1,	  .real_cpus = { NO_CPU, NO_CPU } };
	ret = options->attach ? attach(machine, options, err) : launch(machine, options, err);
	if (ret) {
		machine_stop(machine, -1, err);
		return NULL;
	}
	machine->cpus = own_cpus(machine);
	progress_clear();
	return machine;
}

int machine_stop(struct machine *machine, int ret, struct srv6_error *err)
{
	if (!ret)
		ret = machine_reset(machine, err);
	if (machine->channel >= 0)
		close(machine->channel);
	if (machine->pace.receipts >= 0)
		close(machine->pace.receipts);
	if (machine->console >= 0)
		close(machine->console);
	/* A guest has nothing to save, but the host's agent must unload the module. */
	if (machine->pid > 0 && machine->kind->guest)
		kill(-machine->pid, SIGKILL);
	if (machine->pid > 0)
		process_wait(machine->pid);
	json_decref(machine->hello);
	free(machine);
	return ret;
}
