// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out the protocols of the paths of an IPv6 multipath route, so that an undo can restore
 * them. Each path has its own protocol, and a daemon withdraws its path by that protocol. But a
 * dump shows only the first path's protocol, and no request returns the others. The kernel reveals
 * a path's protocol only when it deletes that path.
 *
 * So before a plan removes or overwrites such a route, each path after the first is deleted and
 * immediately added again, while the other paths carry the traffic. The snapshot then keeps the
 * kernel's echo of the delete.
 */
#include <linux/rtnetlink.h>
#include <netlink/msg.h>

#include <srv6/fib.h>

#include "run/snapshot.h"

/* The context for keep_echo(): the saved path whose protocol is being found out. */
struct lesson {
	struct snapshot *snapshot;
	struct entry *saved;
};

/*
 * Stores the echo of a path's delete as the saved path. The echo has the form of a single-path
 * route and lacks the weight, so the next hop is taken from the message that was saved before.
 */
static int keep_echo(const struct nlmsghdr *echo, void *arg, struct srv6_error *err)
{
	const struct lesson *lesson = arg;
	struct nl_msg *message = srv6_route_graft(echo, &lesson->saved->body->message, err);
	struct store learnt = { lesson->snapshot->saved.objects.pool };
	const struct entry *entry = NULL;
	struct srv6_change path;

	if (!message)
		return -1;
	srv6_found_init(&path, &srv6_route_object, nlmsg_hdr(message));
	if (!srv6_route_decode(path.message, &path.route, err))
		entry = store_add_listed(&learnt, &path, err);
	if (entry) {
		lesson->saved->body = entry->body;
		lesson->saved->is_further_path = false;
	}
	store_free(&learnt);
	nlmsg_free(message);
	return entry ? 0 : -1;
}

/*
 * Returns true if a delete of this path might remove another route instead. The delete names only
 * the gateway and the device. It therefore also matches any other path with that gateway and
 * device, and any route that uses a nexthop object.
 */
static bool is_ambiguous(struct snapshot *snapshot, const struct entry *saved,
			 const struct srv6_path *path)
{
	const struct srv6_key key = entry_key(saved);
	struct srv6_change other;

	for_each_entry_at(entry, &snapshot->saved.objects, &key) {
		entry_unpack(entry, &other);
		if (entry != saved &&
		    (other.route.nhid || (other.route.paths[0].ifindex == path->ifindex &&
					  srv6_addr_equal(&other.route.paths[0].via, &path->via))))
			return true;
	}
	return false;
}

static int learn_path(struct snapshot *snapshot, struct entry *saved, struct srv6_error *err)
{
	struct lesson lesson = { snapshot, saved };
	char label[SRV6_LABEL_TEXT];
	struct srv6_change path;
	struct nl_msg *delete;

	entry_unpack(saved, &path);
	/* Skip a dead path, since the kernel would refuse to add it again. */
	if ((path.route.paths[0].flags & RTNH_F_DEAD) ||
	    is_ambiguous(snapshot, saved, path.route.paths))
		return 0;
	path.route.proto = RTPROT_UNSPEC;
	delete = srv6_route_replay(&path.route, SRV6_DEL, err);
	if (!delete)
		return -1;
	nlmsg_hdr(delete)->nlmsg_flags |= NLM_F_ECHO;
	if (srv6_nl_ask(snapshot->nl, delete, keep_echo, &lesson, err))
		return srv6_error_is_absence(err) ? 0 : -1;

	entry_unpack(saved, &path);
	if (!srv6_fib_replay(snapshot->nl, &path.route, SRV6_APPEND, err) ||
	    !srv6_fib_substitute(snapshot->nl, &path.route, SRV6_APPEND, err))
		return 0;
	return srv6_context(err, "cannot put a path of %s back", entry_label(saved, label));
}

/*
 * A path that is added again becomes the route's last. So all paths after it are deleted and added
 * again too, which preserves their order.
 */
int snapshot_learn_paths(struct snapshot *snapshot, struct srv6_error *err)
{
	struct srv6_key last = {};

	for_each_entry(saved, &snapshot->saved.objects) {
		struct srv6_key key;

		/*
		 * Skip a route that apply owns. Unless --force is given, probe_paths() makes sure
		 * that replacing such a route drops no path of another tool.
		 */
		if (!saved->is_further_path || saved->is_stale ||
		    (snapshot->is_of_apply && saved->body->maker == SRV6_MADE_BY_APPLY))
			continue;
		key = entry_key(saved);
		if (!saved->is_changed && !srv6_key_equal(&key, &last))
			continue;
		last = key;
		saved->is_stale = saved->is_at_risk = true;
		if (learn_path(snapshot, saved, err))
			return -1;
	}
	return last.object != NULL;
}
