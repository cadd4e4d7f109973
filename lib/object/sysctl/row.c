// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `sysctl` object: the sysctls under `net`. Four things need care:
 *
 *  - Writing some sysctls overwrites others; see srv6_sysctl_follow(). So `all` is written first,
 *    then `default`, and then each device's own.
 *  - In a dotted name, sysctl(8) writes a dot in a device's name as a slash, as in eth1/100. Both
 *    that spelling and eth1.100 are accepted.
 *  - net.vrf.strict_mode exists only once the vrf module is loaded. Until then srv6ctl reads it as
 *    0, and loads the module before writing it.
 *  - A sysctl that only root may read, such as tcp_fastopen_key, is treated as a secret.
 */
#include <errno.h>
#include <glob.h>
#include <netlink/route/link.h>
#include <srv6/device.h>
#include <srv6/entry.h>
#include <srv6/file.h>
#include <srv6/netns.h>
#include <srv6/sysctl.h>
#include <srv6/udev.h>
#include <sys/stat.h>

#include "sysctl.h"

#define ROOT "/proc/sys/"
#define IP_FORWARD "net/ipv4/ip_forward"
#define ALL_FORWARDING "net/ipv4/conf/all/forwarding"
#define ALL_REDIRECTS "net/ipv4/conf/all/accept_redirects"
#define MOST_WRITES 5
#define STRICT_MODE "net/vrf/strict_mode"

/*
 * The components of a path of the form net/FAMILY/GROUP/DEVICE/LEAF, where GROUP is conf or neigh,
 * and DEVICE may also be `all` or `default`. They are all empty for any other path.
 */
struct parts {
	char family[16], group[8], device[IFNAMSIZ], leaf[64];
};

static struct parts parts_of(const char *path)
{
	struct parts parts;
	int end = 0;

	sscanf(path, "net/%15[^/]/%7[^/]/%15[^/]/%63[^/]%n", parts.family, parts.group,
	       parts.device, parts.leaf, &end);
	if (!end || path[end] || (!streq(parts.group, "conf") && !streq(parts.group, "neigh")))
		return (struct parts){};
	return parts;
}

static bool is_of_one_device(const struct parts *parts)
{
	return *parts->device && !streq(parts->device, "all") && !streq(parts->device, "default");
}

static void swap_separators(char *name)
{
	for (; *name; name++)
		if (*name == '.' || *name == '/')
			*name = *name == '.' ? '/' : '.';
}

/*
 * Converting a dotted name to a path also turns the dots of a device name, such as eth1.100, into
 * slashes. This changes those back, which is safe since a device name cannot contain a slash.
 */
static void join_device(char *path)
{
	char *group = strstr(path, "/conf/") ?: strstr(path, "/neigh/");
	const char *leaf = strrchr(path, '/');

	if (!group)
		return;
	for (char *at = strchr(group + 1, '/') + 1; at < leaf; at++)
		if (*at == '/')
			*at = '.';
}

static int name_to_path(const char *name, size_t len, struct sysctl *sysctl, struct srv6_error *err)
{
	char *path = sysctl->path;

	snprintf(path, sizeof(sysctl->path), "%.*s", (int)len, name);
	if (starts_with(path, "net."))
		swap_separators(path);
	if (!starts_with(path, "net/"))
		return srv6_bad_input(err, "only sysctls under 'net' are taken, not '%.*s'",
				      (int)len, name);
	join_device(path);
	if (len >= sizeof(sysctl->path) || strstr(path, "/../") || strstr(path, "/./") ||
	    strstr(path, "//") || strchr(path, ' '))
		return srv6_bad_input(err,
				      "'%.*s' is no sysctl's name; a line sets one, as NAME=VALUE",
				      (int)len, name);
	if (streq(path, IP_FORWARD))
		memcpy(path, ALL_FORWARDING, sizeof(ALL_FORWARDING));
	return 0;
}

static const char *path_to_name(const struct sysctl *sysctl, char name[sizeof(sysctl->path)])
{
	snprintf(name, sizeof(sysctl->path), "%s",
		 streq(sysctl->path, ALL_FORWARDING) ? IP_FORWARD : sysctl->path);
	swap_separators(name);
	return name;
}

/* Stores `text` as the value, with one space between its words. Returns false if it is too long. */
static bool set_value(struct sysctl *sysctl, char *text)
{
	size_t len = 0;
	char *rest;

	memset(sysctl->value, 0, sizeof(sysctl->value));
	for (const char *word = strtok_r(text, " \t\r\n", &rest); word;
	     word = strtok_r(NULL, " \t\r\n", &rest)) {
		len += strlen(word) + 1;
		srv6_append(sysctl->value, sizeof(sysctl->value), "%s%s", *sysctl->value ? " " : "",
			    word);
	}
	return len <= sizeof(sysctl->value);
}

/*
 * Checks that the sysctl exists and can be read and set. Its device may not have been created yet,
 * and then the same sysctl of the loopback device is checked instead.
 */
static int check_exists(const struct sysctl *sysctl, enum srv6_verb verb, struct srv6_error *err)
{
	const struct parts parts = parts_of(sysctl->path);
	char path[PATH_MAX], name[sizeof(sysctl->path)];
	struct stat info;

	if (streq(sysctl->path, STRICT_MODE))
		return 0;
	srv6_path(path, ROOT "%s", sysctl->path);
	if (is_of_one_device(&parts) && access(path, F_OK))
		srv6_path(path, ROOT "net/%s/%s/lo/%s", parts.family, parts.group, parts.leaf);
	path_to_name(sysctl, name);
	if (stat(path, &info) || !S_ISREG(info.st_mode)) {
		srv6_bad_input(
			err,
			"there is no sysctl %s here; some come with a module, and some are only in the machine's first namespace",
			name);
		err->errnum = ENOENT;
		return -1;
	}
	if (!(info.st_mode & S_IRUSR) || streq(parts.leaf, "stable_secret"))
		return srv6_bad_input(err, "%s cannot be read back, so set it with sysctl(8)",
				      name);
	if (verb != SRV6_LIST && !(info.st_mode & S_IWUSR))
		return srv6_bad_input(err, "%s is read-only here", name);
	return 0;
}

static int resolve_device(struct sysctl *sysctl, const struct srv6_scope *scope,
			  struct srv6_error *err)
{
	const struct parts parts = parts_of(sysctl->path);
	struct srv6_device device;

	if (!is_of_one_device(&parts))
		return 0;
	if (srv6_device_get(scope->nl, scope->devices, parts.device, SRV6_DEVICE_OTHER, &device,
			    err))
		return -1;
	sysctl->ifindex = device.facts.ifindex;
	/*
	 * Rebuild the path with the device's real name, since the command may have used an altname.
	 */
	memset(sysctl->path, 0, sizeof(sysctl->path));
	snprintf(sysctl->path, sizeof(sysctl->path), "net/%s/%s/%s/%s", parts.family, parts.group,
		 device.name, parts.leaf);
	return 0;
}

/* Parses `NAME=VALUE`. As in sysctl.conf, there may be spaces around the `=` and in the value. */
static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	struct sysctl *sysctl = srv6_model(change);
	char text[2 * sizeof(*sysctl)] = "";
	size_t len;
	char *equals;

	if (change->verb == SRV6_LIST && !words->left)
		return 0;
	while (words->left)
		srv6_append(text, sizeof(text), "%s%s", *text ? " " : "", srv6_words_take(words));
	equals = change->verb == SRV6_LIST ? text + strlen(text) : strrchr(text, '=');
	if (!equals)
		return srv6_bad_input(err, "expected NAME=VALUE, such as net.vrf.strict_mode=1");
	for (len = equals - text; len && text[len - 1] == ' ';)
		len--;
	if (name_to_path(text, len, sysctl, err))
		return -1;
	if (*equals && (!set_value(sysctl, equals + 1) || strpbrk(sysctl->value, "#'\"\\")))
		return srv6_bad_input(err,
				      "a value takes at most %zu bytes, and no quote, '#' or '\\'",
				      sizeof(sysctl->value) - 1);
	if (*equals && !*sysctl->value && !strstr(sysctl->path, "reserved_ports"))
		return srv6_bad_input(err, "the value after '=' is missing");
	return check_exists(sysctl, change->verb, err) ?: resolve_device(sysctl, scope, err);
}

static bool is_secret(const struct srv6_change *change)
{
	const struct sysctl *sysctl = srv6_model(change);
	char path[PATH_MAX];
	struct stat info;

	return !stat(srv6_path(path, ROOT "%s", sysctl->path), &info) && !(info.st_mode & S_IROTH);
}

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct sysctl *sysctl = srv6_model(change);
	char text[sizeof(*sysctl)];

	emit_word(&printer->out, "name", NULL, path_to_name(sysctl, text));
	if (printer->secrets || !is_secret(change)) {
		emit_word(&printer->out, "value", NULL, sysctl->value);
		srv6_append(text, sizeof(text), "=%s", sysctl->value);
	}
	emit_word(&printer->out, NULL, "", text);
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	_Static_assert(sizeof((struct sysctl){}.path) <= SRV6_LABEL_TEXT, "a name is a label");
	path_to_name(srv6_model(change), text);
}

int sysctl_read(const char *path, unsigned int ifindex, struct srv6_change *found,
		struct srv6_error *err)
{
	struct sysctl *sysctl = srv6_model(found);
	char file[PATH_MAX], line[2 * sizeof(sysctl->value)] = "0";

	srv6_found_init(found, &srv6_sysctl_object, NULL);
	*sysctl = (struct sysctl){ .ifindex = ifindex };
	snprintf(sysctl->path, sizeof(sysctl->path), "%s", path);
	errno = 0;
	if (!srv6_read_line(srv6_path(file, ROOT "%s", path), line, sizeof(line))) {
		if (errno != ENOENT)
			return srv6_refused(err, errno, "cannot read %s", file);
		if (!streq(path, STRICT_MODE))
			return 0;
	}
	if (!set_value(sysctl, line))
		return srv6_refused(err, EOVERFLOW, "the value of %s is too long to be put back",
				    file);
	return 1;
}

static int visit_value(const char *path, unsigned int ifindex, srv6_change_visitor *visit,
		       void *arg, struct srv6_error *err)
{
	struct srv6_change found;
	const int exists = sysctl_read(path, ifindex, &found, err);

	return exists > 0 ? visit(&found, arg, err) : exists;
}

bool sysctl_spreads(const char *family, const char *leaf)
{
	if (!streq(family, "ipv6"))
		return streq(family, "ipv4") && streq(leaf, "forwarding");
	return streq(leaf, "forwarding") || streq(leaf, "force_forwarding") ||
	       streq(leaf, "disable_ipv6") || streq(leaf, "addr_gen_mode") ||
	       streq(leaf, "ignore_routes_with_linkdown");
}

static bool writes_every_device(const struct parts *parts)
{
	return streq(parts->device, "all") && sysctl_spreads(parts->family, parts->leaf);
}

/*
 * Returns true for a `default` sysctl that the kernel also copies to each device on which nobody
 * has set that sysctl; see the kernel's devinet_copy_dflt_conf().
 */
static bool writes_some_devices(const struct parts *parts)
{
	return streq(parts->device, "default") &&
	       (streq(parts->family, "ipv4") || streq(parts->group, "neigh"));
}

long srv6_sysctl_number(const struct srv6_change *change)
{
	const struct sysctl *sysctl = srv6_model(change);

	return strtol(sysctl->value, NULL, 0);
}

/* Sets the value to 1 or 0. It always returns true, for use in a return statement. */
static bool set_switch(struct sysctl *sysctl, bool on)
{
	memset(sysctl->value, 0, sizeof(sysctl->value));
	*sysctl->value = on ? '1' : '0';
	return true;
}

/* Setting a device's MTU also overwrites its sysctl net.ipv6.conf.DEVICE.mtu. */
static bool follow_link(struct sysctl *sysctl, const struct srv6_change *link)
{
	const struct parts parts = parts_of(sysctl->path);
	struct srv6_device device = {};

	srv6_device_apply(&device, link);
	if (!device.facts.mtu || srv6_change_key(link).number != sysctl->ifindex ||
	    !streq(parts.family, "ipv6") || !streq(parts.leaf, "mtu"))
		return false;
	memset(sysctl->value, 0, sizeof(sysctl->value));
	snprintf(sysctl->value, sizeof(sysctl->value), "%u", device.facts.mtu);
	return true;
}

static bool follow_sysctl(struct sysctl *sysctl, const struct srv6_change *other)
{
	const struct sysctl *written = srv6_model(other);
	const struct parts from = parts_of(written->path), to = parts_of(sysctl->path);

	if (streq(written->path, ALL_FORWARDING) && streq(sysctl->path, ALL_REDIRECTS))
		return set_switch(sysctl, !srv6_sysctl_number(other));
	if (!*to.device || streq(from.device, to.device) || streq(to.device, "all") ||
	    !streq(from.family, to.family) || !streq(from.group, to.group))
		return false;
	if (writes_every_device(&from) && streq(from.leaf, "forwarding") &&
	    streq(to.leaf, "force_forwarding"))
		return !srv6_sysctl_number(other) && set_switch(sysctl, false);
	if (!streq(from.leaf, to.leaf))
		return false;
	if (!writes_every_device(&from))
		return writes_some_devices(&from);
	memcpy(sysctl->value, written->value, sizeof(sysctl->value));
	return true;
}

bool srv6_sysctl_follow(struct srv6_change *setting, const struct srv6_change *other)
{
	if (other->object == &srv6_link_object)
		return follow_link(srv6_model(setting), other);
	return other->object == &srv6_sysctl_object && follow_sysctl(srv6_model(setting), other);
}

/* Visits the sysctl named `leaf` under `all`, under `default` and under each device. */
static int visit_leaves(const struct parts *parts, const char *leaf, srv6_change_visitor *visit,
			void *arg, struct srv6_error *err)
{
	char pattern[PATH_MAX];
	glob_t paths;
	int ret = 0;

	srv6_path(pattern, ROOT "net/%s/%s/*/%s", parts->family, parts->group, leaf);
	if (glob(pattern, GLOB_PERIOD, NULL, &paths) == GLOB_NOSPACE)
		ret = srv6_no_memory(err);
	for (size_t i = 0; !ret && i < paths.gl_pathc; i++) {
		const char *path = paths.gl_pathv[i] + strlen(ROOT);
		const struct parts its = parts_of(path);

		if (!streq(its.device, ".") && !streq(its.device, ".."))
			ret = visit_value(path,
					  is_of_one_device(&its) ? if_nametoindex(its.device) : 0,
					  visit, arg, err);
	}
	globfree(&paths);
	return ret;
}

int srv6_sysctl_read(const struct srv6_change *change, srv6_change_visitor *visit, void *arg,
		     struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(change);

	return visit_value(sysctl->path, sysctl->ifindex, visit, arg, err);
}

int srv6_sysctl_read_related(const struct srv6_change *change, srv6_change_visitor *visit,
			     void *arg, struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(change);
	const struct parts parts = parts_of(sysctl->path);

	if (srv6_sysctl_read(change, visit, arg, err))
		return -1;
	if (!writes_every_device(&parts) && !writes_some_devices(&parts))
		return 0;
	if (visit_leaves(&parts, parts.leaf, visit, arg, err))
		return -1;
	if (streq(sysctl->path, ALL_FORWARDING))
		return visit_value(ALL_REDIRECTS, 0, visit, arg, err);
	if (streq(parts.leaf, "forwarding"))
		return visit_leaves(&parts, "force_forwarding", visit, arg, err);
	return 0;
}

int srv6_sysctl_read_neigh(const char *family, const char *device, unsigned int ifindex,
			   srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	/*
	 * This list omits the sysctls that are only a listed one in another unit. For example,
	 * retrans_time duplicates retrans_time_ms, and using it makes the kernel warn that it is
	 * deprecated.
	 */
	static const char *const leaves[] = {
		"anycast_delay",
		"app_solicit",
		"base_reachable_time_ms",
		"delay_first_probe_time",
		"gc_stale_time",
		"interval_probe_time_ms",
		"locktime",
		"mcast_resolicit",
		"mcast_solicit",
		"proxy_delay",
		"proxy_qlen",
		"retrans_time_ms",
		"ucast_solicit",
		"unres_qlen_bytes",
	};
	char path[PATH_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(leaves); i++)
		if (visit_value(srv6_path(path, "net/%s/neigh/%s/%s", family, device, leaves[i]),
				ifindex, visit, arg, err))
			return -1;
	return 0;
}

void srv6_sysctl_of_device(struct srv6_change *change, const char *family, const char *device,
			   unsigned int ifindex, const char *leaf)
{
	struct sysctl *sysctl = srv6_model(change);

	srv6_found_init(change, &srv6_sysctl_object, NULL);
	*sysctl = (struct sysctl){ .ifindex = ifindex };
	snprintf(sysctl->path, sizeof(sysctl->path), "net/%s/conf/%s/%s", family, device, leaf);
}

unsigned int srv6_sysctl_events(const struct srv6_change *change)
{
	const struct sysctl *sysctl = srv6_model(change);
	const struct parts parts = parts_of(sysctl->path);

	if (!streq(parts.family, "ipv6") || streq(parts.device, "default") ||
	    !srv6_sysctl_number(change))
		return 0;
	if (streq(parts.leaf, "disable_ipv6"))
		return SRV6_IPV6_OFF;
	return streq(parts.leaf, "forwarding") ? SRV6_FORWARDING_ON : 0;
}

static int show(const struct srv6_scope *scope, const struct srv6_change *query,
		struct srv6_printer *printer, struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(query);

	if (!*sysctl->path)
		return sysctl_dump(scope, srv6_print_found, printer, err);
	/* If the user asks for one sysctl by name, print its value even if it is a secret. */
	printer->secrets = true;
	return srv6_sysctl_read(query, srv6_print_found, printer, err);
}

/*
 * Makes the kernel load the vrf module, by asking it to create a VRF with no table. The kernel
 * loads the module first and then refuses the request, so no device is created.
 */
static void load_vrf_module(struct srv6_nl *nl)
{
	struct srv6_error ignored;
	struct rtnl_link *link = srv6_link_new("vrf%d", &ignored);

	if (link && rtnl_link_set_type(link, "vrf"))
		rtnl_link_put(link);
	else if (link)
		srv6_link_send(nl, link, NLM_F_CREATE | NLM_F_EXCL, &ignored);
}

/*
 * Returns true if the values are equal. Numbers are compared by value, since the kernel accepts
 * octal and hexadecimal, but prints decimal.
 */
static bool fulfils(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const char *a = ((const struct sysctl *)srv6_model(wanted))->value;
	const char *b = ((const struct sysctl *)srv6_model(found))->value;

	while (!streq(a, b)) {
		char *a_end, *b_end;

		if (strtoll(a, &a_end, 0) != strtoll(b, &b_end, 0) || a_end == a || b_end == b)
			return false;
		a = a_end;
		b = b_end;
	}
	return true;
}

static int write_value(struct srv6_nl *nl, const struct srv6_change *change, struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(change);
	const bool is_strict_mode = streq(sysctl->path, STRICT_MODE);

	/*
	 * udev may overwrite a new device's sysctls, so wait until udev has handled the device.
	 * apply (is_read_back) does not wait, since it reads the value back and writes it again if
	 * necessary.
	 */
	if (sysctl->ifindex && !sysctl->is_read_back && srv6_udev_await(sysctl->ifindex, err))
		return -1;
	if (is_strict_mode && access(ROOT STRICT_MODE, F_OK))
		load_vrf_module(nl);
	if (!srv6_sysctl_set(sysctl->path, sysctl->value, err))
		return 0;
	if (is_secret(change))
		srv6_refused(err, err->errnum, "cannot set " ROOT "%s", sysctl->path);
	if (err->errnum == EACCES || err->errnum == EPERM) {
		err->errnum = EPERM;
		return srv6_hint(err, "this needs root privilege (CAP_NET_ADMIN)");
	}
	if (is_strict_mode && err->errnum == ENOENT)
		return srv6_hint(err, "this needs Linux 5.9, with CONFIG_NET_VRF");
	if (is_strict_mode && err->errnum == EBUSY)
		return srv6_hint(err, "two VRFs share a table");
	if (sysctl->ifindex && err->errnum == ENOENT && starts_with(sysctl->path, "net/ipv6"))
		return srv6_hint(err, "IPv6 needs an MTU of 1280");
	return -1;
}

/*
 * Writes the sysctl and, for apply, checks that the kernel kept the value. Another program, such as
 * udev, can overwrite the value before it is read back. So it is an error only if the value differs
 * after each of several writes.
 */
static int send_sysctl(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(change);
	struct srv6_change found;

	if (!sysctl->is_read_back)
		return write_value(nl, change, err);
	for (int writes = 0; writes < MOST_WRITES; writes++) {
		int exists;

		if (write_value(nl, change, err))
			return -1;
		exists = sysctl_read(sysctl->path, sysctl->ifindex, &found, err);
		if (exists <= 0 || fulfils(change, &found))
			return exists < 0 ? -1 : 0;
	}
	if (is_secret(change))
		return srv6_refused(
			err, 0,
			"the kernel stores this value in another form; write it as 'srv6ctl sysctl show' prints it");
	return srv6_refused(err, 0, "the kernel keeps %s as %s; write that", sysctl->value,
			    ((const struct sysctl *)srv6_model(&found))->value);
}

/* The key of a device's sysctl has the ifindex and not the name, since a device can be renamed. */
static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct sysctl *sysctl = srv6_model(change);
	const struct parts parts = parts_of(sysctl->path);
	char path[PATH_MAX];

	if (sysctl->ifindex)
		srv6_path(path, "%s/%s/%s", parts.family, parts.group, parts.leaf);
	else
		srv6_path(path, "%s", sysctl->path);
	key->number = sysctl->ifindex;
	srv6_key_digest(key, path, strlen(path));
}

static int read_value(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	return srv6_entry_join(entry, "=", key, value, err);
}

static const struct srv6_field fields[] = {
	{ "name", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{ "value", read_value, NULL, SRV6_FIELD_FIRST, .required = true },
	{},
};

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct sysctl *sysctl = srv6_model(wanted);

	sysctl->is_read_back = true;
	return 0;
}

/*
 * Sets the line's value to the sysctl's present one, to be restored when the line is removed. If
 * the device does not exist yet, the value of `default` is used, which the device will inherit.
 */
static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	struct sysctl *sysctl = srv6_model(line);
	const struct parts parts = parts_of(sysctl->path);
	struct srv6_change usual;
	struct srv6_error unused;
	char path[PATH_MAX];

	srv6_path(path, "net/%s/%s/default/%s", parts.family, parts.group, parts.leaf);
	if (!found && sysctl_read(path, 0, &usual, &unused) <= 0)
		return false;
	memcpy(sysctl->value, ((const struct sysctl *)srv6_model(found ?: &usual))->value,
	       sizeof(sysctl->value));
	return true;
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	return fulfils(wanted, found) ? SRV6_IDENTICAL : SRV6_CHANGEABLE;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct sysctl *sysctl = srv6_model(change);
	const struct parts parts = parts_of(sysctl->path);

	facts->phase = sysctl->ifindex ? SRV6_PHASE_DEVICES : SRV6_PHASE_SYSCTLS;
	/* A sysctl that overwrites those of every device is written first. */
	facts->stage = writes_every_device(&parts) ? SRV6_STAGE_MAKE : SRV6_STAGE_SYSCTLS;
	facts->ifindex = sysctl->ifindex;
	facts->is_secret = is_secret(change);
	facts->needs_ipv6 = streq(parts.family, "ipv6");
	srv6_facts_depend_on_device(facts, sysctl->ifindex, SRV6_REQUIRES_PRESENCE, 0);
}

static const struct srv6_command commands[] = { SRV6_SHOW_COMMANDS, { "set", SRV6_REPLACE }, {} };

const struct srv6_object srv6_sysctl_object = {
	.name = "sysctl",
	.shortest = 2,
	.commands = commands,
	.takes_assignments = true,
	.summary = "the network's sysctls",
	.help = "Usage: srv6ctl sysctl [set|-w] NAME=VALUE\n"
		"       srv6ctl sysctl show [NAME]\n"
		"\n"
		"Only names under 'net' are accepted. With no name, 'show' lists the sysctls that\n"
		"matter to SRv6 and whose values may differ from those after a fresh boot.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl sysctl set net.vrf.strict_mode=1\n"
		"  srv6ctl sysctl set net.ipv6.conf.eth1.100.seg6_enabled=1",
	.has_secrets = true,
	.parse = parse,
	.print = print,
	.label = label,
	.show = show,

	.model_size = sizeof(struct sysctl),
	.is_setting = true,
	.key = get_key,
	.compare = compare,
	.describe = describe,

	.dump = sysctl_dump,
	.send = send_sysctl,

	.section = "sysctls",
	.is_of_node = true,
	.fields = fields,
	.export = sysctl_export,
	.own = own,
	.earlier_value = earlier_value,
};
