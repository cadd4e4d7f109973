// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the XDP program instruction by instruction, so that no BPF compiler is needed. Each run
 * of the program times one window, and the kernel repeats the program with no system call between
 * runs. In outline, the program is:
 *
 *	window = &map[map[0].next];
 *	map[0].next = the key of the following window;
 *	start = bpf_ktime_get_ns();
 *	for each of window->addresses: outcomes += bpf_fib_lookup();
 *	window->nanoseconds = bpf_ktime_get_ns() - start;
 */
#include <bpf/bpf.h>
#include <errno.h>
#include <linux/if_ether.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <srv6bench/abi.h>

#include "agent/bpf_program.h"

/* The program's variables, in the registers that a helper call preserves. */
#define CONTEXT BPF_REG_6
#define WINDOW BPF_REG_7
#define START BPF_REG_8
#define OUTCOMES BPF_REG_9
#define STACK BPF_REG_10

/* Offsets of the program's variables from the BPF frame pointer. */
#define PARAMS (-(int)sizeof(struct bpf_fib_lookup))
#define PARAM(member) (PARAMS + (int)offsetof(struct bpf_fib_lookup, member))
#define KEY (PARAMS - (int)sizeof(uint64_t))

#define INSTRUCTIONS_A_LOOKUP 17
#define OTHER_INSTRUCTIONS 64

struct program {
	struct bpf_insn code[SRV6BENCH_MAX_BATCH * INSTRUCTIONS_A_LOOKUP + OTHER_INSTRUCTIONS];
	size_t count;
};

static void emit(struct program *program, int code, int to, int from, int offset, int constant)
{
	program->code[program->count++] = (struct bpf_insn){ code, to, from, (int16_t)offset,
							     constant };
}

static void set(struct program *program, int to, int constant)
{
	emit(program, BPF_ALU64 | BPF_MOV, to, 0, 0, constant);
}

static void operate(struct program *program, int operation, int to, int from)
{
	emit(program, BPF_ALU64 | BPF_X | operation, to, from, 0, 0);
}

static void add(struct program *program, int to, int constant)
{
	emit(program, BPF_ALU64 | BPF_ADD, to, 0, 0, constant);
}

static void load(struct program *program, int size, int to, int base, int offset)
{
	emit(program, BPF_LDX | BPF_MEM | size, to, base, offset, 0);
}

static void store(struct program *program, int size, int base, int offset, int from)
{
	emit(program, BPF_STX | BPF_MEM | size, base, from, offset, 0);
}

static void store_on_stack(struct program *program, int size, int offset, int constant)
{
	emit(program, BPF_ST | BPF_MEM | size, STACK, 0, offset, constant);
}

static void copy_address(struct program *program, int to, int to_offset, int from, int from_offset)
{
	for (int at = 0; at < BPF_ADDRESS_BYTES; at += (int)sizeof(uint64_t)) {
		load(program, BPF_DW, BPF_REG_1, from, from_offset + at);
		store(program, BPF_DW, to, to_offset + at, BPF_REG_1);
	}
}

static void call(struct program *program, enum bpf_func_id helper)
{
	emit(program, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

static void finish(struct program *program)
{
	set(program, BPF_REG_0, XDP_DROP);
	emit(program, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

/*
 * Emits a map look-up of the key at stack offset KEY, which leaves the element's address in
 * register 0. The program exits if there is no such element.
 */
static void find_element(struct program *program, int map)
{
	emit(program, BPF_LD | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_FD, 0, map);
	emit(program, 0, 0, 0, 0, 0);
	operate(program, BPF_MOV, BPF_REG_2, STACK);
	add(program, BPF_REG_2, KEY);
	call(program, BPF_FUNC_map_lookup_elem);
	emit(program, BPF_JMP | BPF_JNE, BPF_REG_0, 0, 2, 0);
	finish(program);
}

/*
 * Emits code that points WINDOW at the next window and advances the counter. Element 0 of the map
 * holds the key of the next window, and elements 1 and up are the windows.
 */
static void take_next_window(struct program *program, const struct fib_timer *timer)
{
	store_on_stack(program, BPF_W, KEY, 0);
	find_element(program, timer->map);
	load(program, BPF_W, BPF_REG_1, BPF_REG_0, 0);
	store(program, BPF_W, STACK, KEY, BPF_REG_1);
	emit(program, BPF_JMP | BPF_JLT, BPF_REG_1, 0, 1, (int)timer->windows);
	set(program, BPF_REG_1, 0);
	add(program, BPF_REG_1, 1);
	store(program, BPF_W, BPF_REG_0, 0, BPF_REG_1);
	find_element(program, timer->map);
	operate(program, BPF_MOV, WINDOW, BPF_REG_0);
}

/*
 * Emits one look-up. The helper overwrites its input parameters with the result, so these fields
 * must be set again each time.
 */
static void look_up(struct program *program, const struct fib_timer *timer, uint32_t index)
{
	store_on_stack(program, BPF_B, PARAM(family), timer->family);
	store_on_stack(program, BPF_H, PARAM(tot_len), 0);
	store_on_stack(program, BPF_W, PARAM(ifindex), (int)timer->ifindex);
	store_on_stack(program, BPF_W, PARAM(flowinfo), 0);
	copy_address(program, STACK, PARAM(ipv6_dst), WINDOW,
		     (int)(offsetof(struct fib_window, addresses) +
			   (size_t)index * BPF_ADDRESS_BYTES));
	operate(program, BPF_MOV, BPF_REG_1, CONTEXT);
	operate(program, BPF_MOV, BPF_REG_2, STACK);
	add(program, BPF_REG_2, PARAMS);
	set(program, BPF_REG_3, sizeof(struct bpf_fib_lookup));
	set(program, BPF_REG_4, 0);
	call(program, BPF_FUNC_fib_lookup);
	operate(program, BPF_ADD, OUTCOMES, BPF_REG_0);
}

static void write_program(struct program *program, const struct fib_timer *timer)
{
	operate(program, BPF_MOV, CONTEXT, BPF_REG_1);
	take_next_window(program, timer);
	for (int at = PARAMS; at < 0; at += (int)sizeof(uint64_t))
		store_on_stack(program, BPF_DW, at, 0);
	/*
	 * Touch the window's addresses, so that they are in the CPU's cache before the clock
	 * starts.
	 */
	for (uint32_t i = 0; i < timer->batch; i += 4)
		load(program, BPF_B, BPF_REG_1, WINDOW,
		     (int)(offsetof(struct fib_window, addresses) + (size_t)i * BPF_ADDRESS_BYTES));
	set(program, OUTCOMES, 0);

	call(program, BPF_FUNC_ktime_get_ns);
	operate(program, BPF_MOV, START, BPF_REG_0);
	for (uint32_t i = 0; i < timer->batch; i++)
		look_up(program, timer, i);
	call(program, BPF_FUNC_ktime_get_ns);

	operate(program, BPF_SUB, BPF_REG_0, START);
	store(program, BPF_DW, WINDOW, offsetof(struct fib_window, nanoseconds), BPF_REG_0);
	store(program, BPF_DW, WINDOW, offsetof(struct fib_window, outcomes), OUTCOMES);
	copy_address(program, WINDOW, offsetof(struct fib_window, gateway), STACK, PARAM(ipv6_dst));
	finish(program);
}

static size_t window_size(const struct fib_timer *timer)
{
	return sizeof(struct fib_window) + (size_t)timer->batch * BPF_ADDRESS_BYTES;
}

static size_t shared_size(const struct fib_timer *timer)
{
	return window_size(timer) * (1 + (size_t)timer->windows);
}

static int refuse(int errnum, const char *what, struct srv6_error *err)
{
	if (errnum == ENOSYS)
		return srv6_refused(err, EOPNOTSUPP, "this kernel has no CONFIG_BPF_SYSCALL");
	srv6_refused(err, errnum, "cannot %s", what);
	if (errnum == EPERM)
		srv6_hint(err, "BPF needs CAP_BPF and CAP_NET_ADMIN, outside any user namespace");
	return -1;
}

static int make_map(struct fib_timer *timer, struct srv6_error *err)
{
	const struct bpf_map_create_opts options = { sizeof(options), .map_flags = BPF_F_MMAPABLE };
	const int map = bpf_map_create(BPF_MAP_TYPE_ARRAY, SRV6BENCH_NAME, sizeof(uint32_t),
				       window_size(timer), 1 + timer->windows, &options);
	void *shared;

	if (map < 0)
		return refuse(errno, "make a BPF map", err);
	timer->map = map;
	shared = mmap(NULL, shared_size(timer), PROT_READ | PROT_WRITE, MAP_SHARED, map, 0);
	if (shared == MAP_FAILED)
		return refuse(errno, "map a BPF map", err);
	timer->shared = shared;
	return 0;
}

int fib_timer_load(struct fib_timer *timer, struct srv6_error *err)
{
	struct program program = {};
	int fd;

	if (make_map(timer, err))
		return -1;
	write_program(&program, timer);
	fd = bpf_prog_load(BPF_PROG_TYPE_XDP, SRV6BENCH_NAME, "GPL", program.code, program.count,
			   NULL);
	if (fd < 0)
		return refuse(errno, "load the BPF program", err);
	timer->program = fd;
	return 0;
}

void fib_timer_unload(struct fib_timer *timer)
{
	if (timer->shared)
		munmap(timer->shared, shared_size(timer));
	if (timer->map)
		close(timer->map);
	if (timer->program)
		close(timer->program);
	*timer = (struct fib_timer){};
}

struct fib_window *fib_timer_window(const struct fib_timer *timer, uint32_t index)
{
	return (struct fib_window *)((char *)timer->shared +
				     (1 + (size_t)index) * window_size(timer));
}

int fib_timer_run(const struct fib_timer *timer, uint32_t first, uint32_t count,
		  struct srv6_error *err)
{
	static const uint8_t frame[ETH_ZLEN];
	struct bpf_test_run_opts options = { sizeof(options), .data_in = frame,
					     .data_size_in = sizeof(frame), .repeat = (int)count };

	*(uint32_t *)timer->shared = 1 + first;
	if (bpf_prog_test_run_opts(timer->program, &options))
		return refuse(errno, "run the BPF program", err);
	return 0;
}
