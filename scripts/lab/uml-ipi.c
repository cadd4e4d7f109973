// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linked into a UML kernel that has SMP, so that turning interrupts off needs no system call.
 *
 * Such a kernel sends an IPI as a signal, and blocks that signal on the host whenever it turns
 * interrupts off. That happens a dozen times for each packet. Those system calls take many times
 * longer than the packet's own work, and the calls of all CPUs share one lock in the host, so they
 * would hide any contention in the kernel under test.
 *
 * With these wrappers, the signal is blocked only if it actually arrives while interrupts are off.
 * It is then sent again, and stays pending until interrupts are turned on.
 */
#define _GNU_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <ucontext.h>

/* The first two are weak, so that a kernel which masks its IPIs in another way is unaffected. */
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
/* True while this thread has the IPI signal unblocked. A CPU's thread starts with it blocked. */
static __thread volatile bool is_unblocked;

/*
 * Names the thread of a secondary CPU, so that the lab can find the thread and pin it. The first
 * CPU needs no name, since it is the process's main thread.
 */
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

/* Really blocks the IPI signal, since an idle CPU waits on a signalfd, which needs it blocked. */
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
