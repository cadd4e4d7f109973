// SPDX-License-Identifier: GPL-2.0-only
/*
 * Devices in the table of objects.
 *
 * The key is the ifindex. A device that a file will make is given its ifindex beforehand, and is
 * made with it, so that the requests of later lines can be built before it exists. A device that
 * is made again keeps the one that it had. apply marks its devices with the group SRV6_OWNER.
 */
#include "row.h"

void device_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct srv6_device *device = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "device '%.*s'", IFNAMSIZ, device->name);
}

/* The lines of a dummy are `link`'s. */
static void print_name(struct emitter *out, const struct srv6_device *device)
{
	const bool is_of_link = device->kind == SRV6_DEVICE_DUMMY;

	emit_word(out, "ifname", is_of_link ? link_name_keyword(device->name) : "", device->name);
}

static void print_whole(struct emitter *out, const struct srv6_device *device)
{
	const struct device_type *type = device_type_of(device->kind);

	print_name(out, device);
	if (type)
		type->print(out, device, true);
	if (device->mtu_given)
		emit_number(out, "mtu", "mtu", device->facts.mtu);
	if (*device->master)
		emit_word(out, "master", "master", device->master);
	emit_bool(out, "up", device->facts.up, device->facts.up ? "up" : "down");
}

/* The words of `del` and `set` are only those that these commands take. */
void device_print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct srv6_device *device = srv6_model(change);
	struct emitter *out = &printer->out;

	if (out->json || change->verb == SRV6_ADD) {
		print_whole(out, device);
		return;
	}
	print_name(out, device);
	if (change->verb == SRV6_DEL)
		return;
	device_type_of(device->kind)->print(out, device, false);
	emit_string(out, NULL, "", device->facts.up ? "up" : "down");
}

static int check_new(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err)
{
	const struct device_type *type = device_type_of(device->kind);
	struct srv6_devices devices;
	int ret = srv6_devices_load(nl, &devices, err);

	if (!ret && srv6_devices_named(&devices, device->name))
		ret = srv6_refused(err, 0, "device '%s' exists", device->name);
	if (!ret && type->check_new)
		ret = type->check_new(device, &devices, err);
	srv6_devices_free(&devices);
	return ret;
}

int device_preview(const struct srv6_scope *scope, const struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	const struct srv6_device *device = srv6_model(change);

	if (change->verb == SRV6_ADD && check_new(scope->nl, device, err))
		return -1;
	srv6_print_item_begin(printer, srv6_verb_name(change->object, change->verb));
	print_whole(&printer->out, device);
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

static void init_found(struct srv6_change *found, const struct srv6_device *device)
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
		init_found(&found, device);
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
	const struct srv6_device *device = srv6_model(change);

	if (change->verb == SRV6_ADD)
		return srv6_device_add(nl, device, err);
	if (change->verb == SRV6_DEL)
		return srv6_link_del(nl, device->name, err);
	return srv6_device_set(nl, device, err);
}

void device_bases(const struct srv6_change *change, struct srv6_bases *bases)
{
	const struct srv6_device *device = srv6_model(change);

	srv6_bases_add(bases, &srv6_device_object, device->facts.parent, SRV6_TIE_NEEDS);
	srv6_bases_add(bases, &srv6_device_object, device->facts.master, SRV6_TIE_MASTER);
}

/* The words may have an alternative name of the parent, and the kernel will list its own. */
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

int device_track(struct srv6_change *change, struct srv6_devices *devices, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);
	const struct srv6_device *namesake;

	if (change->verb == SRV6_DEL) {
		srv6_devices_remove_stack(devices, device->name);
		return 0;
	}
	if (change->verb == SRV6_ADD) {
		if (resolve_parent(device, devices, err))
			return -1;
		/* The kernel will refuse this line, and the device that has the name stays. */
		namesake = srv6_devices_named(devices, device->name);
		if (namesake) {
			device->facts.ifindex = namesake->facts.ifindex;
			return 0;
		}
	}
	return srv6_devices_put(devices, device, err);
}

/* Whether a device that has the name could be, or be made again as, one of that kind. */
static bool may_give_way(const struct srv6_device *namesake, enum srv6_device_kind kind)
{
	if (namesake->kind == SRV6_DEVICE_DUMMY)
		return kind == SRV6_DEVICE_DUMMY || srv6_device_is_ours(namesake);
	return namesake->kind != SRV6_DEVICE_OTHER;
}

int device_declare(struct srv6_change *change, const struct srv6_devices *present,
		   struct srv6_devices *wanted, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);
	const struct srv6_device *namesake = srv6_devices_named(present, device->name);

	if (namesake && !may_give_way(namesake, device->kind))
		return srv6_bad_input(err, "device '%s' exists, and is no %s", device->name,
				      srv6_device_kind_name(device->kind));
	if (namesake)
		device->facts.ifindex = namesake->facts.ifindex;
	device->facts.group = SRV6_OWNER;
	/* A parent that is not there may be another line's to make. */
	resolve_parent(device, present, &(struct srv6_error){});
	return srv6_devices_put(wanted, device, err);
}

/* The device has been declared, so the scope knows its ifindex. */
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

enum srv6_maker device_maker(const struct srv6_change *found)
{
	return srv6_device_is_ours(srv6_model(found)) ? SRV6_MADE_BY_APPLY : SRV6_MADE_BY_OTHER;
}

enum srv6_phase device_phase(const struct srv6_change *wanted)
{
	return SRV6_PHASE_DEVICES;
}

unsigned int device_rank(const struct srv6_change *wanted, const struct srv6_devices *devices)
{
	const struct srv6_device *device = srv6_model(wanted);

	return srv6_device_rank(devices, device->facts.ifindex, SRV6_STAGE_MAKE);
}

int device_split(const struct srv6_change *change, const struct srv6_scope *scope,
		 srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	const struct srv6_device *whole = srv6_model(change);
	struct srv6_change part;
	struct srv6_device *device = srv6_model(&part);

	if (change->verb != SRV6_ADD)
		return visit(change, arg, err);
	if (srv6_found_copy(&part, change, err))
		return -1;
	device->mtu_given = false;
	device->facts.mtu = 0;
	memset(device->master, 0, sizeof(device->master));
	if (visit(&part, arg, err))
		return -1;
	return link_visit_given(whole, scope, visit, arg, err);
}

struct srv6_sweep device_sweep(const struct srv6_change *change)
{
	const struct srv6_device *device = srv6_model(change);
	const unsigned int effects = device->facts.up ? SRV6_SWEEP_UP : SRV6_SWEEP_DOWN;

	if (change->verb != SRV6_CHANGE || !device->state_given)
		return (struct srv6_sweep){};
	return (struct srv6_sweep){ effects, device->facts.ifindex, .reaches_stack = true };
}

/* A VLAN comes up with its parent, even one that was meant to stay down. */
bool device_is_swept(const struct srv6_change *change, unsigned int effects)
{
	const struct srv6_device *device = srv6_model(change);

	return device->state_given && !device->facts.up && (effects & SRV6_SWEEP_UP);
}

/* Twins agree in all that cannot be changed. The kernel may refuse a second of them. */
static bool are_twins(const struct srv6_device *a, const struct srv6_device *b)
{
	return a->kind == b->kind && a->table == b->table && a->id == b->id &&
	       a->protocol == b->protocol && streq(a->link, b->link);
}

bool device_obstructs(const struct srv6_change *found, const struct srv6_devices *wanted)
{
	const struct srv6_device *device = srv6_model(found);
	const struct srv6_device *namesake = srv6_devices_named(wanted, device->name);

	/* The rest of the directory is other tools' devices, which exist already. */
	if (namesake && srv6_device_is_ours(namesake))
		return !are_twins(namesake, device);
	if (device->kind == SRV6_DEVICE_OTHER || device->kind == SRV6_DEVICE_DUMMY)
		return false;
	srv6_for_each_device(other, wanted)
		if (are_twins(other, device) && srv6_device_is_ours(other))
			return true;
	return false;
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

/* In what srv6_device_set() sends. */
static bool same_settings(const struct srv6_device *a, const struct srv6_device *b)
{
	return a->facts.up == b->facts.up && a->facts.group == b->facts.group &&
	       a->reorder_hdr == b->reorder_hdr;
}

bool device_fulfils(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct srv6_device *a = srv6_model(wanted), *b = srv6_model(found);

	return are_twins(a, b) && same_settings(a, b);
}

/*
 * A line leaves a device's state alone unless it names one. The MTU and the VRF are objects of their
 * own: see link.c.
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

	init_found(&found, device);
	if (!type || !srv6_export_covers(export, &found))
		return;
	if (type->why_undescribed)
		why = type->why_undescribed(device);
	if (why)
		srv6_export_leave_out(export, &found, why);
	else
		srv6_export_print(export, &found);
}

/* A device follows the one that it stands on. */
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

bool device_is_irrecoverable(const struct srv6_change *found, bool orphaned,
			     char label[SRV6_LABEL_TEXT])
{
	const struct srv6_device *device = srv6_model(found);

	snprintf(label, SRV6_LABEL_TEXT, "device %.*s", IFNAMSIZ, device->name);
	return orphaned && device->kind == SRV6_DEVICE_OTHER;
}

bool device_removes_silently(const struct srv6_change *change)
{
	const struct srv6_device *device = srv6_model(change);

	if (change->verb == SRV6_CHANGE)
		return device->state_given && !device->facts.up;
	return change->verb == SRV6_DEL;
}

bool device_is_restored(const struct srv6_change *was, const struct srv6_change *now)
{
	const struct srv6_device *saved = srv6_model(was), *present = srv6_model(now);

	return present->facts.master == saved->facts.master && same_settings(present, saved);
}

/* It is made down, so that it has its old sysctls again before the kernel gives it addresses. */
int device_restore(struct srv6_nl *nl, struct srv6_change *was, struct srv6_change *now,
		   struct srv6_error *err)
{
	struct srv6_device *saved = srv6_model(was);
	const struct srv6_device *present = now ? srv6_model(now) : NULL;

	if (!present && saved->kind == SRV6_DEVICE_OTHER)
		return srv6_refused(err, 0, "device '%s' is gone", saved->name);
	if (!present) {
		saved->facts.up = false;
		return srv6_device_add(nl, saved, err);
	}
	if (present->facts.master != saved->facts.master)
		return srv6_link_set_master(nl, present->name, saved->facts.master, err);
	return srv6_device_set(nl, saved, err);
}

/* A line needs a kind that has commands, so diff shows such a delete as `vrf delete`. */
static void delete_other_kind(struct srv6_change *change)
{
	change->object = vrf_type.object;
}

const struct srv6_object srv6_device_object = {
	.name = "device",
	DEVICE_OPERATIONS,
	.to_delete = delete_other_kind,
};
