// SPDX-License-Identifier: GPL-2.0-only
/*
 * A debugger that talks to QEMU's GDB stub over a socket pair. A packet has the form
 * $TEXT#CHECKSUM, and the chapter "Remote Protocol" of the GDB manual defines the commands. The
 * stub holds off interrupts and timers while it single-steps.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>

#include "lab/debugger.h"
#include "lab/machine.h"

#define PACKET_BYTES 4096
#define INTERRUPT "\3"
#define STOPPED_BY_TRAP "T05"

/* The first registers in the stub's reply to the command 'g', which reads all registers. */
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

/* Sends a packet. The leading '+' acknowledges the stub's previous packet. */
static int send_packet(const struct debuggee *debuggee, const char *text, struct srv6_error *err)
{
	char packet[128];
	uint8_t checksum = 0;

	for (const char *at = text; *at; at++)
		checksum += *at;
	snprintf(packet, sizeof(packet), "+$%s#%02x", text, checksum);
	return send_bytes(debuggee, packet, err);
}

/*
 * Receives a packet, and returns its text in a per-thread buffer, or NULL. The stub sends at most
 * one packet for each request, so no data can follow it.
 */
static const char *receive_packet(const struct debuggee *debuggee, struct srv6_error *err)
{
	static __thread char packet[PACKET_BYTES];
	char *start = NULL, *end = NULL;
	size_t len = 0;

	while (!end || strlen(end) < strlen("#00")) {
		const ssize_t got = recv(debuggee->machine->debug_line, packet + len,
					 sizeof(packet) - 1 - len, 0);

		if (got <= 0) {
			machine_report_loss(debuggee->machine, got < 0 && errno == EAGAIN, err);
			return NULL;
		}
		len += got;
		packet[len] = '\0';
		start = strchr(packet, '$');
		end = start ? strchr(start, '#') : NULL;
	}
	*end = '\0';
	return start + 1;
}

/* Sends a request, and returns the reply. Returns NULL unless the reply starts with `expected`. */
static const char *ask(const struct debuggee *debuggee, const char *request, const char *expected,
		       struct srv6_error *err)
{
	const char *reply;

	if (send_packet(debuggee, request, err))
		return NULL;
	reply = receive_packet(debuggee, err);
	if (reply && !starts_with(reply, expected)) {
		srv6_refused(err, 0, "QEMU's GDB stub answers '%.40s' to '%s'", reply, request);
		return NULL;
	}
	return reply;
}

static int ask_for_bytes(const struct debuggee *debuggee, const char *request, void *bytes,
			 size_t len, struct srv6_error *err)
{
	const char *reply = ask(debuggee, request, "", err);

	if (!reply)
		return -1;
	if (strlen(reply) < 2 * len)
		return srv6_refused(err, 0, "QEMU's GDB stub answers '%.40s' to '%s'", reply,
				    request);
	for (size_t i = 0; i < len; i++) {
		const char digits[] = { reply[2 * i], reply[2 * i + 1], '\0' };

		((uint8_t *)bytes)[i] = (uint8_t)strtoul(digits, NULL, 16);
	}
	return 0;
}

/* Sets a breakpoint if `letter` is 'Z', and removes it if `letter` is 'z'. */
static int change_breakpoint(const struct debuggee *debuggee, char letter, uint64_t address,
			     struct srv6_error *err)
{
	char request[64];

	snprintf(request, sizeof(request), "%c1,%" PRIx64 ",1", letter, address);
	return ask(debuggee, request, "OK", err) ? 0 : -1;
}

static int attach(struct debuggee *debuggee, struct srv6_error *err)
{
	char stale[PACKET_BYTES] = "";

	/*
	 * Discard any pending input. It is either the acknowledgement of our last 'c' (continue),
	 * or the stub's report that the guest was stopped to be saved. The stub ignores our
	 * interrupt request until we have acknowledged such a report.
	 */
	recv(debuggee->machine->debug_line, stale, sizeof(stale) - 1, MSG_DONTWAIT);
	if (send_bytes(debuggee, strchr(stale, '$') ? "+" INTERRUPT : INTERRUPT, err) ||
	    !receive_packet(debuggee, err))
		return -1;
	return 0;
}

static int run_to(struct debuggee *debuggee, uint64_t address, struct srv6_error *err)
{
	const char *reply;
	char request[32];

	if (change_breakpoint(debuggee, 'Z', address, err))
		return -1;
	reply = ask(debuggee, "c", STOPPED_BY_TRAP "thread:", err);
	if (!reply)
		return -1;
	debuggee->stopped_cpu = strtoul(strchr(reply, ':') + 1, NULL, 16);
	snprintf(request, sizeof(request), "Hg%lx", debuggee->stopped_cpu);
	if (!ask(debuggee, request, "OK", err))
		return -1;
	return change_breakpoint(debuggee, 'z', address, err);
}

static int read_registers(struct debuggee *debuggee, struct registers *registers,
			  struct srv6_error *err)
{
	struct gdb_registers got = {};

	if (ask_for_bytes(debuggee, "g", &got, sizeof(got), err))
		return -1;
	*registers = (struct registers){
		.general = { got.rax, got.rcx, got.rdx, got.rbx, got.rsp, got.rbp, got.rsi,
			     got.rdi },
		.ip = got.rip,
		.fs_base = got.fs_base,
		.gs_base = got.gs_base,
	};
	for (size_t i = 0; i < ARRAY_SIZE(got.numbered); i++)
		registers->general[R8 + i] = got.numbered[i];
	return 0;
}

static int read_block(struct debuggee *debuggee, uint64_t address, uint8_t *bytes,
		      struct srv6_error *err)
{
	char request[64];

	snprintf(request, sizeof(request), "m%" PRIx64 ",%x", address, DEBUGGER_BLOCK);
	return ask_for_bytes(debuggee, request, bytes, DEBUGGER_BLOCK, err);
}

/* Executes one instruction on the CPU that hit the breakpoint. Any other CPU stays stopped. */
static int step(struct debuggee *debuggee, struct srv6_error *err)
{
	char request[32];

	snprintf(request, sizeof(request), "vCont;s:%lx", debuggee->stopped_cpu);
	return ask(debuggee, request, STOPPED_BY_TRAP, err) ? 0 : -1;
}

static int detach(struct debuggee *debuggee, struct srv6_error *err)
{
	return send_packet(debuggee, "c", err);
}

const struct debugger gdb_stub_debugger = {
	attach, run_to, read_registers, read_block, step, detach,
};
