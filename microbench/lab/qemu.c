// SPDX-License-Identifier: GPL-2.0-only
/*
 * The three kinds of QEMU guest: kvm, count and emulated. They differ only in how QEMU runs their
 * CPUs.
 */
#include <signal.h>

#include "lab/debugger.h"
#include "lab/guest.h"
#include "lab/initramfs.h"
#include "lab/kvm.h"
#include "lab/qemu_boot.h"

#define NO_SPECULATION "its CPU is emulated, and does not speculate"

static void add_option(struct texts *argv, const char *option, const char *value)
{
	*list_append(argv) = option;
	*list_append(argv) = value;
}

static const char *cpu_parameters(const struct machine_options *options, unsigned int vcpus)
{
	/*
	 * Emulated CPUs that run in parallel can trap on stale code after the kernel has patched
	 * its own text. The module works around that (kmod/emulator.c), but it is not loaded during
	 * the boot. So the kernel boots on one CPU, and init.sh brings the second CPU online
	 * afterwards.
	 */
	if (options->parallel && options->kind->is_emulated)
		return " noreplace-smp maxcpus=1 late_cpu=1";
	/*
	 * A kernel that boots on one CPU removes the lock prefixes from its atomic instructions,
	 * and would then run different code from a real router. noreplace-smp prevents that.
	 */
	return vcpus < options->kind->max_cpus ? " noreplace-smp" : "";
}

static const char *boot_parameters(const struct machine_options *options, unsigned int vcpus)
{
	return pool_printf("console=ttyS0 " GUEST_PARAMETERS " no_timer_check%s%s%s",
			   cpu_parameters(options, vcpus), *options->append ? " " : "",
			   options->append);
}

static void add_board(struct texts *argv, const struct machine_options *options)
{
	const unsigned int vcpus = options->cpus_needed ?: options->kind->max_cpus;

	add_option(argv, "-display", "none");
	add_option(argv, "-name", "srv6bench,debug-threads=on");
	/*
	 * QEMU's default machine type sets up interrupt routing in an ACPI loop that times out
	 * under KASAN.
	 */
	add_option(argv, "-machine", "q35");
	add_option(argv, "-m", TEXT_OF(GUEST_MIB) "M");
	add_option(argv, "-smp", pool_printf("%u", vcpus));
	if (options->cpu_model)
		add_option(argv, "-cpu", options->cpu_model);
	add_option(argv, "-kernel", options->kernel->image);
	add_option(argv, "-initrd", "/dev/fd/" TEXT_OF(GUEST_INITRAMFS));
	add_option(argv, "-append", boot_parameters(options, vcpus));
}

static void add_devices(struct texts *argv, const struct machine_options *options)
{
	add_option(argv, "-chardev", "file,id=console,path=/dev/stdout,append=on");
	add_option(argv, "-serial", "chardev:console");
	add_option(argv, "-fsdev",
		   "local,id=host,path=/,security_model=none,readonly=on,multidevs=remap");
	add_option(argv, "-device", "virtio-9p-pci,fsdev=host,mount_tag=host");
	add_option(argv, "-chardev", "socket,id=agent,fd=" TEXT_OF(GUEST_CHANNEL));
	add_option(argv, "-device", "virtio-serial-pci,max_ports=2");
	add_option(argv, "-device", "virtserialport,chardev=agent");
	add_option(argv, "-chardev", "socket,id=monitor,fd=" TEXT_OF(GUEST_MONITOR));
	add_option(argv, "-mon", "chardev=monitor,mode=control");
	add_option(argv, "-chardev", "socket,id=gdb,fd=" TEXT_OF(GUEST_DEBUG_LINE));
	add_option(argv, "-gdb", "chardev:gdb");
	for (unsigned int i = 0; i < options->nics; i++) {
		add_option(argv, "-netdev", pool_printf("hubport,id=nic%u,hubid=%u", i, i));
		add_option(argv, "-device", pool_printf("e1000e,netdev=nic%u,romfile=", i));
	}
}

/*
 * Starts a QEMU guest. `accelerator` holds the arguments that choose how its CPUs run, and ends
 * with NULL.
 */
static int start_qemu(struct machine *machine, const struct machine_options *options,
		      const char *const *accelerator, struct srv6_error *err)
{
	static const char *const command[] = { "qemu-system-x86_64", "-no-reboot", "-nodefaults",
					       "-no-user-config" };
	struct guest_process process = { .initramfs = initramfs_create(options->kernel, err),
					 .saved_state = -1,
					 .last_signal = SIGKILL,
					 .uses_all_cpus = true,
					 .has_control_lines = true };
	int ret;

	if (process.initramfs < 0)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(command); i++)
		*list_append(&process.argv) = command[i];
	add_board(&process.argv, options);
	add_devices(&process.argv, options);
	for (; *accelerator; accelerator++)
		*list_append(&process.argv) = *accelerator;
	ret = qemu_boot(machine, options, &process, err);
	close(process.initramfs);
	return ret;
}

static int start_kvm(struct machine *machine, const struct machine_options *options,
		     struct srv6_error *err)
{
	static const char *const accelerator[] = { "-accel", "kvm", "-cpu", "host", NULL };

	return start_qemu(machine, options, accelerator, err);
}

/* With -icount shift=0, the guest's clock advances by one for each instruction. */
static int start_count(struct machine *machine, const struct machine_options *options,
		       struct srv6_error *err)
{
	static const char *const accelerator[] = { "-accel", "tcg", "-icount", "shift=0", NULL };

	return start_qemu(machine, options, accelerator, err);
}

/*
 * One host thread runs all the emulated CPUs, unless options->parallel is set. cpu_parameters()
 * describes the problem with parallel CPUs.
 */
static int start_emulated(struct machine *machine, const struct machine_options *options,
			  struct srv6_error *err)
{
	const char *threads = options->parallel ? "tcg,thread=multi" : "tcg,thread=single";
	const char *const accelerator[] = { "-accel", threads, NULL };

	return start_qemu(machine, options, accelerator, err);
}

#define QEMU_GUEST                                                                      \
	.is_guest = true, .arch = "x86_64", .has_nics = true, .pin = guest_pin_threads, \
	.stop = guest_stop

const struct machine_kind kvm_machine = {
	.name = "kvm",
	.in_words = "a KVM guest",
	.unit = &unit_cycles,
	.real_time = true,
	.max_cpus = 2,
	.check = kvm_probe,
	.start = start_kvm,
	QEMU_GUEST,
};

const struct machine_kind count_machine = {
	.name = "count",
	.in_words = "a QEMU guest that counts instructions",
	.unit = &unit_instructions,
	.hides_mitigations = NO_SPECULATION,
	.is_emulated = true,
	.debugger = &gdb_stub_debugger,
	.max_cpus = 1,
	.start = start_count,
	QEMU_GUEST,
};

const struct machine_kind emulated_machine = {
	.name = "emulated",
	.in_words = "a QEMU guest with an emulated CPU",
	.unit = &unit_ticks,
	.hides_mitigations = NO_SPECULATION,
	.is_emulated = true,
	.debugger = &gdb_stub_debugger,
	.max_cpus = 2,
	.start = start_emulated,
	QEMU_GUEST,
};
