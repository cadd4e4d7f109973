// SPDX-License-Identifier: GPL-2.0-only
/*
 * The testbed setting that pins a NIC's interrupts to a CPU. A setting identifies its interrupt by
 * name, such as eth0-rx-0, and looks the number up each time, because changing the number of
 * channels may renumber the interrupts.
 */
#include <errno.h>
#include <glob.h>

#include <srv6/ethtool.h>
#include <srv6/file.h>

#include "setting.h"

typedef void interrupt_visitor(const char *number, const char *name, void *arg);

/* Visits an interrupt, unless it has no name, which means that no driver has requested it. */
static void visit_if_named(const char *number, interrupt_visitor *visit, void *arg)
{
	char path[PATH_MAX], name[SETTING_TEXT];

	srv6_path(path, "/sys/kernel/irq/%s/actions", number);
	if (!srv6_read_line(path, name, sizeof(name)))
		return;
	if (*name)
		visit(number, name, arg);
}

/* Visits the device's MSI interrupts or, if it has none, its legacy interrupt. */
static void visit_interrupts(const char *dev, interrupt_visitor *visit, void *arg)
{
	char pci[128], path[PATH_MAX], number[16];
	glob_t vectors;

	if (!srv6_pci_directory(dev, pci, sizeof(pci)))
		return;
	srv6_path(path, "%s/msi_irqs/*", pci);
	if (glob(path, 0, NULL, &vectors) == 0) {
		for (size_t i = 0; i < vectors.gl_pathc; i++)
			visit_if_named(basename(vectors.gl_pathv[i]), visit, arg);
		globfree(&vectors);
		return;
	}
	srv6_path(path, "%s/irq", pci);
	if (!srv6_read_line(path, number, sizeof(number)))
		return;
	if (!streq(number, "0"))
		visit_if_named(number, visit, arg);
}

struct affinity_search {
	const char *name;
	char path[PATH_MAX]; /* the interrupt's smp_affinity_list file; empty until it is found */
};

static void match_name(const char *number, const char *name, void *arg)
{
	struct affinity_search *search = arg;

	if (streq(name, search->name))
		srv6_path(search->path, "/proc/irq/%s/smp_affinity_list", number);
}

static int find_affinity(const struct srv6_setting *setting, struct affinity_search *search,
			 struct srv6_error *err)
{
	*search = (struct affinity_search){ .name = setting->name };
	visit_interrupts(setting->dev, match_name, search);
	if (!*search->path)
		return srv6_refused(err, ENODEV, "the interrupt has gone");
	return 0;
}

static int irq_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		   char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct affinity_search affinity;

	if (find_affinity(setting, &affinity, err))
		return -1;
	if (!srv6_read_line(affinity.path, actual, SETTING_TEXT))
		return srv6_refused(err, errno, "cannot read %s", affinity.path);
	return 0;
}

static int irq_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	struct affinity_search affinity;

	if (find_affinity(setting, &affinity, err))
		return -1;
	return srv6_write_line(affinity.path, setting->value, err);
}

/* An interrupt's affinity. The name is the interrupt's, and the value lists CPUs, as in "0-3". */
const struct srv6_setting_kind irq_setting = {
	.name = "irq",
	.form = "[-,0-9]*",
	.get = irq_get,
	.set = irq_set,
	.is_set_last = true,
	.phase = RESTORE_INTERRUPT,
};

struct pinning {
	struct srv6_settings *settings;
	const char *dev;
	char cpu[SRV6_DECIMAL_TEXT];
};

static void add_interrupt(const char *number, const char *name, void *arg)
{
	const struct pinning *pinning = arg;

	/* Add each name only once, since some drivers give several interrupts the same name. */
	if (!settings_contain(pinning->settings, &irq_setting, pinning->dev, name))
		settings_add(pinning->settings, &irq_setting, pinning->dev, name, pinning->cpu);
}

void settings_add_interrupts(struct srv6_settings *settings, const char *dev, uint32_t cpu)
{
	struct pinning pinning = { settings, dev };

	srv6_decimal(pinning.cpu, cpu);
	visit_interrupts(dev, add_interrupt, &pinning);
}
