// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the kernel's state as a configuration file, for `srv6ctl export`. The output is a `begin`
 * line, a section for each kind of object with dependencies first, and an `end` line.
 *
 * Applying an export must not delete an object that the export could not print, such as an HMAC
 * key. So if apply owns such an object, the export gets a `keep` line, which tells apply not to
 * delete objects of that kind.
 */
#include <srv6/export.h>
#include <srv6/file.h>
#include <srv6/object.h>

#define MAX_NOTES 10

const char *const srv6_extent_names[SRV6_NEXTENTS] = {
	[SRV6_EXTENT_NODE] = "node",
	[SRV6_EXTENT_ROUTES] = "routes",
	[SRV6_EXTENT_IPV4_ROUTES] = "ipv4-routes",
	[SRV6_EXTENT_IPV6_ROUTES] = "ipv6-routes",
};

static const char *extent_name(const struct srv6_export *export)
{
	if (export->scope.family == AF_INET)
		return srv6_extent_names[SRV6_EXTENT_IPV4_ROUTES];
	if (export->scope.family == AF_INET6)
		return srv6_extent_names[SRV6_EXTENT_IPV6_ROUTES];
	return srv6_extent_names[export->node ? SRV6_EXTENT_NODE : SRV6_EXTENT_ROUTES];
}

static bool is_owned(const struct srv6_export *export, const struct srv6_change *found)
{
	struct srv6_key key;

	if (!found)
		return srv6_record_has_kind(&export->record, export->object);
	if (srv6_change_maker(found) == SRV6_MADE_BY_APPLY)
		return true;
	key = srv6_change_key(found);
	return srv6_record_find(&export->record, &key);
}

bool srv6_export_covers(const struct srv6_export *export, const struct srv6_change *found)
{
	if (found->object != export->object)
		return false;
	if (export->own)
		return is_owned(export, found);
	return srv6_change_maker(found) != SRV6_MADE_BY_KERNEL;
}

/*
 * A device that is down and that nobody has configured gets no line. It may not exist after a
 * reboot, and the line would then fail.
 */
bool srv6_export_names_device(const struct srv6_device *device)
{
	const struct srv6_link_facts *facts = &device->facts;

	if (device->kind != SRV6_DEVICE_OTHER || facts->up || facts->master)
		return true;
	return srv6_device_is_cable(device) && facts->ifindex != SRV6_LOOPBACK_IFINDEX &&
	       facts->mtu != ETH_DATA_LEN;
}

bool srv6_protocol_is_daemons(uint32_t proto)
{
	return proto != RTPROT_UNSPEC && proto != RTPROT_BOOT && proto != RTPROT_STATIC &&
	       proto != SRV6_OWNER;
}

static bool has_kind(const struct srv6_export *export, const struct srv6_object *object)
{
	return export->node || !object->is_of_node;
}

/*
 * Prints the export's header and opens the current kind's section, unless that is done already. In
 * JSON a section is an array, but a singleton such as tunsrc is a plain top-level field.
 */
static void open_section(struct srv6_export *export)
{
	struct emitter *out = &export->printer->out;

	if (!export->header_printed) {
		emit_open(out, "", '{');
		emit_string(out, NULL, "begin", extent_name(export));
		emit_number(out, "format", "format", SRV6_EXPORT_FORMAT);
		emit_string(out, "covers", NULL, extent_name(export));
		emit_end_line(out);
		export->header_printed = true;
	}
	if (!export->section_open && export->object->section && !export->object->singleton &&
	    has_kind(export, export->object)) {
		emit_open(out, export->object->section, '[');
		export->section_open = true;
	}
}

void srv6_export_print(struct srv6_export *export, const struct srv6_change *found)
{
	const struct srv6_object *object = found->object;
	struct emitter *out = &export->printer->out;

	open_section(export);
	if (!object->singleton)
		emit_open(out, "", '{');
	if (srv6_change_unsaid_family(found) == AF_INET6)
		emit_string(out, NULL, "", "-6");
	emit_string(out, NULL, object->name, srv6_verb_name(object, found->verb));
	object->print(export->printer, found);
	if (!object->singleton)
		emit_close(out, '}');
	emit_end_line(out);
}

/*
 * Writes a comment into the export that says what was left out and why. The comment is printed with
 * a separate printer, so that it shows the object's protocol, which configuration lines omit.
 */
static void remark(struct srv6_export *export, const struct srv6_change *found, const char *what,
		   const char *why)
{
	const bool json = export->printer->out.json;
	struct srv6_printer printer = { { json ? export->remarks : export->printer->out.file } };
	FILE *file = printer.out.file;

	if (!json) {
		open_section(export);
		fputs("# ", file);
	}
	fprintf(file, "left out, as %s: ", why);
	if (found)
		srv6_print_change(&printer, found);
	else
		fputs(what, file);
	fputc(json ? '\0' : '\n', file);
}

static void tell(struct srv6_export *export, const char *what, const char *why)
{
	export->left_out++;
	if (export->left_out <= MAX_NOTES)
		export->scope.note("%s is left out: %s", what, why);
}

void srv6_export_keep_if_owned(struct srv6_export *export, const struct srv6_change *found)
{
	if (has_kind(export, export->object) && is_owned(export, found))
		export->kept_rows |= 1U << srv6_object_row(export->object);
}

void srv6_export_pass_over(struct srv6_export *export, const struct srv6_change *found,
			   const char *why)
{
	char label[SRV6_LABEL_TEXT];

	if (found)
		srv6_change_label(found, label);
	else
		snprintf(label, sizeof(label), "the %s", export->object->name);
	srv6_export_keep_if_owned(export, found);
	tell(export, label, why);
	remark(export, found, export->object->name, why);
}

void srv6_export_leave_out(struct srv6_export *export, const struct srv6_change *found,
			   const char *why)
{
	export->lacking++;
	srv6_export_pass_over(export, found, why);
}

void srv6_export_lack(struct srv6_export *export, const char *what, const char *why)
{
	export->lacking++;
	tell(export, what, why);
	remark(export, NULL, what, why);
}

static int print_if_covered(const struct srv6_change *found, void *export, struct srv6_error *err)
{
	if (srv6_export_covers(export, found))
		srv6_export_print(export, found);
	return 0;
}

static int export_section(struct srv6_export *export, const struct srv6_object *object,
			  struct srv6_error *err)
{
	int ret;

	export->object = object;
	if (object->export)
		ret = object->export(export, err);
	else
		ret = object->dump(&export->scope, print_if_covered, export, err);
	if (ret)
		return -1;

	open_section(export); /* an empty section is printed too */
	if (export->section_open)
		emit_close(&export->printer->out, ']');
	export->section_open = false;
	return 0;
}

static int export_sections(struct srv6_export *export, bool singletons, struct srv6_error *err)
{
	for (size_t row = srv6_nobjects; row > 0; row--) {
		const struct srv6_object *object = srv6_objects[row - 1];

		if (!(object->section || object->export) || object->singleton != singletons)
			continue;
		if (!has_kind(export, object) && !object->is_named_by_any_export)
			continue;
		if (export_section(export, object, err))
			return -1;
	}
	return 0;
}

static void print_remarks(struct emitter *out, const char *remarks, size_t size)
{
	if (!size)
		return;
	emit_open(out, SRV6_EXPORT_LEFT_OUT, '[');
	for (const char *remark = remarks; remark < remarks + size; remark += strlen(remark) + 1)
		emit_word(out, "", NULL, remark);
	emit_close(out, ']');
}

static void print_kept(struct emitter *out, uint32_t rows)
{
	if (!rows)
		return;
	emit_open(out, "keep", '[');
	for (size_t row = 0; row < srv6_nobjects; row++) {
		if (rows & 1U << row) {
			emit_string(out, "", "keep", srv6_objects[row]->name);
			emit_end_line(out);
		}
	}
	emit_close(out, ']');
}

static void print_end(const struct srv6_export *export, const char *remarks, size_t size)
{
	struct emitter *out = &export->printer->out;

	print_kept(out, export->kept_rows);
	print_remarks(out, remarks, size);
	emit_close(out, '}');
	emit_string(out, NULL, "end", extent_name(export));
	emit_end_line(out);
}

int srv6_export_all(struct srv6_export *export, struct srv6_error *err)
{
	char *remarks = NULL;
	size_t size = 0;
	int ret;

	export->printer->configuration = true;
	export->printer->out.is_read_back = true;
	export->remarks = open_memstream(&remarks, &size);
	if (!export->remarks)
		return srv6_no_memory(err);
	ret = srv6_record_load(&export->record, &export->scope, err);
	/*
	 * Only an export of the whole node or of apply's own objects needs the ownership record.
	 * Any other export ignores a failure to load it, so that an operator can still save the
	 * routes.
	 */
	if (!export->own && !export->node)
		ret = 0;
	if (!ret)
		ret = export_sections(export, true, err);
	if (!ret)
		ret = export_sections(export, false, err);
	ret = srv6_memstream_close(export->remarks, ret, err);
	if (!ret)
		print_end(export, remarks, size);
	srv6_record_free(&export->record);
	free(remarks);
	if (!ret && export->left_out > MAX_NOTES)
		export->scope.note("%zu objects in all are left out", export->left_out);
	return ret;
}
