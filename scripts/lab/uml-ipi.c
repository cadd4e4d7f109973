// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linked into a UML kernel that has SMP, so that turning interrupts off needs no system call.
 *
 * Such a kernel sends an IPI as a signal, and blocks that signal on the host whenever it turns
 * interrupts off. A packet does so a dozen times. Those system calls take many times longer than the
 * packet's own work, and all CPUs' calls share one lock of the host's, so they would hide any
 * contention in the kernel under test.
 *
 * Here the signal is blocked only if it does arrive while interrupts are off. It is then sent again,
 * and stays pending until they are turned on.
 */
#define _GNU_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <ucontext.h>

/* They are weak, so that a kernel which masks its IPIs in another way is left as it is. */
void real_ipi_enable(void) __asm__("__real_os_local_ipi_enable") __attribute__((weak));
void real_ipi_disable(void) __asm__("__real_os_local_ipi_disable") __attribute__((weak));
int interrupts_are_on(void) __asm__("um_get_signals");
void real_idle_sleep(void) __asm__("__real_os_idle_sleep");
int real_sigaction(int signal, const struct sigaction *action,
		   struct sigaction *old) __asm__("__real_sigaction");

void real_start_secondary(void *data) __asm__("__real_uml_start_secondary");
int current_cpu(void) __asm__("uml_curr_cpu");

void start_named_secondary(void *data) __asm__("__wrap_uml_start_secondary");
void lazy_ipi_enable(void) __asm__("__wrap_os_local_ipi_enable");
void lazy_ipi_disable(void) __asm__("__wrap_os_local_ipi_disable");
void lazy_idle_sleep(void) __asm__("__wrap_os_idle_sleep");
int lazy_sigaction(int signal, const struct sigaction *action,
		   struct sigaction *old) __asm__("__wrap_sigaction");

static void (*kernel_handler)(int signal, siginfo_t *info, void *context);
/* A CPU's thread starts with the signal blocked. */
static __thread volatile bool is_unblocked;

/* The lab finds a CPU's thread by this name, to pin it. The first CPU is the process's main thread. */
void start_named_secondary(void *data)
{
	const int cpu = current_cpu();
	char name[] = "CPU 00/UML", *at = name + sizeof("CPU");

	if (cpu >= 10)
		*at++ = (char)('0' + cpu / 10);
	*at++ = (char)('0' + cpu % 10);
	__builtin_memcpy(at, "/UML", sizeof("/UML"));
	prctl(PR_SET_NAME, name);
	real_start_secondary(data);
}

void lazy_ipi_disable(void)
{
}

void lazy_ipi_enable(void)
{
	if (is_unblocked)
		return;
	is_unblocked = true;
	real_ipi_enable();
}

/* An idle CPU waits on a signalfd, which sees only a signal that is blocked. */
void lazy_idle_sleep(void)
{
	if (real_ipi_disable)
		real_ipi_disable();
	is_unblocked = false;
	real_idle_sleep();
}

static void on_ipi(int signal, siginfo_t *info, void *context)
{
	const int saved_errno = errno;

	if (interrupts_are_on()) {
		kernel_handler(signal, info, context);
		return;
	}
	sigaddset(&((ucontext_t *)context)->uc_sigmask, signal);
	is_unblocked = false;
	pthread_sigqueue(pthread_self(), signal, info->si_value);
	errno = saved_errno;
}

int lazy_sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
	struct sigaction ours;

	if (signal != SIGRTMIN || !action || !real_ipi_enable)
		return real_sigaction(signal, action, old);
	kernel_handler = action->sa_sigaction;
	ours = *action;
	ours.sa_sigaction = on_ipi;
	return real_sigaction(signal, &ours, old);
}
