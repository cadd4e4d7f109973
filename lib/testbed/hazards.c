// SPDX-License-Identifier: GPL-2.0-only
/*
 * Warns of conditions that would spoil a measurement, and that `srv6ctl testbed up` does not
 * change, because they need a reboot, another PCI slot or a decision by the user. If a file in
 * /proc or /sys cannot be read, its check gives no warning.
 */
#include <glob.h>
#include <stdarg.h>

#include <srv6/ethtool.h>
#include <srv6/file.h>
#include <srv6/testbed.h>

SRV6_PRINTF(2, 3) static void add_hazard(struct srv6_hazards *hazards, const char *format, ...)
{
	va_list args;

	if (hazards->count == SRV6_MAX_HAZARDS)
		return;
	va_start(args, format);
	vsnprintf(hazards->texts[hazards->count], sizeof(hazards->texts[0]), format, args);
	va_end(args);
	hazards->count++;
}

/* Returns true if `wanted` is a word in the file's first line. Spaces or commas separate words. */
static bool file_has(const char *path, const char *wanted)
{
	char line[4096], *rest = line;

	if (!srv6_read_line(path, line, sizeof(line)))
		return false;
	while (rest)
		if (streq(strsep(&rest, " ,"), wanted))
			return true;
	return false;
}

static bool irqbalance_runs(void)
{
	bool found = false;
	glob_t names;

	if (glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &names))
		return false;
	for (size_t i = 0; !found && i < names.gl_pathc; i++)
		found = file_has(names.gl_pathv[i], "irqbalance");
	globfree(&names);
	return found;
}

static void check_link(struct srv6_nl *nl, const char *dev, struct srv6_hazards *hazards)
{
	struct srv6_link_facts facts;
	struct srv6_error ignored;

	if (srv6_link_describe(nl, dev, &facts, &ignored))
		return;
	if (facts.up && !facts.carrier)
		add_hazard(
			hazards,
			"%s has no link; a change of settings takes it down for some seconds, or else check the cable",
			dev);
}

static void check_slot(const char *dev, uint32_t cpu, struct srv6_hazards *hazards)
{
	char pci[128], path[PATH_MAX], node[16];

	if (!srv6_pci_directory(dev, pci, sizeof(pci))) {
		add_hazard(hazards, "%s is no PCI device, so it has no interrupt to pin", dev);
		return;
	}
	srv6_path(path, "%s/numa_node", pci);
	if (!srv6_read_line(path, node, sizeof(node)))
		return;
	/* -1 means that the device belongs to no NUMA node, so any CPU will do. */
	if (streq(node, "-1"))
		return;
	srv6_path(path, "/sys/devices/system/cpu/cpu%u/node%s", cpu, node);
	if (access(path, F_OK))
		add_hazard(hazards, "%s is on NUMA node %s, and CPU %u is not", dev, node, cpu);
}

void srv6_testbed_hazards(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			  struct srv6_hazards *hazards)
{
	hazards->count = 0;
	if (!file_has("/proc/cmdline", "iommu=pt") &&
	    !file_has("/proc/cmdline", "iommu.passthrough=1"))
		add_hazard(
			hazards,
			"iommu=pt is not among the boot parameters; an IOMMU that translates slows every packet");
	if (file_has("/sys/devices/system/cpu/intel_pstate/no_turbo", "0") ||
	    file_has("/sys/devices/system/cpu/cpufreq/boost", "1"))
		add_hazard(hazards, "turbo is on, so the CPU's speed varies");
	if (irqbalance_runs())
		add_hazard(hazards, "irqbalance is running, and will move the interrupts; stop it");
	if (testbed->vlan && !testbed->reorder_hdr)
		add_hazard(
			hazards,
			"with reorder_hdr off, seg6 corrupts memory in some kernels; try 'srv6bench check vlan-mac-header --on host' first");
	check_link(nl, testbed->in, hazards);
	check_slot(testbed->in, testbed->cpu, hazards);
	check_link(nl, testbed->out, hazards);
	check_slot(testbed->out, testbed->cpu, hazards);
}
