// SPDX-License-Identifier: GPL-2.0-only
/* A guest under QEMU. */
#include <glob.h>

#include "base/process.h"
#include "lab/guest.h"

/* QEMU names a vCPU's thread "CPU 1/KVM" or the like, and a thread that runs them all "ALL CPUs/TCG". */
static bool runs_vcpu(const char *task_dir, int vcpu)
{
	char path[PATH_MAX], name[32], own[32];

	if (!srv6_read_line(srv6_path(path, "%s/comm", task_dir), name, sizeof(name)))
		return false;
	snprintf(own, sizeof(own), "CPU %d/", vcpu);
	return strstr(name, own) || strstr(name, "ALL CPUs/");
}

int qemu_pin(const struct machine *machine, int timed_vcpu, struct srv6_error *err)
{
	const struct cpu_pair *real = &machine->real_cpus;
	const int elsewhere = real->second != NO_CPU ? real->second : real->timed;
	char pattern[PATH_MAX];
	bool pinned = false;
	glob_t tasks;

	if (glob(srv6_path(pattern, "/proc/%d/task/*", machine->pid), 0, NULL, &tasks))
		return srv6_refused(err, 0, "cannot list QEMU's threads in /proc, to pin them");
	for (size_t i = 0; i < tasks.gl_pathc; i++) {
		const char *dir = tasks.gl_pathv[i];
		const pid_t thread = (pid_t)strtol(strrchr(dir, '/') + 1, NULL, 10);

		if (runs_vcpu(dir, timed_vcpu))
			pinned = !cpu_pin(thread, real->timed);
		else /* It may be a worker that has just ended, so a failure is no error. */
			cpu_pin(thread, elsewhere);
	}
	globfree(&tasks);
	if (!pinned)
		return srv6_refused(err, 0, "cannot pin QEMU's thread for vCPU %d to CPU %d",
				    timed_vcpu, real->timed);
	return 0;
}

void qemu_exec(const struct machine_options *options)
{
	const unsigned int vcpus = options->cpus_needed ?: options->kind->max_cpus;
	/* On its only CPU a kernel would drop its lock prefixes, which no router's does. */
	const char *const keep_locks = vcpus < options->kind->max_cpus ? " noreplace-smp" : "";
	char cpus[16], append[PATH_MAX], nics[MAX_NICS][2][48];
	const char *const pairs[][2] = {
		{ "-nodefaults", "-no-user-config" },
		{ "-display", "none" },
		{ "-name", "srv6bench,debug-threads=on" },
		/* The default machine routes interrupts in an ACPI loop that times out under KASAN. */
		{ "-machine", "q35" },
		{ "-m", TEXT_OF(GUEST_MIB) "M" },
		{ "-smp", cpus },
		{ "-kernel", options->kernel->image },
		{ "-initrd", "/dev/fd/" TEXT_OF(GUEST_INITRAMFS) },
		{ "-append", append },
		{ "-chardev", "file,id=console,path=/dev/stdout,append=on" },
		{ "-serial", "chardev:console" },
		{ "-fsdev",
		  "local,id=host,path=/,security_model=none,readonly=on,multidevs=remap" },
		{ "-device", "virtio-9p-pci,fsdev=host,mount_tag=host" },
		{ "-chardev", "socket,id=agent,fd=" TEXT_OF(GUEST_CHANNEL) },
		{ "-device", "virtio-serial-pci,max_ports=2" },
		{ "-device", "virtserialport,chardev=agent" },
	};
	const char *argv[80] = { "qemu-system-x86_64", "-no-reboot" }, **next = argv + 2;

	snprintf(cpus, sizeof(cpus), "%u", vcpus);
	snprintf(append, sizeof(append), "console=ttyS0 " GUEST_PARAMETERS " no_timer_check%s%s%s",
		 keep_locks, *options->append ? " " : "", options->append);
	next = mempcpy(next, pairs, sizeof(pairs));
	for (const char *const *arg = options->kind->qemu; *arg; arg++)
		*next++ = options->parallel && streq(*arg, "tcg,thread=single") ?
				  "tcg,thread=multi" :
				  *arg;
	for (unsigned int i = 0; i < options->nics; i++) {
		snprintf(nics[i][0], sizeof(nics[i][0]), "hubport,id=nic%u,hubid=%u", i, i);
		snprintf(nics[i][1], sizeof(nics[i][1]), "e1000e,netdev=nic%u,romfile=", i);
		next = mempcpy(next,
			       (const char *[]){ "-netdev", nics[i][0], "-device", nics[i][1] },
			       4 * sizeof(*next));
	}
	process_exec(argv);
}
