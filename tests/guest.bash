# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helper functions for the scripts that the tests run inside a guest.

trap 'echo "failed: $BASH_COMMAND" >&2' ERR
set -E
files=/proc/net/srv6bench
# shellcheck disable=SC2034 # the tests use it
NOTHING=$'begin node format 1\nend node' # the empty configuration

# is ACTUAL EXPECTED: checks that the two strings are equal. EXPECTED may not be empty, because a
# command that crashes also prints nothing. Use `silent` to check for empty output.
is() {
	[[ -n $2 ]] || { echo 'is: nothing is expected' >&2 && return 1; }
	[[ $1 == "$2" ]] || { printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2 && return 1; }
}
# has ACTUAL PART: checks that ACTUAL contains PART.
has() {
	[[ $1 == *"$2"* ]] || { printf 'expected: ...%s...\n     got: %s\n' "$2" "$1" >&2 && return 1; }
}

# silent COMMAND...: checks that the command succeeds and prints nothing on stdout.
silent() {
	local text
	text=$("$@") || { echo "$*: status $?" >&2 && return 1; }
	[[ -z $text ]] || { echo "$*: expected no output, and got: $text" >&2 && return 1; }
}

# with_stderr COMMAND...: runs the command with its stderr redirected to stdout.
with_stderr() {
	"$@" 2>&1
}

# fails STATUS TEXT COMMAND...: checks that the command exits with STATUS and prints TEXT, on either
# stdout or stderr.
fails() {
	local status=0 text
	text=$("${@:3}" 2>&1) || status=$?
	has "$text" "$2" && is "$status" "$1"
}

dummies() {
	printf 'link add %s up type dummy\n' "$@" | ip -batch -
}

nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# Puts a copy of srv6ctl on PATH that any user can run, even if the build directory is private.
public_srv6ctl() {
	install -D "$(command -v srv6ctl)" /run/public/srv6ctl
	PATH=/run/public:$PATH
}

load_module() {
	[[ -d $files ]] || insmod "$SRV6BENCH_MODULE"
}

# Sets up a router with the sinks `in` and `out`. It encapsulates packets for b::/64, and sends them
# through `out`.
router() {
	load_module
	echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
	ip -batch - <<-END
		link add in up type srv6sink
		link add name out up type srv6sink
		sr tunsrc set 12:3::2
		route add f1::/16 via fe80::1 dev out
		route add b::/64 encap seg6 mode encap segs f1:: dev out
	END
}

# probe LINE: writes the line to the module's control file, and prints the module's result.
probe() {
	echo "$1" >$files/control || { cat $files/result >&2 && return 1; }
	cat $files/result
}

# refused LINE REASON: checks that the module rejects the line with an error that contains REASON.
refused() {
	if dd of=$files/control bs=4096 iflag=fullblock <<<"$1" 2>/dev/null; then
		echo "accepted: $1" >&2
		return 1
	fi
	has "$(<$files/result)" "error: " && has "$(<$files/result)" "$2"
}

# start_long_run LINE [TICKS]: starts a measurement that would take minutes, in the background, and
# sets $running to its process id. Returns once that process has used TICKS clock ticks of CPU time
# in the kernel.
start_long_run() {
	local ticks=0 stat
	set -m
	(exec /bin/echo "$1 samples=10000000 warmup=10000000" >$files/control 2>/dev/null) &
	running=$!
	set +m
	while ((ticks < ${2:-100})); do
		read -ra stat </proc/$running/stat
		ticks=${stat[14]}
	done
}

# Prints the kernel state that srv6ctl can change, as `ip` shows it. The routes that the kernel adds
# for a device's own link-local address are left out, since they appear some time after the device.
kernel_state() {
	local state
	# Bash does not stop at a failure inside $(...). So if the state cannot be read, print a
	# random text, which makes any comparison with another state fail.
	state=$(ip -d -batch - <<<'route show table all
		nexthop show
		neigh show nud permanent
		sr tunsrc show
		sr hmac show
		link show') || state="unreadable $SRANDOM"
	grep -vE '^[a-z]+ (fe80|ff00)::[^ ]* dev .*proto kernel' <<<"$state"
	ip -o addr show scope global | sed 's/ tentative//'
}

# passes ADDRESS, dropped ADDRESS: these check that the router that `router` has set up forwards, or
# drops, a packet for ADDRESS.
passes() {
	probe "packet dev=in dst=$1 samples=1 warmup=0 counters=off" >/dev/null
}
dropped() {
	refused "packet dev=in dst=$1 samples=1 warmup=0 counters=off" dropped
}

# Prints the last forwarded packet as a pcap file, for `tcpdump -r`.
captured() {
	local size
	size=$(wc -c < <(cat $files/output))
	printf -v size '\\x%02x\\x%02x\\0\\0' $((size & 255)) $((size >> 8))
	printf '%b' '\xd4\xc3\xb2\xa1\x02\0\x04\0\0\0\0\0\0\0\0\0\0\0\x01\0\x01\0\0\0\0\0\0\0\0\0\0\0' "$size$size"
	cat $files/output
}
