// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates and loads the BPF program of `doctor --live`. The program is emitted instruction by
 * instruction, with the running kernel's struct offsets, so that building srv6ctl needs no BPF
 * compiler. For each dropped packet the program does this:
 *
 *	if (namespace of skb->dev, or else of skb->sk, is not ours)
 *		return;
 *	class = { location, reason, skb->dev->ifindex, protocol in the IP header };
 *	earlier = counts[class]++;
 *	if (earlier < SAMPLE_PERIOD || earlier % SAMPLE_PERIOD == 0)
 *		put the class, the call stack and the start of the packet into the ring buffer,
 *		unless the ring buffer is full;
 */
#include <bpf/bpf.h>
#include <errno.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <srv6/netns.h>

#include "live/live.h"

#define MAX_INSTRUCTIONS 256

/* Our uses of the BPF registers whose values survive a call to a helper. */
#define CONTEXT BPF_REG_6 /* the tracepoint's arguments: skb, location and reason */
#define SKB BPF_REG_7
#define POINTER BPF_REG_8 /* points to the device, and later to the IP header */
#define OTHER BPF_REG_9 /* points to the namespace, and later to the sample */
#define STACK BPF_REG_10

/* The offsets of the program's variables on the BPF stack, and of the members of a sample. */
#define CLASS (-(int)sizeof(struct drop_class))
#define IN_CLASS(member) (CLASS + (int)offsetof(struct drop_class, member))
#define SCRATCH (CLASS - (int)sizeof(uint64_t))
#define IN_SAMPLE(member) ((int)offsetof(struct drop_sample, member))

struct program {
	struct bpf_insn code[MAX_INSTRUCTIONS];
	int count;
	const struct kernel_layout *layout;
};

static int emit(struct program *program, int code, int to, int from, int offset, int constant)
{
	program->code[program->count] = (struct bpf_insn){ code, to, from, (int16_t)offset,
							   constant };
	return program->count++;
}

static void with_constant(struct program *program, int operation, int to, int constant)
{
	emit(program, BPF_ALU64 | operation, to, 0, 0, constant);
}

static void with_register(struct program *program, int operation, int to, int from)
{
	emit(program, BPF_ALU64 | BPF_X | operation, to, from, 0, 0);
}

static void point_at(struct program *program, int to, int base, int offset)
{
	with_register(program, BPF_MOV, to, base);
	with_constant(program, BPF_ADD, to, offset);
}

static void load(struct program *program, int size, int to, int base, int offset)
{
	emit(program, BPF_LDX | BPF_MEM | size, to, base, offset, 0);
}

static void store(struct program *program, int size, int base, int offset, int from)
{
	emit(program, BPF_STX | BPF_MEM | size, base, from, offset, 0);
}

static void call(struct program *program, enum bpf_func_id helper)
{
	emit(program, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

/*
 * Loads a map into register 1, since the map is the first argument of every helper that we call.
 * This 64-bit load takes two instruction slots.
 */
static void pass_map(struct program *program, int fd)
{
	emit(program, BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_FD, 0, fd);
	emit(program, 0, 0, 0, 0, 0);
}

/*
 * Emits a forward jump that is taken if the condition holds, and returns its index. Pass that index
 * to land() at the place where the jump should arrive.
 */
static int skip_if(struct program *program, int reg, int condition, int constant)
{
	return emit(program, BPF_JMP | condition, reg, 0, 0, constant);
}

static void land(struct program *program, int jump)
{
	program->code[jump].off = (int16_t)(program->count - jump - 1);
}

static void leave(struct program *program)
{
	with_constant(program, BPF_MOV, BPF_REG_0, 0);
	emit(program, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

/*
 * Emits code that reads a number or a pointer from kernel memory into the register `to`. The result
 * is 0 if the address is invalid, as when `base` holds NULL.
 */
static void read_kernel(struct program *program, size_t bytes, int to, int base, int offset)
{
	static const int sizes[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };

	point_at(program, BPF_REG_3, base, offset);
	point_at(program, BPF_REG_1, STACK, SCRATCH);
	with_constant(program, BPF_MOV, BPF_REG_2, (int)bytes);
	call(program, BPF_FUNC_probe_read_kernel);
	load(program, sizes[bytes], to, STACK, SCRATCH);
}

static void leave_other_namespaces(struct program *program)
{
	const struct kernel_layout *layout = program->layout;
	int jump;

	read_kernel(program, sizeof(void *), POINTER, SKB, layout->skb_dev);
	read_kernel(program, sizeof(void *), OTHER, POINTER, layout->dev_net);
	jump = skip_if(program, POINTER, BPF_JNE, 0);
	read_kernel(program, sizeof(void *), OTHER, SKB, layout->skb_sk);
	read_kernel(program, sizeof(void *), OTHER, OTHER, layout->sk_net);
	land(program, jump);
	read_kernel(program, sizeof(uint32_t), OTHER, OTHER, layout->net_inode);
	jump = emit(program, BPF_JMP32 | BPF_JEQ, OTHER, 0, 0, (int)srv6_netns_inode());
	leave(program);
	land(program, jump);
}

static void classify(struct program *program)
{
	const struct kernel_layout *layout = program->layout;
	int jump;

	load(program, BPF_DW, BPF_REG_0, CONTEXT, sizeof(uint64_t));
	store(program, BPF_DW, STACK, IN_CLASS(location), BPF_REG_0);
	if (layout->has_reasons)
		load(program, BPF_DW, BPF_REG_0, CONTEXT, 2 * sizeof(uint64_t));
	else
		with_constant(program, BPF_MOV, BPF_REG_0, 0);
	store(program, BPF_W, STACK, IN_CLASS(reason), BPF_REG_0);
	read_kernel(program, sizeof(uint32_t), BPF_REG_0, POINTER, layout->dev_ifindex);
	store(program, BPF_W, STACK, IN_CLASS(ifindex), BPF_REG_0);

	read_kernel(program, sizeof(void *), POINTER, SKB, layout->skb_head);
	read_kernel(program, sizeof(uint16_t), BPF_REG_0, SKB, layout->skb_network_header);
	with_register(program, BPF_ADD, POINTER, BPF_REG_0);
	read_kernel(program, 1, BPF_REG_0, POINTER, 0);
	with_constant(program, BPF_RSH, BPF_REG_0, 4);
	point_at(program, OTHER, POINTER, offsetof(struct ip6_hdr, ip6_nxt));
	jump = skip_if(program, BPF_REG_0, BPF_JEQ, 6);
	point_at(program, OTHER, POINTER, offsetof(struct iphdr, protocol));
	land(program, jump);
	read_kernel(program, 1, BPF_REG_0, OTHER, 0);
	store(program, BPF_DW, STACK, IN_CLASS(protocol), BPF_REG_0);
}

/*
 * Emits code that counts the drop, and exits unless the drop is to be sampled. If the map of counts
 * is full, a new class is not counted, and every drop of that class is sampled.
 */
static void count_and_leave_unless_due(struct program *program, int counts)
{
	int is_known, is_new, is_early, is_due;

	pass_map(program, counts);
	point_at(program, BPF_REG_2, STACK, CLASS);
	call(program, BPF_FUNC_map_lookup_elem);
	is_known = skip_if(program, BPF_REG_0, BPF_JNE, 0);
	emit(program, BPF_ST | BPF_MEM | BPF_DW, STACK, 0, SCRATCH, 1);
	pass_map(program, counts);
	point_at(program, BPF_REG_2, STACK, CLASS);
	point_at(program, BPF_REG_3, STACK, SCRATCH);
	with_constant(program, BPF_MOV, BPF_REG_4, BPF_ANY);
	call(program, BPF_FUNC_map_update_elem);
	is_new = skip_if(program, 0, BPF_JA, 0);

	land(program, is_known);
	load(program, BPF_DW, BPF_REG_1, BPF_REG_0, 0);
	point_at(program, BPF_REG_2, BPF_REG_1, 1);
	store(program, BPF_DW, BPF_REG_0, 0, BPF_REG_2);
	is_early = skip_if(program, BPF_REG_1, BPF_JLT, SAMPLE_PERIOD);
	with_constant(program, BPF_AND, BPF_REG_1, SAMPLE_PERIOD - 1);
	is_due = skip_if(program, BPF_REG_1, BPF_JEQ, 0);
	leave(program);
	land(program, is_new);
	land(program, is_early);
	land(program, is_due);
}

/*
 * Emits code that copies the packet into the sample, from its IP header to the end of the skb's
 * linear data, which is at skb->data + len - data_len. At most SAMPLE_BYTES are copied.
 */
static void copy_packet(struct program *program)
{
	const struct kernel_layout *layout = program->layout;
	int jump;

	read_kernel(program, sizeof(void *), BPF_REG_0, SKB, layout->skb_data);
	with_register(program, BPF_SUB, BPF_REG_0, POINTER);
	store(program, BPF_DW, OTHER, IN_SAMPLE(len), BPF_REG_0);
	read_kernel(program, sizeof(uint32_t), BPF_REG_0, SKB, layout->skb_len);
	load(program, BPF_DW, BPF_REG_1, OTHER, IN_SAMPLE(len));
	with_register(program, BPF_ADD, BPF_REG_0, BPF_REG_1);
	store(program, BPF_DW, OTHER, IN_SAMPLE(len), BPF_REG_0);
	read_kernel(program, sizeof(uint32_t), BPF_REG_0, SKB, layout->skb_data_len);
	load(program, BPF_DW, BPF_REG_2, OTHER, IN_SAMPLE(len));
	with_register(program, BPF_SUB, BPF_REG_2, BPF_REG_0);
	jump = skip_if(program, BPF_REG_2, BPF_JLE, SAMPLE_BYTES);
	with_constant(program, BPF_MOV, BPF_REG_2, SAMPLE_BYTES);
	land(program, jump);
	store(program, BPF_DW, OTHER, IN_SAMPLE(len), BPF_REG_2);
	point_at(program, BPF_REG_1, OTHER, IN_SAMPLE(bytes));
	with_register(program, BPF_MOV, BPF_REG_3, POINTER);
	call(program, BPF_FUNC_probe_read_kernel);
}

static void take_sample(struct program *program, int samples)
{
	int jump;

	pass_map(program, samples);
	with_constant(program, BPF_MOV, BPF_REG_2, sizeof(struct drop_sample));
	with_constant(program, BPF_MOV, BPF_REG_3, 0);
	call(program, BPF_FUNC_ringbuf_reserve);
	jump = skip_if(program, BPF_REG_0, BPF_JEQ, 0);
	with_register(program, BPF_MOV, OTHER, BPF_REG_0);
	for (int at = 0; at < (int)sizeof(struct drop_class); at += sizeof(uint64_t)) {
		load(program, BPF_DW, BPF_REG_0, STACK, CLASS + at);
		store(program, BPF_DW, OTHER, IN_SAMPLE(class) + at, BPF_REG_0);
	}
	copy_packet(program);

	with_register(program, BPF_MOV, BPF_REG_1, CONTEXT);
	point_at(program, BPF_REG_2, OTHER, IN_SAMPLE(stack));
	with_constant(program, BPF_MOV, BPF_REG_3, STACK_FRAMES * sizeof(uint64_t));
	with_constant(program, BPF_MOV, BPF_REG_4, 0);
	call(program, BPF_FUNC_get_stack);

	with_register(program, BPF_MOV, BPF_REG_1, OTHER);
	with_constant(program, BPF_MOV, BPF_REG_2, BPF_RB_NO_WAKEUP);
	call(program, BPF_FUNC_ringbuf_submit);
	land(program, jump);
}

int program_load(const struct kernel_layout *layout, int counts, int samples,
		 struct srv6_error *err)
{
	struct program program = { .layout = layout };
	int fd;

	with_register(&program, BPF_MOV, CONTEXT, BPF_REG_1);
	load(&program, BPF_DW, SKB, CONTEXT, 0);
	leave_other_namespaces(&program);
	classify(&program);
	count_and_leave_unless_due(&program, counts);
	take_sample(&program, samples);
	leave(&program);
	fd = bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "srv6ctl_drops", "GPL", program.code,
			   program.count, NULL);
	return fd < 0 ? srv6_refused(err, errno, "the kernel refuses the BPF program") : fd;
}
