// SPDX-License-Identifier: GPL-2.0-only
/*
 * A randomised test of `srv6ctl batch`. It runs random transactions on random routers, while a
 * simulated routing daemon changes its own routes 100 times a second. A transaction either
 * completes, is refused by the kernel, or gets a signal. Afterwards our objects must all be as
 * before, or all be as `ip -batch` leaves them on an identical router, and the daemon must still
 * have all its routes. Half of the signals are SIGKILL, after which the next srv6ctl must recover.
 *
 * Usage: router-model FIRST_SEED ROUNDS [node], in an empty directory, with srv6ctl and ip on the
 * PATH. With `node`, the transactions also change links, addresses, rules, neighbours and sysctls.
 * It creates network namespaces, so it must run as root, or under `unshare -r`.
 */
#include <sched.h>
#include <signal.h>

#include "model.h"

#define PREFIXES 6
#define NEXTHOPS 4
#define FIRST_GROUP 10U
#define LINES 24
#define UNTOUCHED (-1)
/*
 * The number of filler routes. They make a dump span many datagrams, and make a transaction last
 * long enough to overlap some of the daemon's changes.
 */
#define FILLERS 1500
#define DAEMON_SLOTS 32
#define DAEMON_MICROSECONDS 10000
#define REFUSED "route add 99.0.0.0/8 via 88.8.8.8"

/*
 * Links 0 and 1 work, link 2 may lose its carrier, link 3 may be down, and the daemon uses link 4.
 */
#define LINKS 5
#define OUR_STATE                                                                         \
	"{ ip -o -4 route show table all; ip -o -6 route show table all; ip nexthop; } |" \
	"grep -v -e 'proto kernel' -e 'proto bgp' | sed -e 's/ linkdown//g' -e 's/ dead/&!/g'"
/*
 * A shell command that runs the lines on stdin with `ip -batch`. That accepts neither sysctl lines
 * nor lines that start with -6, so those are run separately.
 */
#define BY_IP                                                                                       \
	"awk -v ip='ip -force -batch -' '/^sysctl/ { close(ip); system(\"sysctl -qw \" $3); next }" \
	"/^-6/ { close(ip); system(\"ip \" $0); next } { print | ip }' 2>/dev/null"
#define WITHOUT_DEAD_PATHS "sed 's/\\\\\\tnexthop [^\\\\]* dead! *//g; s/ *$//'"

enum ending {
	BY_ITSELF,
	BY_REFUSAL,
	BY_SIGNAL,
	ENDINGS
};

struct tally {
	unsigned int made, restored, named, unviewed, recovered;
};

static bool with_node, with_vrf;

static void put_prefix(FILE *file, bool ipv6, unsigned int number)
{
	fprintf(file, ipv6 ? " fd10:%u::/32" : " 10.10.%u.0/24", number);
}

static void put_gateway(FILE *file, bool ipv6, unsigned int link, unsigned int host)
{
	fprintf(file, ipv6 ? " via fd0%u::%u" : " via 10.%u.0.%u", link, host);
	fprintf(file, " dev v%u", link);
}

/*
 * Writes a nexthop ID, three paths or one gateway. At least two paths of a multipath route are on
 * links that work. Nexthops and groups with odd IDs are IPv6.
 */
static void put_paths(FILE *file, bool ipv6)
{
	const unsigned int sort = pick(5);

	if (sort == 0) {
		fprintf(file, " nhid %u", pick(3) ? 2 + 2 * pick(2) - ipv6 : FIRST_GROUP + ipv6);
	} else if (sort == 1) {
		for (unsigned int path = 0; path < 3; path++) {
			fputs(" nexthop", file);
			put_gateway(file, ipv6, path == 1 ? pick(4) : path / 2,
				    2 + 3 * path + pick(3));
			fprintf(file, " weight %u", 1 + pick(3));
		}
	} else {
		put_gateway(file, ipv6, pick(3), 2 + pick(3));
	}
}

static void put_route(FILE *file, const char *verb)
{
	/*
	 * Protocols are given as numbers, because `ip -batch` can mistake a protocol's name for the
	 * last number that it has parsed.
	 */
	static const unsigned int protocols[] = { 3, 4, 77, 166 };
	const bool ipv6 = pick(2);

	fprintf(file, "route %s", verb);
	put_prefix(file, ipv6, pick(PREFIXES));
	fprintf(file, " metric %u", 100 * (1 + pick(2)));
	/*
	 * Only IPv4 routes get a protocol and an MTU. IPv6 routes can merge into a multipath route,
	 * for which a dump shows only one protocol and one MTU.
	 */
	if (!ipv6)
		fprintf(file, " proto %u%s", protocols[pick(4)], pick(4) ? "" : " mtu 1400");
	if (ipv6 && streq(verb, "append"))
		put_gateway(file, ipv6, pick(3), 2 + pick(3));
	else
		put_paths(file, ipv6);
	fputc('\n', file);
}

static void put_nexthop(FILE *file, unsigned int id)
{
	fprintf(file, "nexthop replace id %u", id);
	put_gateway(file, id % 2, pick(2), 2 + pick(3));
	fputc('\n', file);
}

static void put_group(FILE *file, bool ipv6)
{
	fprintf(file, "nexthop replace id %u group %u,%u/%u\n", FIRST_GROUP + ipv6, 2 - ipv6,
		1 + pick(3), 4 - ipv6);
}

static void put_fillers(FILE *file, unsigned int from, unsigned int to, unsigned int host)
{
	for (unsigned int i = from; i < to; i++)
		fprintf(file, "route replace 2001:%x::/32 via fd00::%u dev v0\n", i + 1, host);
}

/*
 * Writes a random rule. Several rules share a priority, and some match a subset of what others
 * match. No rule changes where a packet goes.
 */
static void put_rule(FILE *file, const char *verb)
{
	const bool ipv6 = pick(2);

	fprintf(file, "%srule %s priority %u", ipv6 ? "-6 " : "", verb, 900 + pick(2));
	if (pick(2)) {
		fputs(" to", file);
		put_prefix(file, ipv6, pick(2));
	}
	fprintf(file, "%s lookup %u\n", pick(3) ? "" : " iif v1", 7 + pick(2));
}

/* Host number 1 is the address that the link starts with, and 101 and 201 are in its subnet. */
static void put_address(FILE *file, const char *verb)
{
	const unsigned int link = pick(2), host = 1 + 100 * pick(3);

	if (pick(2))
		fprintf(file, "address %s fd0%u::%u/64 dev v%u nodad\n", verb, link, host, link);
	else
		fprintf(file, "address %s 10.%u.0.%u/24 dev v%u\n", verb, link, host, link);
}

static void put_neighbour(FILE *file, const char *verb)
{
	const unsigned int link = pick(2);
	const bool is_proxy = !pick(3);

	fprintf(file, "neighbour %s%s ", verb, is_proxy ? " proxy" : "");
	fprintf(file, pick(2) ? "fd0%u::%u" : "10.%u.0.%u", link, 50 + pick(2));
	if (!is_proxy)
		fprintf(file, " lladdr 02:00:00:00:00:0%u", 1 + pick(3));
	fprintf(file, " dev v%u\n", link);
}

/*
 * Writes a random link setting or sysctl. Link 0 is never taken down, since every transaction needs
 * the filler routes on it.
 */
static void put_setting(FILE *file)
{
	static const char *const links[] = { "mtu 1200", "mtu 1400", "down",	  "up",
					     "up",	 "nomaster", "master red" };
	static const char *const sysctls[] = {
		"ipv4.ip_forward",
		"ipv4.conf.v1.forwarding",
		"ipv6.conf.all.forwarding",
		"ipv6.conf.v0.forwarding",
		"ipv6.conf.v1.seg6_enabled",
		"ipv6.conf.v1.disable_ipv6",
		"ipv4.conf.v0.promote_secondaries",
	};

	if (pick(2))
		fprintf(file, "link set v1 %s\n", links[pick(ARRAY_SIZE(links) - !with_vrf)]);
	else
		fprintf(file, "sysctl set net.%s=%u\n", sysctls[pick(ARRAY_SIZE(sysctls))],
			pick(2));
}

static void put_node_line(FILE *file, bool only_adds)
{
	const unsigned int sort = pick(only_adds ? 3 : 5);
	const bool deletes = !only_adds && pick(2);

	if (sort == 0)
		put_rule(file, deletes ? "del" : "add");
	else if (sort == 1)
		put_address(file, deletes ? "del" : "add");
	else if (sort == 2)
		put_neighbour(file, deletes ? "del" : "replace");
	else
		put_setting(file);
}

static void write_router(void)
{
	FILE *file = create("router");

	for (unsigned int i = 0; i < LINKS; i++)
		fprintf(file,
			"link add name v%u up type veth peer name p%u\nlink set p%u up\n"
			"address add 10.%u.0.1/24 dev v%u\naddress add fd0%u::1/64 dev v%u nodad\n",
			i, i, i, i, i, i, i);
	for (unsigned int id = 1; id <= NEXTHOPS; id++)
		put_nexthop(file, id);
	put_group(file, false);
	put_group(file, true);
	for (unsigned int i = 0; i < 3 * PREFIXES; i++)
		put_route(file, pick(3) ? "replace" : "append");
	put_fillers(file, 0, FILLERS, 2);
	for (unsigned int i = 0; with_node && i < LINES; i++)
		put_node_line(file, true);
	if (with_vrf)
		fputs("link add red up type vrf table 9\n", file);
	if (pick(2))
		fputs("link set p2 down\n", file);
	if (!pick(3))
		fputs("link set v3 down\n", file);
	fclose(file);
}

static void put_delete(FILE *file)
{
	const bool ipv6 = pick(2);

	fputs("route del", file);
	put_prefix(file, ipv6, pick(PREFIXES));
	fprintf(file, " metric %u", 100 * (1 + pick(2)));
	if (pick(2))
		put_gateway(file, ipv6, pick(2), 2 + pick(3));
	fputc('\n', file);
}

/* If `reckless` is set, the flush names no metric, and so may delete the daemon's routes too. */
static void put_flush(FILE *file, bool reckless)
{
	fputs("route flush", file);
	put_prefix(file, pick(2), pick(PREFIXES));
	if (!reckless)
		fprintf(file, " metric %u", 100 * (1 + pick(2)));
	fputc('\n', file);
}

static void put_line(FILE *file, bool reckless)
{
	static const char *const verbs[] = { "add", "replace", "replace", "change", "append" };
	const unsigned int sort = pick(12);

	if (sort < ARRAY_SIZE(verbs))
		put_route(file, verbs[sort]);
	else if (sort < 7)
		put_delete(file);
	else if (sort < 9)
		put_flush(file, reckless);
	else if (sort == 9)
		put_nexthop(file, 1 + pick(NEXTHOPS + 2));
	else if (sort == 10)
		put_group(file, pick(2));
	else
		fprintf(file, "nexthop del id %u\n",
			pick(2) ? 1 + pick(NEXTHOPS) : FIRST_GROUP + pick(2));
}

static void save_state(const char *path)
{
	shell("{ %s %s; } >%s", with_node ? NODE_STATE : "", OUR_STATE, path);
}

static void enter_new_router(void)
{
	require(unshare(CLONE_NEWNET) == 0, "no network namespace can be made");
	shell(BY_IP " <router");
}

/*
 * Writes the transaction to the file `lines`. It generates random lines, tries them on a spare
 * router, and drops those that are refused there. For BY_REFUSAL, it then adds lines that must
 * fail.
 */
static void write_lines(enum ending ending)
{
	FILE *file = create("candidates");

	for (unsigned int i = 0; i < LINES; i++) {
		put_line(file, ending == BY_REFUSAL);
		if (with_node && pick(2))
			put_node_line(file, false);
		put_fillers(file, i * FILLERS / LINES, (i + 1) * FILLERS / LINES, 3);
	}
	fclose(file);
	enter_new_router();
	shell("srv6ctl batch --force candidates 2>&1 | sed -n 's/.*, line \\([0-9]*\\): .*/\\1d/p' |"
	      "sed -f - candidates >lines");
	if (ending == BY_REFUSAL)
		shell("sed -i '%ui " REFUSED "' lines; echo " REFUSED " >>lines",
		      1 + pick(FILLERS));
}

/*
 * Writes one of the daemon's routes. They have a metric of their own, except that with `intrudes`
 * the IPv4 routes share a prefix and metric with our routes.
 */
static void put_daemons_route(FILE *file, unsigned int slot, bool intrudes)
{
	const bool ipv6 = slot % 2;

	put_prefix(file, ipv6, slot / 2);
	put_gateway(file, ipv6, LINKS - 1, 2);
	fprintf(file, " proto bgp metric %u", intrudes && !ipv6 ? 100 : 20);
}

struct daemon {
	FILE *ip;
	bool intrudes;
	bool has[DAEMON_SLOTS];
};

static void toggle(struct daemon *daemon)
{
	const unsigned int slot = pick(DAEMON_SLOTS);

	fputs(daemon->has[slot] ? "route del" : "route append", daemon->ip);
	put_daemons_route(daemon->ip, slot, daemon->intrudes);
	fputc('\n', daemon->ip);
	fflush(daemon->ip);
	daemon->has[slot] = !daemon->has[slot];
}

/*
 * Checks that the daemon has all its routes. Unless `intrudes` is set, it must also have no others.
 * With `intrudes`, the transaction may remove one of the daemon's routes just before the daemon
 * withdraws it. The undo cannot know of that withdrawal, so it restores the route.
 */
static void check_daemon(struct daemon *daemon)
{
	FILE *file = create("withdrawal");

	pclose(daemon->ip);
	for (unsigned int slot = 0; slot < DAEMON_SLOTS; slot++) {
		if (!daemon->has[slot])
			continue;
		fputs("route del", file);
		put_daemons_route(file, slot, daemon->intrudes);
		fputc('\n', file);
	}
	fclose(file);
	require(!shell("ip -batch withdrawal"), "the daemon has lost a route");
	require(daemon->intrudes || shell("ip route show table all proto bgp | grep ."),
		"a route that the daemon withdrew is back");
}

/*
 * Starts `srv6ctl batch`, with its stderr in the file `said`. The parent truncates that file, since
 * a signal can end the child before it has run at all.
 */
static pid_t start_transaction(void)
{
	FILE *said = create("said");
	const pid_t pid = fork();

	require(pid >= 0, "no process can be made");
	if (pid) {
		fclose(said);
		return pid;
	}
	dup2(fileno(said), STDERR_FILENO);
	execlp("srv6ctl", "srv6ctl", "batch", "lines", NULL);
	_exit(127);
}

/*
 * Runs srv6ctl again after a SIGKILL. Returns 2 if it undid the killed transaction, and UNTOUCHED
 * if that transaction had not begun or had already finished.
 */
static int recover(struct daemon *daemon)
{
	toggle(daemon);
	require(!shell("srv6ctl batch </dev/null 2>said"), "the next srv6ctl has failed");
	return shell("grep -q 'was killed' said") ? UNTOUCHED : 2;
}

/*
 * Runs the transaction while the daemon changes routes, and returns its exit status. srv6ctl
 * catches signals during a transaction. So if a signal other than SIGKILL kills it, the transaction
 * had not begun, and this returns 2, as for a refusal.
 */
static int run_beside(struct daemon *daemon, enum ending ending)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	const pid_t pid = start_transaction();
	int status;

	if (ending == BY_SIGNAL) {
		usleep(pick(3 * DAEMON_MICROSECONDS));
		toggle(daemon);
		kill(pid, seed % 2 ? SIGKILL : signals[pick(ARRAY_SIZE(signals))]);
	}
	while (waitpid(pid, &status, WNOHANG) != pid) {
		usleep(DAEMON_MICROSECONDS / 2);
		toggle(daemon);
		usleep(DAEMON_MICROSECONDS / 2);
	}
	if (WIFSIGNALED(status)) {
		require(ending == BY_SIGNAL && WTERMSIG(status) != SIGSEGV, "srv6ctl has crashed");
		return WTERMSIG(status) == SIGKILL ? recover(daemon) : 2;
	}
	return WEXITSTATUS(status);
}

/*
 * Checks a completed transaction against `ip -batch` on an identical router, with two workarounds.
 * ip's flush misses routes that use a nexthop object, so each flush becomes eight deletes. And an
 * IPv4 route with a nexthop object and no MTU would inherit another route's MTU, so it gets `mtu
 * 0`.
 */
static void check_made(struct tally *tally)
{
	enter_new_router();
	shell("sed '/^route flush/{s/flush/del/; p; p; p; p; p; p; p};"
	      "/^route [a-z]* 10.*nhid/{/mtu/!s/$/ mtu 0/}' lines |" BY_IP);
	save_state("before");
	require(!shell("cmp -s before after"), "it is not what ip makes of those lines");
	tally->made++;
}

/*
 * Checks that the transaction was undone. The comparison ignores the dead paths of multipath
 * routes, since the kernel refuses to add those again. srv6ctl must report a failed undo if, and
 * only if, a dead path was lost.
 */
static void check_undone(struct tally *tally)
{
	const bool names_differences = !shell("grep -q 'UNDOING FAILED' said");

	require(!shell(WITHOUT_DEAD_PATHS " before >a; " WITHOUT_DEAD_PATHS " after | cmp -s a -"),
		"it is not as before");
	require(names_differences ==
			!!shell("[ $(grep -o dead! before | wc -l) = $(grep -o dead! after | wc -l) ]"),
		"it does not say truly whether it is restored");
	if (names_differences)
		tally->named++;
	else if (!shell("grep -q 'kept changing' said"))
		tally->unviewed++;
	else
		tally->restored++;
}

static void run_round(struct tally *tally)
{
	const enum ending ending = pick(ENDINGS);
	struct daemon daemon = { .intrudes = ending == BY_REFUSAL };
	int status;

	write_router();
	write_lines(ending);
	enter_new_router();
	save_state("before");
	daemon.ip = popen("exec ip -force -batch - 2>/dev/null", "we"); /* NOLINT(cert-env33-c) */
	require(daemon.ip, "ip cannot be started");
	for (unsigned int i = 0; i < DAEMON_SLOTS; i++)
		toggle(&daemon);

	status = run_beside(&daemon, ending);
	check_daemon(&daemon);
	save_state("after");
	tally->recovered += !shell("grep -q 'was killed' said");
	if (status == UNTOUCHED)
		status = shell("cmp -s before after") ? 0 : 2;
	require(status == 2 || (status == 0 && ending != BY_REFUSAL), "the exit status is wrong");
	if (status)
		check_undone(tally);
	else
		check_made(tally);
}

int main(int argc, char **argv)
{
	struct tally tally = {};
	unsigned int first, rounds;

	if (argc != 3 && argc != 4)
		return 1;
	use_own_run_directory();
	with_node = argc == 4;
	with_vrf = with_node && !unshare(CLONE_NEWNET) && kernel_has_vrfs();
	first = strtoul(argv[1], NULL, 10);
	rounds = strtoul(argv[2], NULL, 10);
	setenv("TMPDIR", ".", true);
	for (seed = first; seed < first + rounds; seed++) {
		srandom(seed);
		run_round(&tally);
	}
	printf("%u made, %u restored, %u restored but for dead paths, %u refused for want of a view; %u undone after SIGKILL\n",
	       tally.made, tally.restored, tally.named, tally.unviewed, tally.recovered);
	return 0;
}
