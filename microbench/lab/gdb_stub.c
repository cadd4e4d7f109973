// SPDX-License-Identifier: GPL-2.0-only
/*
 * QEMU's GDB stub, over a socket pair. A packet is $TEXT#CHECKSUM, and the GDB manual's "Remote
 * Protocol" has the texts. The stub holds off interrupts and timers while it steps.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>

#include "lab/debugger.h"
#include "lab/machine.h"

#define PACKET_BYTES 4096
#define REQUEST_BYTES 128
#define INTERRUPT "\3"
#define STOPPED_BY_TRAP "T05"

/* The start of the reply to 'g'. */
struct gdb_registers {
	uint64_t rax, rbx, rcx, rdx, rsi, rdi, rbp, rsp, numbered[8];
	uint64_t rip;
	uint32_t eflags, segments[6];
	uint64_t fs_base, gs_base;
} __attribute__((packed));

static int send_bytes(const struct debuggee *debuggee, const char *bytes, struct srv6_error *err)
{
	if (send(debuggee->machine->debug_line, bytes, strlen(bytes), MSG_NOSIGNAL) < 0)
		return machine_report_loss(debuggee->machine, errno == EAGAIN, err);
	return 0;
}

/* The + before it acknowledges the stub's last packet. */
static void append_packet(char packets[REQUEST_BYTES], const char *text)
{
	uint8_t checksum = 0;

	for (const char *at = text; *at; at++)
		checksum += *at;
	srv6_append(packets, REQUEST_BYTES, "+$%s#%02x", text, checksum);
}

static int send_packet(const struct debuggee *debuggee, const char *text, struct srv6_error *err)
{
	char packet[REQUEST_BYTES] = "";

	append_packet(packet, text);
	return send_bytes(debuggee, packet, err);
}

/* Gives the texts of that many packets, which must be all that the stub has been asked for. */
static int receive_packets(const struct debuggee *debuggee, const char **texts, size_t count,
			   struct srv6_error *err)
{
	static char packets[PACKET_BYTES];
	char *next = packets;
	size_t len = 0;

	*packets = '\0';
	while (count) {
		char *start = strchr(next, '$'), *end = start ? strchr(start, '#') : NULL;
		ssize_t got;

		if (end && strlen(end) >= strlen("#00")) {
			*end = '\0';
			*texts++ = start + 1;
			next = end + 1;
			count--;
			continue;
		}
		got = recv(debuggee->machine->debug_line, packets + len, sizeof(packets) - 1 - len,
			   0);
		if (got <= 0) {
			machine_report_loss(debuggee->machine, got < 0 && errno == EAGAIN, err);
			return -1;
		}
		len += got;
		packets[len] = '\0';
	}
	return 0;
}

static int refuse_reply(const char *reply, const char *request, struct srv6_error *err)
{
	return srv6_refused(err, 0, "QEMU's GDB stub answers '%.40s' to '%s'", reply, request);
}

/* Returns the reply, which must start as expected. */
static const char *ask(const struct debuggee *debuggee, const char *request, const char *expected,
		       struct srv6_error *err)
{
	const char *reply;

	if (send_packet(debuggee, request, err) || receive_packets(debuggee, &reply, 1, err))
		return NULL;
	if (starts_with(reply, expected))
		return reply;
	refuse_reply(reply, request, err);
	return NULL;
}

/* Returns false if the reply is too short. */
static bool decode_hex(const char *reply, void *bytes, size_t len)
{
	if (strlen(reply) < 2 * len)
		return false;
	for (size_t i = 0; i < len; i++) {
		const char digits[] = { reply[2 * i], reply[2 * i + 1], '\0' };

		((uint8_t *)bytes)[i] = (uint8_t)strtoul(digits, NULL, 16);
	}
	return true;
}

/* Z sets it, and z clears it. */
static int change_breakpoint(const struct debuggee *debuggee, char letter, struct srv6_error *err)
{
	char request[64];

	snprintf(request, sizeof(request), "%c1,%" PRIx64 ",1", letter, debuggee->breakpoint);
	return ask(debuggee, request, "OK", err) ? 0 : -1;
}

static int attach(struct debuggee *debuggee, struct srv6_error *err)
{
	char stale[PACKET_BYTES] = "";
	const char *report;

	/*
	 * This is the acknowledgement of the last 'c', or the report that the guest was stopped to be
	 * saved. The stub ignores an interrupt until we have acknowledged such a report.
	 */
	recv(debuggee->machine->debug_line, stale, sizeof(stale) - 1, MSG_DONTWAIT);
	if (send_bytes(debuggee, strchr(stale, '$') ? "+" INTERRUPT : INTERRUPT, err) ||
	    receive_packets(debuggee, &report, 1, err))
		return -1;
	return change_breakpoint(debuggee, 'Z', err);
}

static int run_to_breakpoint(struct debuggee *debuggee, struct srv6_error *err)
{
	const char *reply = ask(debuggee, "c", STOPPED_BY_TRAP "thread:", err);
	char request[32];

	if (!reply)
		return -1;
	debuggee->stopped_cpu = strtoul(strchr(reply, ':') + 1, NULL, 16);
	snprintf(request, sizeof(request), "Hg%lx", debuggee->stopped_cpu);
	if (!ask(debuggee, request, "OK", err))
		return -1;
	return change_breakpoint(debuggee, 'z', err);
}

/* Both requests go at once, which saves a round trip in each step. Any other CPU stays stopped. */
static int step(struct debuggee *debuggee, struct registers *before, struct srv6_error *err)
{
	char packets[REQUEST_BYTES] = "", request[32];
	struct gdb_registers got;
	const char *replies[2];

	snprintf(request, sizeof(request), "vCont;s:%lx", debuggee->stopped_cpu);
	append_packet(packets, "g");
	append_packet(packets, request);
	if (send_bytes(debuggee, packets, err) ||
	    receive_packets(debuggee, replies, ARRAY_SIZE(replies), err))
		return -1;
	if (!decode_hex(replies[0], &got, sizeof(got)))
		return refuse_reply(replies[0], "g", err);
	if (!starts_with(replies[1], STOPPED_BY_TRAP))
		return refuse_reply(replies[1], request, err);
	*before = (struct registers){
		.general = { got.rax, got.rcx, got.rdx, got.rbx, got.rsp, got.rbp, got.rsi,
			     got.rdi },
		.ip = got.rip,
		.fs_base = got.fs_base,
		.gs_base = got.gs_base,
	};
	for (size_t i = 0; i < ARRAY_SIZE(got.numbered); i++)
		before->general[R8 + i] = got.numbered[i];
	return 0;
}

static int read_block(struct debuggee *debuggee, uint64_t address, uint8_t *bytes,
		      struct srv6_error *err)
{
	char request[64];
	const char *reply;

	snprintf(request, sizeof(request), "m%" PRIx64 ",%x", address, DEBUGGER_BLOCK);
	reply = ask(debuggee, request, "", err);
	if (!reply)
		return -1;
	return decode_hex(reply, bytes, DEBUGGER_BLOCK) ? 0 : refuse_reply(reply, request, err);
}

static int detach(struct debuggee *debuggee, struct srv6_error *err)
{
	return send_packet(debuggee, "c", err);
}

const struct debugger gdb_stub_debugger = {
	attach, run_to_breakpoint, step, read_block, detach,
};
