// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the kernel's change notifications as commands, for `srv6ctl monitor`.
 *
 * By the time that a notification is read, its device may have been deleted or renamed. So device
 * names are not asked of the kernel, but come from a list that the link notifications keep up to
 * date.
 */
#include <errno.h>
#include <poll.h>
#include <srv6/keymap.h>
#include <srv6/monitor.h>
#include <srv6/netns.h>

struct monitor {
	const struct srv6_scope *scope;
	uint64_t rows;
	struct srv6_printer *printer;
	struct srv6_devices devices;
	bool is_delete; /* the link notification that is being handled is an RTM_DELLINK */
	/*
	 * The neighbours that are known to be configured. They are tracked because the notification
	 * of a delete looks the same for a configured neighbour as for one that the kernel has
	 * learnt.
	 */
	struct srv6_keymap neighbours;
};

struct neighbour {
	struct srv6_keyed keyed;
	bool is_there;
};

bool srv6_monitor_covers(const struct srv6_object *object)
{
	return object->notification || object == &srv6_link_object;
}

static bool is_chosen(const struct monitor *monitor, const struct srv6_object *object)
{
	return monitor->rows & (1ULL << srv6_object_row(object));
}

static void end_line(struct emitter *out)
{
	emit_close(out, '}');
	emit_end_line(out);
	out->started = false;
}

static void print_link(struct monitor *monitor, const struct srv6_device *device)
{
	struct emitter *out = &monitor->printer->out;

	emit_open(out, "", '{');
	emit_string(out, "object", "", srv6_link_object.name);
	emit_string(out, "action", "", monitor->is_delete ? "delete" : "set");
	if (monitor->is_delete)
		emit_word(out, "ifname", "", device->name);
	else
		srv6_print_link(monitor->printer, device);
	end_line(out);
}

static bool looks_the_same(const struct srv6_device *a, const struct srv6_device *b)
{
	return streq(a->name, b->name) && a->facts.mtu == b->facts.mtu &&
	       a->facts.master == b->facts.master && a->facts.up == b->facts.up &&
	       (a->facts.carrier == b->facts.carrier || !a->facts.up);
}

static int follow_link(struct rtnl_link *link, void *arg, struct srv6_error *err)
{
	struct monitor *monitor = arg;
	const struct srv6_device *known;
	struct srv6_device device;

	srv6_device_read(link, &device);
	known = srv6_devices_indexed(&monitor->devices, device.facts.ifindex);
	if (known && !monitor->is_delete && looks_the_same(known, &device))
		return 0;
	if (is_chosen(monitor, &srv6_link_object))
		print_link(monitor, &device);
	memset(monitor->printer->names, 0, sizeof(monitor->printer->names));
	if (known)
		srv6_devices_remove(&monitor->devices, known->name);
	return monitor->is_delete ? 0 : srv6_devices_put(&monitor->devices, &device, err);
}

static int note_neighbour(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct monitor *monitor = arg;
	struct neighbour *neighbour = srv6_keymap_add(&monitor->neighbours, &key,
						      sizeof(*neighbour), err);

	if (!neighbour)
		return -1;
	neighbour->is_there = true;
	return 0;
}

/* Marks the neighbour as deleted. Returns true if it was a configured neighbour until now. */
static bool forget_neighbour(struct monitor *monitor, const struct srv6_change *notification)
{
	const struct srv6_key key = srv6_change_key(notification);
	struct neighbour *neighbour = srv6_keymap_find(&monitor->neighbours, &key);

	if (!neighbour || !neighbour->is_there)
		return false;
	neighbour->is_there = false;
	return true;
}

static enum srv6_verb verb_of(const struct srv6_change *notification)
{
	const int flags = notification->message->nlmsg_flags;

	if (srv6_notification_is_delete(notification))
		return SRV6_DEL;
	if (flags & NLM_F_REPLACE)
		return SRV6_REPLACE;
	return notification->object == &srv6_route_object && (flags & NLM_F_APPEND) ? SRV6_APPEND :
										      SRV6_ADD;
}

static int follow(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	struct monitor *monitor = arg;
	/* The address family is the first byte of every rtnetlink header. */
	const int family = nlmsg_datalen(message) ? *(const uint8_t *)nlmsg_data(message) : 0;
	struct srv6_change notification;
	int known;

	/* Skip link messages of family AF_BRIDGE, in which a bridge reports on its ports. */
	if ((message->nlmsg_type & ~1) == RTM_NEWLINK && family == AF_UNSPEC) {
		monitor->is_delete = message->nlmsg_type == RTM_DELLINK;
		return srv6_link_decode(message, follow_link, monitor, err);
	}
	if (monitor->scope->family && family && family != monitor->scope->family)
		return 0;
	known = srv6_notification_read(message, &notification, err);
	if (known > 0)
		notification.verb = verb_of(&notification);
	else if (!known)
		known = srv6_notification_read_learnt_neighbour(message, &notification);
	if (known <= 0 || !is_chosen(monitor, notification.object))
		return known < 0 ? -1 : 0;
	if (notification.object == &srv6_neighbour_object) {
		if (notification.verb == SRV6_DEL && !forget_neighbour(monitor, &notification))
			return 0;
		if (notification.verb != SRV6_DEL && note_neighbour(&notification, monitor, err))
			return -1;
	}
	emit_open(&monitor->printer->out, "", '{');
	srv6_print_change(monitor->printer, &notification);
	end_line(&monitor->printer->out);
	return 0;
}

static int take_stock(struct monitor *monitor, struct srv6_error *err)
{
	memset(monitor->printer->names, 0, sizeof(monitor->printer->names));
	srv6_devices_free(&monitor->devices);
	if (srv6_devices_load(monitor->scope->nl, &monitor->devices, err))
		return -1;
	return srv6_neighbour_object.dump(monitor->scope, note_neighbour, monitor, err);
}

static int tell_of_loss(struct monitor *monitor, struct srv6_error *err)
{
	struct emitter *out = &monitor->printer->out;

	emit_open(out, "", '{');
	emit_bool(out, "lost", true, "# some changes were lost here");
	end_line(out);
	monitor->scope->note("changes came faster than they could be printed, and some are lost");
	return take_stock(monitor, err);
}

static int listen_for_good(struct monitor *monitor, int listener,
			   const struct srv6_netns_name *netns, struct srv6_error *err)
{
	struct pollfd fds[] = { { listener, POLLIN }, { netns->fd, POLLIN } };

	if (take_stock(monitor, err))
		return -1;
	for (;;) {
		bool lost = false;

		poll(fds, ARRAY_SIZE(fds), -1);
		if (fds[1].revents && srv6_netns_name_is_deleted(netns)) {
			monitor->scope->note("the namespace has been deleted");
			return 0;
		}
		if (srv6_listener_read(listener, follow, monitor, &lost, err))
			return -1;
		if (lost && tell_of_loss(monitor, err))
			return -1;
		if (fflush(monitor->printer->out.file))
			return srv6_refused(err, errno, "cannot write the output");
	}
}

int srv6_monitor(const struct srv6_scope *scope, uint64_t rows, const char *netns_name,
		 struct srv6_printer *printer, struct srv6_error *err)
{
	struct monitor monitor = { scope, rows, printer };
	const int listener = srv6_listener_open(err);
	struct srv6_netns_name netns;
	int ret;

	if (listener < 0)
		return -1;
	printer->devices = &monitor.devices;
	srv6_netns_name_follow(&netns, netns_name);
	ret = listen_for_good(&monitor, listener, &netns, err);
	srv6_netns_name_close(&netns);
	printer->devices = NULL;
	srv6_keymap_free(&monitor.neighbours);
	srv6_devices_free(&monitor.devices);
	close(listener);
	return ret;
}
