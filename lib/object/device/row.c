// SPDX-License-Identifier: GPL-2.0-only
/*
 * The callbacks of struct srv6_object that all kinds of network device share.
 *
 * A device's key is its ifindex. If a file adds a device, srv6ctl chooses the ifindex beforehand
 * and creates the device with it, so that the requests of later lines can be built before the
 * device exists. A device that is deleted and recreated keeps its ifindex. apply marks its own
 * devices by putting them in the link group SRV6_OWNER.
 */
#include "row.h"

void device_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct srv6_device *device = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "device '%.*s'", IFNAMSIZ, device->name);
}

/*
 * A dummy is printed as a `link` command, in which its name may need the keyword `dev` before it.
 */
static void print_name(struct emitter *out, const struct srv6_device *device)
{
	const bool is_of_link = device->kind == SRV6_DEVICE_DUMMY;

	emit_word(out, "ifname", is_of_link ? link_name_keyword(device->name) : "", device->name);
}

/* Prints the device's name, and only those keywords that the command `verb` accepts. */
static void print_for(struct srv6_printer *printer, const struct srv6_change *change,
		      enum srv6_verb verb)
{
	print_name(&printer->out, srv6_model(change));
	if (verb != SRV6_DEL)
		srv6_print_keywords(printer, change->object->keywords, srv6_model(change),
				    SRV6_VERB(verb));
}

void device_print(struct srv6_printer *printer, const struct srv6_change *change)
{
	print_for(printer, change, printer->out.json ? SRV6_ADD : change->verb);
}

int device_preview(const struct srv6_scope *scope, const struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	srv6_print_item_begin(printer, srv6_verb_name(change->object, change->verb));
	print_for(printer, change, SRV6_ADD);
	srv6_print_item_end(printer);
	return 0;
}

void device_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct srv6_device *device = srv6_model(change);

	key->number = device->facts.ifindex;
}

bool device_matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct srv6_device *named = srv6_model(selector), *device = srv6_model(found);

	return !*named->name || streq(named->name, device->name);
}

void srv6_device_to_change(const struct srv6_device *device, struct srv6_change *found)
{
	const struct device_type *type = device_type_of(device->kind);

	srv6_found_init(found, type ? type->object : &srv6_device_object, NULL);
	memcpy(srv6_model(found), device, sizeof(*device));
}

static int visit_all(const struct srv6_devices *devices, srv6_change_visitor *visit, void *arg,
		     struct srv6_error *err)
{
	struct srv6_change found;

	srv6_for_each_device(device, devices) {
		srv6_device_to_change(device, &found);
		if (visit(&found, arg, err))
			return -1;
	}
	return 0;
}

int device_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct srv6_devices devices;
	int ret;

	if (scope->devices)
		return visit_all(scope->devices, visit, arg, err);
	ret = srv6_devices_load(scope->nl, &devices, err);
	if (!ret)
		ret = visit_all(&devices, visit, arg, err);
	srv6_devices_free(&devices);
	return ret;
}

int device_send(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);

	if (change->verb == SRV6_DEL)
		return srv6_link_del(nl, device->name, err);
	if (change->verb == SRV6_CHANGE)
		return srv6_device_set(nl, device, err);
	if (device->kind == SRV6_DEVICE_OTHER)
		return srv6_refused(err, 0, "device '%s' is gone", device->name);
	/*
	 * An undo (is_exact) creates the device down, so that its old sysctls can be restored
	 * before the kernel gives it addresses.
	 */
	device->facts.up &= !change->is_exact;
	return srv6_device_add(nl, device, err);
}

void srv6_device_apply(struct srv6_device *device, const struct srv6_change *change)
{
	const struct srv6_device *to = srv6_model(change);

	if (change->object == &srv6_link_object) {
		link_apply(device, change);
		return;
	}
	device->facts.up = to->facts.up;
	device->facts.group = to->facts.group;
	device->reorder_hdr = to->reorder_hdr;
}

/*
 * Looks up a VLAN's parent. The command may have used an alternative name, which is replaced by the
 * real name, since that is what the kernel will report.
 */
static int resolve_parent(struct srv6_device *device, const struct srv6_devices *devices,
			  struct srv6_error *err)
{
	struct srv6_device parent;

	if (!*device->link)
		return 0;
	if (srv6_device_get(NULL, devices, device->link, SRV6_DEVICE_OTHER, &parent, err))
		return -1;
	device->facts.parent = parent.facts.ifindex;
	memcpy(device->link, parent.name, sizeof(device->link));
	return 0;
}

/*
 * Records a `link set` in `devices`. A later `vlan set` sends the up or down state that it finds in
 * `devices`, so it would revert the `link set` if that were not recorded.
 */
static int follow_link(struct srv6_devices *devices, const struct srv6_change *change,
		       struct srv6_error *err)
{
	struct srv6_device device = *srv6_devices_indexed(devices, srv6_change_key(change).number);

	link_apply(&device, change);
	return srv6_devices_put(devices, &device, err);
}

int srv6_devices_follow(struct srv6_devices *devices, struct srv6_change *change,
			struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);
	const struct srv6_device *namesake;

	if (!srv6_object_makes_devices(change->object))
		return 0;
	if (change->object == &srv6_link_object)
		return follow_link(devices, change, err);
	if (change->verb == SRV6_DEL) {
		srv6_devices_remove_stack(devices, device->name);
		return 0;
	}
	if (change->verb == SRV6_ADD) {
		if (resolve_parent(device, devices, err))
			return -1;
		/*
		 * If the name is taken, the kernel will refuse this line, so keep the old device.
		 */
		namesake = srv6_devices_named(devices, device->name);
		if (namesake) {
			device->facts.ifindex = namesake->facts.ifindex;
			return 0;
		}
	}
	return srv6_devices_put(devices, device, err);
}

/*
 * Returns true if apply may reuse the existing device `namesake`, or delete and recreate it, for a
 * line that declares a device of this kind with the same name.
 */
static bool may_give_way(const struct srv6_device *namesake, enum srv6_device_kind kind)
{
	if (namesake->kind == SRV6_DEVICE_DUMMY)
		return kind == SRV6_DEVICE_DUMMY || srv6_device_is_ours(namesake);
	return namesake->kind != SRV6_DEVICE_OTHER;
}

int srv6_devices_declare(struct srv6_devices *wanted, const struct srv6_devices *present,
			 struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);
	const struct srv6_device *namesake = srv6_devices_named(present, device->name);

	if (namesake && !may_give_way(namesake, device->kind))
		return srv6_bad_input(err, "device '%s' exists, and is not a %s", device->name,
				      srv6_device_kind_name(device->kind));
	if (namesake)
		device->facts.ifindex = namesake->facts.ifindex;
	device->facts.group = SRV6_OWNER;
	/* Ignore a missing parent here, since another line may create it. */
	resolve_parent(device, present, &(struct srv6_error){});
	return srv6_devices_put(wanted, device, err);
}

/* srv6_devices_declare() has already entered the device in scope->devices, with its ifindex. */
int device_own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(wanted);

	device->facts.group = SRV6_OWNER;
	if (!device->state_given)
		device->facts.up = true;
	if (srv6_device_index(scope->devices, device->name, &device->facts.ifindex, err))
		return -1;
	return resolve_parent(device, scope->devices, err);
}

int device_split(const struct srv6_change *change, const struct srv6_scope *scope,
		 srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	const struct srv6_device *whole = srv6_model(change);
	struct srv6_change part;
	struct srv6_device *device = srv6_model(&part);

	if (change->verb != SRV6_ADD)
		return visit(change, arg, err);
	srv6_device_to_change(whole, &part);
	device->mtu_given = false;
	device->facts.mtu = 0;
	memset(device->master, 0, sizeof(device->master));
	if (visit(&part, arg, err))
		return -1;
	return link_visit_given(whole, scope, visit, arg, err);
}

void device_inherit(struct srv6_change *wanted, const struct srv6_change *found, bool adopts)
{
	const struct srv6_device *present = srv6_model(found);
	struct srv6_device *device = srv6_model(wanted);

	if (!adopts)
		device->facts.group = present->facts.group;
	if (!device->state_given)
		device->facts.up = present->facts.up;
}

/*
 * The state (up or down) is compared only if the line gives one. The MTU and the VRF are not
 * compared here, since they are separate objects; see link.c.
 */
enum srv6_likeness device_compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct srv6_device *a = srv6_model(wanted), *b = srv6_model(found);

	if (a->kind != b->kind || a->table != b->table || a->id != b->id ||
	    a->protocol != b->protocol || a->facts.parent != b->facts.parent)
		return SRV6_INCOMPATIBLE;
	if (a->reorder_hdr != b->reorder_hdr || (a->state_given && a->facts.up != b->facts.up))
		return SRV6_CHANGEABLE;
	return a->facts.group == b->facts.group ? SRV6_IDENTICAL : SRV6_EQUIVALENT;
}

void device_describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct srv6_device *device = srv6_model(change);
	const struct srv6_link_facts *link = &device->facts;
	const struct srv6_dependency master = { srv6_device_key(link->master),
						.endangered_by = SRV6_GONE };
	const bool comes_up = change->verb == SRV6_ADD && link->up;
	struct srv6_key name = srv6_resource(SRV6_DEVICE_NAME, 0, AF_UNSPEC);
	struct srv6_key tag = srv6_resource(SRV6_VLAN_TAG, link->parent, AF_UNSPEC);

	facts->maker = srv6_device_is_ours(device) ? SRV6_MADE_BY_APPLY : SRV6_MADE_BY_OTHER;
	facts->phase = SRV6_PHASE_DEVICES;
	facts->stage = SRV6_STAGE_MAKE;
	facts->ifindex = link->ifindex;
	facts->is_irrecoverable = device->kind == SRV6_DEVICE_OTHER;
	facts->loss_with_dependency = facts->loss_by_change = "would be deleted";

	srv6_facts_depend_on_device(facts, link->parent,
				    comes_up ? SRV6_REQUIRES_UP : SRV6_REQUIRES_PRESENCE, 0);
	if (link->master)
		srv6_facts_depend(facts, master);

	memcpy(name.bytes, device->name, strlen(device->name));
	tag.metric = (uint32_t)device->protocol << 16 | device->id;
	srv6_facts_provide(facts, name);
	if (device->kind == SRV6_DEVICE_VLAN && link->parent)
		srv6_facts_provide(facts, tag);
	if (device->kind == SRV6_DEVICE_VRF)
		srv6_facts_provide(facts,
				   srv6_resource(SRV6_VRF_OF_TABLE, device->table, AF_UNSPEC));
}

static void export_device(struct srv6_export *export, const struct srv6_device *device)
{
	const struct device_type *type = device_type_of(device->kind);
	struct srv6_change found;
	const char *why = NULL;

	srv6_device_to_change(device, &found);
	if (!type || !srv6_export_covers(export, &found))
		return;
	if (type->why_undescribed)
		why = type->why_undescribed(device);
	if (why)
		srv6_export_leave_out(export, &found, why);
	else
		srv6_export_print(export, &found);
}

/* Exports devices in the order of their stacking depth, so that a parent precedes its VLANs. */
int device_export(struct srv6_export *export, struct srv6_error *err)
{
	struct srv6_devices devices;
	const int ret = srv6_devices_load(export->scope.nl, &devices, err);

	for (unsigned int level = 0; !ret && level <= MAX_STACKED; level++)
		srv6_for_each_device(device, &devices)
			if (srv6_devices_depth(&devices, device->facts.ifindex) == level)
				export_device(export, device);
	srv6_devices_free(&devices);
	return ret;
}

const struct srv6_object srv6_device_object = {
	.name = "device",
	DEVICE_OPERATIONS,
};
