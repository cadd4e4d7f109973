// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `link` object: the settings that any device has, which are its MTU, its VRF and its state (up
 * or down). Each setting is a separate object, so that several lines can configure one device, and
 * so that a sysctl can be written between two settings.
 *
 * All three have side effects. The kernel takes a device down and up again when it joins or leaves
 * a VRF, and turns IPv6 off at an MTU under 1280. Such changes also reach the VLANs on that device.
 */
#include <srv6/keywords.h>

#include <errno.h>
#include <netlink/route/link.h>

#include "row.h"

#define VRF_MTU 65575

enum link_attribute {
	LINK_MTU = 1 << 0,
	LINK_MASTER = 1 << 1,
	LINK_STATE = 1 << 2,
	LINK_ALL = LINK_MTU | LINK_MASTER | LINK_STATE,
};

struct link {
	unsigned int has; /* the settings present, as enum link_attribute bits; the others are 0 */
	unsigned int ifindex, master;
	uint32_t mtu;
	bool up;
	char name[IFNAMSIZ], master_name[IFNAMSIZ];
};

static int parse_state(struct srv6_parser *p, const char *word)
{
	struct link *link = p->model;

	link->up = streq(word, "up");
	return 0;
}

static void print_name(struct srv6_printer *printer, const void *model)
{
	const struct link *link = model;

	emit_word(&printer->out, "ifname", link_name_keyword(link->name), link->name);
}

static void print_mtu(struct srv6_printer *printer, const void *model)
{
	const struct link *link = model;

	if (link->has & LINK_MTU)
		emit_number(&printer->out, "mtu", "mtu", link->mtu);
}

static void print_nomaster(struct srv6_printer *printer, const void *model)
{
	const struct link *link = model;

	if ((link->has & LINK_MASTER) && !*link->master_name)
		emit_bool(&printer->out, "nomaster", true, "nomaster");
}

static void print_state(struct srv6_printer *printer, const void *model)
{
	const struct link *link = model;

	if (link->has & LINK_STATE)
		emit_bool(&printer->out, "up", link->up, link->up ? "up" : "down");
}

static int parse_name(struct srv6_parser *p, const char *word)
{
	struct link *link = p->model;

	return srv6_link_parse_name(word, link->name, p->err);
}

static const struct srv6_keyword keywords[] = {
	{ "", .parse = parse_name, print_name, .bare = true },
	{ "dev", .parse = parse_name, .is_variant = true },
	{ "mtu", SRV6_NUMBER(struct link, mtu, ETH_MIN_MTU, INT32_MAX), .print = print_mtu,
	  .has = LINK_MTU },
	{ "master", SRV6_DEVICE(struct link, master_name), .aliases = { "vrf" },
	  .has = LINK_MASTER },
	{ "nomaster", .print = print_nomaster, .has = LINK_MASTER, .bare = true,
	  .is_variant = true },
	{ "up", .parse = parse_state, print_state, { "down" }, .has = LINK_STATE, .bare = true },
	{},
};

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	srv6_print_keywords(printer, keywords, srv6_model(change), SRV6_VERB(change->verb));
}

static int resolve_master(struct link *link, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct srv6_device vrf;

	if (!*link->master_name)
		return 0;
	if (srv6_device_get(scope->nl, scope->devices, link->master_name, SRV6_DEVICE_VRF, &vrf,
			    err))
		return -1;
	link->master = vrf.facts.ifindex;
	return 0;
}

/*
 * Fails if the device is a port of a master other than a VRF, such as a bond or a bridge. An undo
 * could not reverse the side effects of changing such a port: leaving the master has several, and
 * lowering a port's MTU also lowers the MTU of its bridge.
 */
static int check_no_port(const struct srv6_device *device, struct srv6_nl *nl,
			 struct srv6_error *err)
{
	struct srv6_device master;
	struct srv6_error unused;
	char name[IFNAMSIZ];

	if (!device->facts.master || !if_indextoname(device->facts.master, name) ||
	    srv6_device_get(nl, NULL, name, SRV6_DEVICE_OTHER, &master, &unused) ||
	    master.kind == SRV6_DEVICE_VRF)
		return 0;
	return srv6_bad_input(
		err, "device '%s' is a port of '%s', which is not a VRF; use ip to change it",
		device->name, name);
}

static bool ends_ipv6(const struct link *link)
{
	return (link->has & LINK_MTU) && link->mtu < SRV6_IPV6_MIN_MTU;
}

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	struct link *link = srv6_model(change);
	struct srv6_parser parser = { words, keywords,	       link, SRV6_VERB(change->verb),
				      err,   .has = &link->has };
	struct srv6_device device;

	if (change->verb == SRV6_ADD || change->verb == SRV6_DEL)
		return device_parse_link(words, scope, change, err);
	if (srv6_parse_keywords(&parser))
		return -1;
	if (change->verb == SRV6_LIST && link->has)
		return srv6_bad_input(err, "'link show' takes only a device's name");
	if (!*link->name)
		return change->verb == SRV6_LIST ?
			       0 :
			       srv6_bad_input(err, "the device's name is missing");
	if (change->verb != SRV6_LIST && !link->has)
		return srv6_bad_input(err,
				      "nothing to set; expected mtu, master, nomaster, up or down");
	if (srv6_device_get(scope->nl, scope->devices, link->name, SRV6_DEVICE_OTHER, &device, err))
		return -1;
	/* The command may have used an alternative name, so store the device's real name. */
	memcpy(link->name, device.name, sizeof(link->name));
	link->ifindex = device.facts.ifindex;
	if (((link->has & LINK_MASTER) || ends_ipv6(link)) &&
	    check_no_port(&device, scope->nl, err))
		return -1;
	return resolve_master(link, scope, err);
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	static const char *const names[LINK_ALL + 1] = {
		[LINK_MTU] = "the MTU of ",
		[LINK_STATE] = "the state of ",
	};
	const struct link *link = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "%sdevice '%s'", names[link->has] ?: "", link->name);
}

static int visit_part(const struct link *whole, enum link_attribute attribute,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	struct srv6_change change;
	struct link *part = srv6_model(&change);

	if (!(whole->has & attribute))
		return 0;
	srv6_found_init(&change, &srv6_link_object, NULL);
	memset(part, 0, sizeof(*part));
	part->has = attribute;
	part->ifindex = whole->ifindex;
	memcpy(part->name, whole->name, sizeof(part->name));
	if (attribute == LINK_MTU) {
		part->mtu = whole->mtu;
	} else if (attribute == LINK_STATE) {
		part->up = whole->up;
	} else {
		part->master = whole->master;
		memcpy(part->master_name, whole->master_name, sizeof(part->master_name));
	}
	return visit(&change, arg, err);
}

static int visit_parts(const struct link *whole, srv6_change_visitor *visit, void *arg,
		       struct srv6_error *err)
{
	for (unsigned int attribute = 1; attribute <= LINK_ALL; attribute <<= 1)
		if (visit_part(whole, attribute, visit, arg, err))
			return -1;
	return 0;
}

static int split(const struct srv6_change *change, const struct srv6_scope *scope,
		 srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	return visit_parts(srv6_model(change), visit, arg, err);
}

int link_visit_given(const struct srv6_device *device, const struct srv6_scope *scope,
		     srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	struct link link = { .ifindex = device->facts.ifindex, .mtu = device->facts.mtu };

	link.has = (device->mtu_given ? LINK_MTU : 0) | (*device->master ? LINK_MASTER : 0);
	memcpy(link.name, device->name, sizeof(link.name));
	memcpy(link.master_name, device->master, sizeof(link.master_name));
	if (resolve_master(&link, scope, err))
		return -1;
	return visit_parts(&link, visit, arg, err);
}

/* Fills `change` with the device's MTU, state and master, if it has one. Returns its model. */
static struct link *settings_of(struct srv6_change *change, const struct srv6_device *device)
{
	struct link *link = srv6_model(change);

	srv6_found_init(change, &srv6_link_object, NULL);
	*link = (struct link){ LINK_MTU | LINK_STATE, device->facts.ifindex, device->facts.master,
			       device->facts.mtu, device->facts.up };
	memcpy(link->name, device->name, sizeof(link->name));
	if (link->master && if_indextoname(link->master, link->master_name))
		link->has |= LINK_MASTER;
	return link;
}

void srv6_print_link(struct srv6_printer *printer, const struct srv6_device *device)
{
	const bool carrier = device->facts.up && device->facts.carrier;
	struct emitter *out = &printer->out;
	struct srv6_change change;

	settings_of(&change, device);
	print(printer, &change);
	/*
	 * The type and the carrier are printed as a comment, since `link set` does not take them.
	 */
	if (*device->facts.type)
		emit_word(out, "type", "# type", device->facts.type);
	if (out->json || (device->facts.up && !carrier))
		emit_bool(out, "carrier", carrier,
			  *device->facts.type ? "no-carrier" : "# no-carrier");
}

struct walk {
	srv6_change_visitor *visit;
	void *arg;
};

int srv6_link_visit_settings(const struct srv6_device *device, const char *master_name,
			     srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	struct link link = { LINK_ALL, device->facts.ifindex, device->facts.master,
			     device->facts.mtu, device->facts.up };

	memcpy(link.name, device->name, sizeof(link.name));
	snprintf(link.master_name, sizeof(link.master_name), "%s", master_name);
	return visit_parts(&link, visit, arg, err);
}

static int visit_device(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_device *device = srv6_model(found);
	const struct walk *walk = arg;
	char master[IFNAMSIZ] = "";

	if (device->facts.master)
		if_indextoname(device->facts.master, master);
	return srv6_link_visit_settings(device, master, walk->visit, walk->arg, err);
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct walk walk = { visit, arg };

	return device_dump(scope, visit_device, &walk, err);
}

static int show_one(struct rtnl_link *link, void *printer, struct srv6_error *err)
{
	struct srv6_device device;

	srv6_device_read(link, &device);
	srv6_print_item_begin(printer, NULL);
	srv6_print_link(printer, &device);
	srv6_print_item_end(printer);
	return 0;
}

static int show(const struct srv6_scope *scope, const struct srv6_change *query,
		struct srv6_printer *printer, struct srv6_error *err)
{
	const struct link *link = srv6_model(query);

	return srv6_link_list(scope->nl, *link->name ? link->name : NULL, show_one, printer, err);
}

static int send_link(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct link *link = srv6_model(change);
	struct rtnl_link *request = rtnl_link_alloc();

	if (!request)
		return srv6_no_memory(err);
	rtnl_link_set_ifindex(request, (int)link->ifindex);
	if (link->has & LINK_MTU)
		rtnl_link_set_mtu(request, link->mtu);
	if (link->has & LINK_MASTER)
		rtnl_link_set_master(request, (int)link->master);
	if (link->has & LINK_STATE)
		srv6_link_write_up(request, link->up);
	if (!srv6_link_send(nl, request, 0, err))
		return 0;
	if (err->errnum == ENETDOWN)
		return srv6_hint(err, "bring the parent device up first");
	if (err->errnum == ERANGE)
		return srv6_hint(err, "a VLAN's MTU cannot exceed its parent's");
	return -1;
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct link *link = srv6_model(change);

	key->number = link->ifindex;
	key->metric = link->has;
}

void link_apply(struct srv6_device *device, const struct srv6_change *change)
{
	const struct link *link = srv6_model(change);

	if (link->has & LINK_MTU)
		device->facts.mtu = link->mtu;
	if (link->has & LINK_STATE)
		device->facts.up = link->up;
	if (link->has & LINK_MASTER)
		device->facts.master = link->master;
}

/* Returns the MTU that a new VLAN, VRF or dummy gets by default. */
static uint32_t usual_mtu(const struct srv6_device *device, const struct srv6_devices *devices)
{
	const struct srv6_device *parent = srv6_devices_named(devices, device->link);

	if (parent && parent->facts.mtu)
		return parent->facts.mtu;
	return device->kind == SRV6_DEVICE_VRF ? VRF_MTU : ETH_DATA_LEN;
}

static void drop_unowned(const struct srv6_export *export, struct srv6_change *change)
{
	struct link *link = srv6_model(change);
	struct srv6_key key = srv6_change_key(change);

	for (key.metric = 1; key.metric <= LINK_ALL; key.metric <<= 1)
		if (!srv6_record_find(&export->record, &key))
			link->has &= ~key.metric;
}

static void export_device(struct srv6_export *export, const struct srv6_device *device,
			  const struct srv6_devices *devices)
{
	const struct srv6_device *master = srv6_devices_indexed(devices, device->facts.master);
	struct srv6_change change;
	struct link *link = settings_of(&change, device);
	char why[64];

	if (!master || master->kind != SRV6_DEVICE_VRF)
		link->has &= ~LINK_MASTER;
	if (export->own)
		drop_unowned(export, &change);
	else if (!srv6_export_names_device(device))
		return;
	else if (device->kind != SRV6_DEVICE_OTHER)
		link->has &= ~(LINK_STATE |
			       (link->mtu == usual_mtu(device, devices) ? LINK_MTU : 0));
	if (!(link->has & LINK_MASTER))
		*link->master_name = '\0';
	if (link->has)
		srv6_export_print(export, &change);
	if (export->own || device->kind != SRV6_DEVICE_OTHER || srv6_device_is_cable(device))
		return;
	snprintf(why, sizeof(why), "no line can make a device of type %s", device->facts.type);
	srv6_export_lack(export, srv6_change_label(&change, (char[SRV6_LABEL_TEXT]){}), why);
}

static int export_links(struct srv6_export *export, struct srv6_error *err)
{
	struct srv6_devices devices;
	const int ret = srv6_devices_load(export->scope.nl, &devices, err);

	if (!ret)
		srv6_for_each_device(device, &devices)
			export_device(export, device, &devices);
	srv6_devices_free(&devices);
	return ret;
}

static bool fulfils(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct link *a = srv6_model(wanted), *b = srv6_model(found);

	return a->mtu == b->mtu && a->master == b->master && a->up == b->up;
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	const struct link *link = srv6_model(wanted);
	const struct srv6_device *device = srv6_devices_indexed(scope->devices, link->ifindex);

	if (device && device->state_given && (link->has & LINK_STATE) &&
	    device->facts.up != link->up)
		return srv6_bad_input(err, "the line that adds '%s' says that it is %s", link->name,
				      device->facts.up ? "up" : "down");
	return 0;
}

/*
 * Turns `line` into the change to make when the line is later removed from the configuration.
 * Usually that change restores the setting's present value, or its default if the device does not
 * exist yet.
 *
 * The exception is a device that is already in the line's VRF. With --adopt, removing the line
 * takes the device out of the VRF. Without --adopt, it changes nothing.
 */
static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	struct link *link = srv6_model(line);
	const bool is_in_place = found && fulfils(line, found);

	if (link->has == LINK_MASTER && is_in_place && link->master && !adopts)
		return false;
	if (found && !(link->has == LINK_MASTER && is_in_place)) {
		*link = *(const struct link *)srv6_model(found);
		return true;
	}
	link->master = 0;
	memset(link->master_name, 0, sizeof(link->master_name));
	link->up = link->has == LINK_STATE;
	if (link->has == LINK_MTU)
		link->mtu = usual_mtu(srv6_devices_indexed(devices, link->ifindex), devices);
	return true;
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	return fulfils(wanted, found) ? SRV6_IDENTICAL : SRV6_CHANGEABLE;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	static const enum srv6_stage stages[LINK_ALL + 1] = {
		[LINK_MTU] = SRV6_STAGE_MTU,
		[LINK_MASTER] = SRV6_STAGE_MASTER,
		[LINK_STATE] = SRV6_STAGE_STATE,
	};
	const struct link *link = srv6_model(change);
	const struct srv6_dependency master = { srv6_device_key(link->master),
						SRV6_REQUIRES_PRESENCE };

	facts->phase = SRV6_PHASE_DEVICES;
	facts->stage = stages[link->has];
	facts->ifindex = link->ifindex;
	srv6_facts_depend_on_device(facts, link->ifindex, SRV6_REQUIRES_PRESENCE, 0);
	if (!link->master)
		return;
	facts->loss_by_change = "would lose its place in a VRF";
	srv6_facts_depend(facts, master);
	srv6_facts_provide(facts, srv6_resource(SRV6_VRF_MEMBERSHIP, link->ifindex, AF_UNSPEC));
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },
	{ "set", SRV6_REPLACE },
	SRV6_SHOW_COMMANDS,
	{ "delete", SRV6_DEL },
	{},
};

const struct srv6_object srv6_link_object = {
	.name = "link",
	.commands = commands,
	.left_out = (const char *const[]){ "property", "xstats", "afstats", NULL },
	.summary = "dummy devices; any device's VRF, MTU and state",
	.help = "Usage: srv6ctl link add NAME type dummy [mtu N] [master VRF] [up|down]\n"
		"       srv6ctl link add NAME link DEV type vlan id N ...\n"
		"       srv6ctl link add NAME type vrf table ID ...\n"
		"       srv6ctl link set [dev] DEV [mtu N] [master VRF | vrf VRF | nomaster] [up|down]\n"
		"       srv6ctl link del NAME\n"
		"       srv6ctl link show [DEV]\n"
		"\n"
		"Joining or leaving a VRF removes the device's routes, nexthops, neighbours and IPv6\n"
		"addresses. An MTU under 1280 removes its whole IPv6 configuration. If a batch\n"
		"fails after either change, its undo restores what was removed.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl link add sr0 type dummy up\n"
		"  srv6ctl link set eth1 master red mtu 9000 up",
	.keywords = keywords,
	.parse = parse,
	.print = print,
	.split = split,
	.label = label,
	.show = show,

	.model_size = sizeof(struct link),
	.is_setting = true,
	.key = get_key,
	.compare = compare,
	.describe = describe,

	.dump = dump,
	.send = send_link,

	.section = "links",
	.is_of_node = true,
	.fields = link_fields,
	.export = export_links,
	.own = own,
	.earlier_value = earlier_value,
};
