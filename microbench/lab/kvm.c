// SPDX-License-Identifier: GPL-2.0-only
/*
 * Being able to open /dev/kvm does not prove that KVM works. A container may have the device node
 * without the hardware. Another hypervisor may also be using the CPU's virtualisation extensions,
 * which shows only when a virtual machine is created.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <sys/ioctl.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "lab/kvm.h"

#define CPUID_VMX (1U << 5) /* Intel VT-x, in ecx of CPUID leaf 1 */
#define CPUID_SVM (1U << 2) /* AMD-V, in ecx of CPUID leaf 0x80000001 */

static bool cpu_can_virtualise(void)
{
#if defined(__x86_64__)
	unsigned int eax, ebx, ecx, edx;

	if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & CPUID_VMX))
		return true;
	if (__get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (ecx & CPUID_SVM))
		return true;
#endif
	return false;
}

static int make_vm(int kvm, struct srv6_error *err)
{
	const int vm = (int)TEMP_FAILURE_RETRY(ioctl(kvm, KVM_CREATE_VM, 0UL));
	int vcpu;

	if (vm < 0)
		return srv6_refused(err, errno, "KVM cannot make a virtual machine");
	vcpu = ioctl(vm, KVM_CREATE_VCPU, 0UL);
	if (vcpu < 0)
		srv6_refused(err, errno, "KVM cannot make a virtual CPU");
	else
		close(vcpu);
	close(vm);
	return vcpu < 0 ? -1 : 0;
}

int kvm_probe(struct srv6_error *err)
{
	int kvm, ret;

	if (!cpu_can_virtualise())
		return srv6_refused(
			err, 0, "KVM needs an x86 CPU with vmx or svm, and this one shows neither");
	kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	if (kvm < 0) {
		srv6_refused(err, errno, "KVM needs /dev/kvm, which cannot be opened");
		return err->errnum == EACCES ? srv6_hint(err, "join the group that owns it") : -1;
	}
	ret = make_vm(kvm, err);
	close(kvm);
	return ret;
}
