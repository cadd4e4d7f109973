// SPDX-License-Identifier: GPL-2.0-only
/*
 * Refuses a testbed set-up that could cut the machine off from the network. The set-up resets the
 * links of its two devices, so neither they nor any device stacked on them may carry a default
 * route or the user's SSH connection. The set-up also turns IPv6 forwarding on, which deletes the
 * default routes that came from router advertisements.
 */
#include <srv6/fib.h>
#include <srv6/file.h>
#include <srv6/testbed.h>

/* The greatest depth to which VLANs, bonds and bridges can be stacked. */
#define MAX_STACK 8

/* The ifindexes of the testbed's two devices, and of every device that is stacked on them. */
struct affected {
	unsigned int indexes[256];
	size_t count;
};

static bool is_affected(const struct affected *affected, unsigned int ifindex)
{
	for (size_t i = 0; i < affected->count; i++)
		if (affected->indexes[i] == ifindex)
			return true;
	return false;
}

/* Adds an ifindex to the set. An ifindex of 0 means no device, and is ignored. */
static void add_affected(struct affected *affected, unsigned int ifindex)
{
	if (!ifindex || is_affected(affected, ifindex))
		return;
	if (affected->count == ARRAY_SIZE(affected->indexes))
		return;
	affected->indexes[affected->count] = ifindex;
	affected->count++;
}

static int add_upper_devices(struct rtnl_link *link, void *arg, struct srv6_error *err)
{
	struct affected *affected = arg;
	struct srv6_link_facts facts;

	srv6_link_read(link, &facts);
	if (is_affected(affected, facts.parent))
		add_affected(affected, facts.ifindex);
	if (is_affected(affected, facts.ifindex))
		add_affected(affected, facts.master);
	return 0;
}

static int find_affected(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			 struct affected *affected, struct srv6_error *err)
{
	add_affected(affected, if_nametoindex(testbed->in));
	add_affected(affected, if_nametoindex(testbed->out));
	/* Each dump of the devices adds at least the next level of the stack. */
	for (int level = 0; level < MAX_STACK; level++)
		if (srv6_link_list(nl, NULL, add_upper_devices, affected, err))
			return -1;
	return 0;
}

/* Fails if the route uses an affected device. `what` describes the route in the error. */
static int refuse_if_affected(const struct affected *affected, const struct srv6_route *route,
			      const char *what, struct srv6_error *err)
{
	char name[IFNAMSIZ] = "";

	for (unsigned int i = 0; i < route->npaths; i++) {
		if (!is_affected(affected, route->paths[i].ifindex))
			continue;
		if_indextoname(route->paths[i].ifindex, name);
		return srv6_bad_input(
			err, "%s carries %s, which the set-up could cut; --force goes on anyway",
			name, what);
	}
	return 0;
}

static int check_default_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	if (route->dst.len)
		return 0;
	if (route->family == AF_INET6 && route->proto == RTPROT_RA)
		return srv6_bad_input(
			err,
			"the IPv6 default route is from a router advertisement, and forwarding would remove it; --force goes on anyway");
	return refuse_if_affected(arg, route, "the default route", err);
}

static int check_ssh_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	return refuse_if_affected(arg, route, "your SSH connection", err);
}

/* Returns the process's parent, or 0 if that cannot be read. */
static pid_t parent_of(pid_t pid)
{
	/* The line is "PID (NAME) STATE PARENT ...", and the name may hold any character. */
	const size_t before_parent = strlen(") S ");
	char path[PATH_MAX], line[512];
	const char *name_end;

	srv6_path(path, "/proc/%d/stat", pid);
	if (!srv6_read_line(path, line, sizeof(line)))
		return 0;
	name_end = strrchr(line, ')');
	if (!name_end || strlen(name_end) <= before_parent)
		return 0;
	return (pid_t)strtol(name_end + before_parent, NULL, 10);
}

/*
 * If `variable` is "SSH_CONNECTION=ADDRESS[%ZONE] ...", stores the client's address and returns
 * true. The string is modified.
 */
static bool parse_ssh_client(char *variable, struct srv6_addr *client)
{
	static const char prefix[] = "SSH_CONNECTION=";
	struct srv6_error ignored;
	char *address;

	if (!starts_with(variable, prefix))
		return false;
	address = variable + strlen(prefix);
	address[strcspn(address, " %")] = '\0';
	return srv6_addr_parse(address, "", AF_UNSPEC, client, &ignored) == 0;
}

static bool read_ssh_client(pid_t pid, struct srv6_addr *client)
{
	char path[PATH_MAX], *variable = NULL;
	bool found = false;
	size_t size = 0;
	FILE *file;

	srv6_path(path, "/proc/%d/environ", pid);
	file = fopen(path, "re");
	if (!file)
		return false;
	while (!found) {
		const ssize_t len = getdelim(&variable, &size, '\0', file);

		if (len <= 0)
			break;
		found = parse_ssh_client(variable, client);
	}
	free(variable);
	fclose(file);
	return found;
}

/* Looks for SSH_CONNECTION in this process and its ancestors, since sudo removes the variable. */
static bool find_ssh_client(struct srv6_addr *client)
{
	for (pid_t pid = getpid(); pid > 1; pid = parent_of(pid))
		if (read_ssh_client(pid, client))
			return true;
	return false;
}

static int check_ssh(struct srv6_nl *nl, struct affected *affected, struct srv6_error *err)
{
	struct srv6_route query;
	struct srv6_addr client;
	int ret;

	if (!find_ssh_client(&client))
		return 0;
	srv6_route_init(&query, client.family);
	query.has = SRV6_HAS_DST;
	query.dst = (struct srv6_prefix){ client, srv6_family_bits(client.family) };
	ret = srv6_fib_lookup(nl, &query, check_ssh_route, affected, err);
	/*
	 * If the look-up fails, this namespace has no route to the client. The SSH connection must
	 * then be in another namespace, which the set-up does not affect.
	 */
	if (ret && err->status != SRV6_BAD_INPUT)
		return 0;
	return ret;
}

int srv6_testbed_check_safe(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			    struct srv6_error *err)
{
	struct affected affected = {};
	struct srv6_route selector;

	if (find_affected(nl, testbed, &affected, err))
		return -1;
	srv6_route_init(&selector, AF_UNSPEC);
	if (srv6_fib_list(nl, &selector, check_default_route, &affected, err))
		return -1;
	return check_ssh(nl, &affected, err);
}
