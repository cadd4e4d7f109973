// SPDX-License-Identifier: GPL-2.0-only
/*
 * A randomised test of `srv6ctl apply`. It applies a series of random configurations to one node,
 * and checks these properties:
 *
 * - After each apply, the node is in the same state as a fresh node given the same file.
 * - An apply that is refused at its last step leaves the node as it was.
 * - The node's export brings a fresh node to the same state.
 * - A partial apply of a file with mistakes loses no route that the file still has.
 * - If an apply is killed at a random point, the next srv6ctl undoes or finishes its work.
 * - After every apply that exits 0, diff finds nothing.
 *
 * Usage: node-model FIRST_SEED ROUNDS, in an empty directory, with srv6ctl and ip on the PATH. It
 * must run as root, or under `unshare -r`. If the kernel has VRFs, the configurations also include
 * VRFs, VLANs and SIDs.
 */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>

#include "model.h"

#define LINKS 3
#define FILES 4 /* the number of configurations applied to each node */
#define MOST_MICROSECONDS 12000 /* the longest delay before a kill; about the time of an apply */

/*
 * A shell command that prints the node's state in a comparable form. It sorts the lines and hides
 * which address is the primary, since both depend on the node's history. Only the rules are also
 * printed in their real order.
 */
#define STATE                                                                                     \
	"({ " NODE_STATE "ip -o route show table all; ip nexthop; } | grep -v -e 'proto kernel' " \
	"-e l3mdev | sed -E 's/ (linkdown|secondary)//g; s/ +$//' | sort;"                        \
	"{ ip -4 rule; ip -6 rule; } | sed -n /^900/p)"

/*
 * A shell command that lists srv6ctl's routes (protocol 166). For each it prints the prefix, and 1
 * or 0 for whether the route is in the VRF. It keeps only the lines that are also in the file
 * `named`.
 */
#define ROUTES \
	"ip -o route show table all proto 166 | awk '{ print $1, /table 9/ }' | grep -Fxf named | sort"

static bool with_devices;
static unsigned int recovered;

/* The properties of one link on which the other lines of the configuration depend. */
struct link {
	unsigned int number;
	char name[16];
	bool is_up, has_ipv6, is_in_vrf;
};

static void put_sysctl(FILE *file, const char *family, const char *device, const char *leaf)
{
	if (!pick(3))
		fprintf(file, "sysctl set net.%s.conf.%s.%s=%u\n", family, device, leaf, pick(2));
}

/*
 * Writes the lines that configure one link. If `parent` is given, is up and has IPv6, the link is a
 * VLAN on that parent.
 */
static struct link put_link(FILE *file, unsigned int number, const struct link *parent)
{
	static const unsigned int mtus[] = { 1200, 1400, 9000, 9000 };
	struct link link = { number, .is_up = pick(6), .has_ipv6 = true };
	unsigned int mtu = pick(2) ? mtus[pick(ARRAY_SIZE(mtus))] : 0;

	snprintf(link.name, sizeof(link.name), "v%u", number);
	if (parent && parent->is_up && parent->has_ipv6) {
		snprintf(link.name, sizeof(link.name), "tag.%u", 7);
		fprintf(file, "link add %s link %s type vlan id %u\n", link.name, parent->name,
			7 + pick(2));
		mtu = 1300 + 100 * pick(2);
		if (!link.is_up)
			fprintf(file, "link set %s down\n", link.name);
	}
	if (mtu)
		fprintf(file, "link set %s mtu %u\n", link.name, mtu);
	if (link.is_up)
		fprintf(file, "link set %s up\n", link.name);
	link.is_in_vrf = with_devices && !pick(3);
	if (link.is_in_vrf)
		fprintf(file, "link set %s master red\n", link.name);
	link.has_ipv6 = mtu != 1200;
	put_sysctl(file, "ipv4", link.name, "forwarding");
	if (link.has_ipv6) {
		put_sysctl(file, "ipv6", link.name, "forwarding");
		put_sysctl(file, "ipv6", link.name, "seg6_enabled");
		put_sysctl(file, "ipv6", link.name, "keep_addr_on_down");
	}
	return link;
}

static void put_routes(FILE *file, const struct link *link, const char *net, const char *source)
{
	const bool ipv6 = strchr(net, ':');
	const char *vrf = link->is_in_vrf ? " vrf red" : "";
	const unsigned int id = 1 + 2 * link->number + ipv6;
	const bool has_nexthop = pick(2);

	if (has_nexthop)
		fprintf(file, "nexthop add id %u via %s%u dev %s\n", id, net, 7 + pick(2),
			link->name);
	for (unsigned int i = 0; i < 3; i++) {
		if (pick(2))
			continue;
		fprintf(file, ipv6 ? "route add fd10:%u:%u::/48%s" : "route add 10.1%u.%u.0/24%s",
			link->number, i, vrf);
		if (has_nexthop && pick(2))
			fprintf(file, " nhid %u\n", id);
		else
			fprintf(file, " via %s7 dev %s%s%s\n", net, link->name, i ? "" : " src ",
				i ? "" : source);
	}
}

/* Writes up to three addresses of one subnet, and random neighbours and routes for the link. */
static void put_family(FILE *file, const struct link *link, bool ipv6)
{
	char net[16], source[32] = "";

	snprintf(net, sizeof(net), ipv6 ? "fd0%u::" : "10.%u.0.", link->number);
	for (unsigned int host = 1; host <= 3; host++) {
		if (pick(2))
			continue;
		snprintf(source, sizeof(source), "%s%u", net, host);
		fprintf(file, "address add %s/%u dev %s%s\n", source, (ipv6 ? 64 : 24) + !pick(4),
			link->name, ipv6 ? " nodad" : "");
	}
	if (pick(2))
		fprintf(file, "neighbour add %s9 lladdr 2:0:0:0:0:%u dev %s\n", net, pick(2),
			link->name);
	if (!pick(3))
		fprintf(file, "neighbour add proxy %s8 dev %s\n", net, link->name);
	if (!link->is_up)
		return;
	if (pick(2))
		fprintf(file,
			ipv6 ? "route add fd20:%u::/32 dev %s\n" :
			       "route add 10.20.%u.0/24 dev %s\n",
			link->number, link->name);
	if (ipv6 && with_devices && pick(2))
		fprintf(file,
			"route add fc00::%u encap seg6local action End.DT46 vrftable 9 dev %s\n",
			1 + link->number, link->name);
	if (*source)
		put_routes(file, link, net, source);
}

static void write_configuration(void)
{
	FILE *file = create("lines");
	struct link links[LINKS];

	fputs("link set lo up\n", file);
	/* With begin and end lines, apply need not wait to see whether the file is complete. */
	fputs("begin node format 1\n", file);
	if (with_devices)
		fputs("sysctl set net.vrf.strict_mode=1\nlink add red type vrf table 9\n", file);
	put_sysctl(file, "ipv4", "all", "forwarding");
	put_sysctl(file, "ipv6", "all", "forwarding");
	for (unsigned int i = 0; i < LINKS; i++) {
		links[i] = put_link(file, i,
				    i == 2 && with_devices && pick(3) ? &links[pick(2)] : NULL);
		put_family(file, &links[i], false);
		if (links[i].has_ipv6)
			put_family(file, &links[i], true);
	}
	for (unsigned int i = 0; i < 8; i++)
		if (pick(2))
			fprintf(file, "%s rule add priority 900%s%s lookup 7\n", i & 1 ? "-6" : "",
				i & 2 ? "" : " fwmark 5", i & 4 ? "" : " iif v1");
	fputs("end node\n", file);
	fclose(file);
}

/*
 * Enters a new network namespace with three veth links, which stands for a freshly booted node.
 * Returns a descriptor of the namespace, which keeps it alive.
 */
static int boot(void)
{
	require(unshare(CLONE_NEWNET) == 0, "no network namespace can be made");
	shell("for n in 0 1 2; do echo link add name v$n type veth peer name p$n; echo link set p$n up;"
	      "done | ip -batch -");
	return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
}

/*
 * Applies the file to a fresh node, which must end up in the state that is saved in the file
 * `after`. Then returns to the namespace `node`.
 */
static void compare_with_boot(const char *path, int node, const char *failure)
{
	const int fresh = boot();

	require(!shell("srv6ctl apply %1$s >said 2>&1 && srv6ctl diff %1$s >said 2>&1 && " STATE
		       " >before && cmp -s before after",
		       path),
		failure);
	close(fresh);
	require(setns(node, CLONE_NEWNET) == 0, "the node cannot be entered");
}

/*
 * Runs apply --partial on a file with mistakes, and checks that it loses no route. The link and
 * sysctl lines are those of the last apply, since changing a link may legitimately remove routes.
 * The other lines come from the next configuration, and some are changed to name a gateway or a
 * device that does not exist.
 */
static void apply_with_mistakes(void)
{
	static const char *const mistakes[] = { "s/ via 10/ via 11/", "s/ via fd/ via fe/",
						"/^route/s/ dev / dev no/",
						"/^nexthop/s/ dev / dev no/",
						"/^address/s/ dev / dev no/" };

	shell("{ grep -E '^(link|sysctl)' applied; grep -vE '^(link|sysctl)' lines |"
	      "sed '%u~%u{%s}'; } >mistaken; mv lines good; cp mistaken lines",
	      1 + pick(3), 1 + pick(3), mistakes[pick(ARRAY_SIZE(mistakes))]);
	shell("awk '/^route/ { print $3, /vrf red/ }' mistaken >named;" ROUTES " >before");
	require(!shell("if srv6ctl apply --partial mistaken >said 2>&1; then srv6ctl diff mistaken >said 2>&1;"
		       "else [ $? = 3 ] || grep -q 'no line has that address' said; fi"),
		"a partial apply has failed");
	require(!shell(ROUTES " >after; [ -z \"$(comm -23 before after)\" ]"),
		"a partial apply has lost a route");
	shell("mv good lines");
}

static void apply_and_kill(const char *path)
{
	const pid_t pid = fork();

	require(pid >= 0, "no process can be made");
	if (!pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		dup2(STDOUT_FILENO, STDERR_FILENO);
		execlp("srv6ctl", "srv6ctl", "apply", path, NULL);
		_exit(127);
	}
	usleep(pick(MOST_MICROSECONDS) * (with_devices ? 10 : 1));
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
}

/*
 * Makes an apply fail at its last step, and sometimes kills it too. To cause the failure, it
 * appends a rule whose goto jumps backwards. The kernel refuses such a rule, and rules are applied
 * last.
 */
static void apply_refused(void)
{
	shell("mv after before; { cat lines; echo rule add priority 999 goto 5; } >refused");
	if (pick(3)) {
		require(!shell("srv6ctl apply refused 2>&1 | tee said | grep -q 'state is restored'"),
			"a refused apply is not undone");
		return;
	}
	apply_and_kill("refused");
	require(!shell("srv6ctl batch </dev/null 2>said && ! grep -q FAILED said"),
		"a killed apply is not undone");
	recovered += !shell("grep -q 'was killed' said");
}

static void run_round(void)
{
	const int node = boot();

	shell(STATE " >after");
	for (unsigned int i = 0; i < FILES; i++) {
		write_configuration();
		apply_refused();
		require(!shell(STATE " >after; cmp -s before after"), "it is not as before");
		if (i && pick(2))
			apply_with_mistakes();
		if (!pick(3))
			apply_and_kill("lines");
		require(!shell("cp lines applied; srv6ctl apply %s lines >said 2>&1",
			       pick(2) ? "--partial" : ""),
			"a configuration is refused");
		require(!shell("srv6ctl diff lines >said 2>&1"), "a difference is left");
		shell(STATE " >after; srv6ctl export node >exported 2>said");
		if (pick(2))
			compare_with_boot("lines", node, "it is not as after a boot");
		else
			compare_with_boot("exported", node, "its export gives another state");
	}
	close(node);
}

int main(int argc, char **argv)
{
	unsigned int first, rounds;

	if (argc != 3)
		return 1;
	first = strtoul(argv[1], NULL, 10);
	rounds = strtoul(argv[2], NULL, 10);
	setenv("TMPDIR", ".", true);
	use_own_run_directory();
	with_devices = !unshare(CLONE_NEWNET) && kernel_has_vrfs();
	for (seed = first; seed < first + rounds; seed++) {
		srandom(seed);
		run_round();
	}
	printf("%u undone after SIGKILL; %u configurations, %s VRFs and VLANs\n", recovered,
	       rounds * FILES, with_devices ? "with" : "without");
	return 0;
}
