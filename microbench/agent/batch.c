// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a user's configuration lines as a libsrv6 transaction. A transaction reports each bad line
 * through a callback, and its final error only gives their number. The first bad line's error is
 * more useful, so that is the one returned.
 */
#include <errno.h>

#include <srv6/link.h>
#include <srv6/netns.h>
#include <srv6/transaction.h>

#include "agent/batch.h"
#include "agent/configuration.h"

#define STRICT_MODE "net/vrf/strict_mode"

/*
 * The first error passed to complain(). It is global because that callback has no context argument.
 */
static struct srv6_error first_complaint;

static void complain(const struct srv6_error *err)
{
	if (!*first_complaint.text)
		first_complaint = *err;
}

/*
 * Turns on the VRF strict mode, which `vrftable` needs but an exported configuration does not set.
 * The sysctl exists only once the kernel's VRF module is loaded, so if it is missing, create and
 * delete a VRF to load the module.
 */
static int make_vrfs_strict(const struct netns *netns, struct srv6_error *err)
{
	if (srv6_sysctl_set(STRICT_MODE, "1", err) == 0)
		return 0;
	if (configuration_install_for_good(netns->nl, VRF_LINE, err) ||
	    srv6_link_del(netns->nl, VRF_DEV, err))
		return -1;
	return srv6_sysctl_set(STRICT_MODE, "1", err);
}

static int spot_vrftable(const struct srv6_change *change, void *has_vrftable,
			 struct srv6_error *err)
{
	const struct srv6_seg6 *seg6;

	for (unsigned int index = 0; (seg6 = srv6_change_seg6(change, index)); index++)
		*(bool *)has_vrftable |= srv6_seg6_has(seg6, SRV6_VRFTABLE);
	return 0;
}

static int run_transaction(const struct netns *netns, const struct batch *batch, FILE *lines,
			   struct srv6_error *err)
{
	const struct srv6_transaction_options options = { .complain = complain };
	struct srv6_transaction *transaction = srv6_transaction_new(netns->nl, &options, err);
	bool has_vrftable = false;
	int ret;

	if (!transaction)
		return -1;
	*first_complaint.text = '\0';
	ret = srv6_transaction_read_batch(transaction, batch->name, lines, err);
	if (!ret)
		ret = srv6_transaction_visit(transaction, spot_vrftable, &has_vrftable, err);
	if (!ret && has_vrftable && make_vrfs_strict(netns, err))
		ret = srv6_context(err, "%s", batch->name);
	if (!ret)
		ret = srv6_transaction_run(transaction, err);
	srv6_transaction_free(transaction);
	if (ret && *first_complaint.text)
		*err = first_complaint;
	return ret;
}

static int run_within(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	const struct batch *batch = arg;
	FILE *lines;
	int ret;

	if (!*batch->text)
		return 0;
	/*
	 * Fall back to / if the directory is missing: a guest does not see every directory of the
	 * host, and most lines name no file.
	 */
	if (chdir(batch->directory) && chdir("/"))
		return srv6_refused(err, errno, "cannot change the directory");
	lines = fmemopen((void *)batch->text, strlen(batch->text), "r");
	if (!lines)
		return srv6_no_memory(err);
	ret = run_transaction(netns, batch, lines, err);
	fclose(lines);
	return ret;
}

int batch_run(const struct netns *netns, const struct batch *batch, struct srv6_error *err)
{
	return netns_call(netns, run_within, batch, err);
}
