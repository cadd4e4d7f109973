// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decodes instructions with Zydis, which also lists implicit operands, such as the stack slot that
 * a push writes.
 */
#include <Zydis/Zydis.h>

#include "measure/trace/instruction.h"

#define DS_PREFIX 0x3e

/*
 * Returns the number of a 64-bit general register, or NO_REGISTER for any other register. Zydis
 * enumerates the registers in the order of their numbers.
 */
static int number_of(ZydisRegister name)
{
	if (name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15)
		return (int)name - ZYDIS_REGISTER_RAX;
	return NO_REGISTER;
}

static enum segment segment_of(ZydisRegister name)
{
	if (name == ZYDIS_REGISTER_FS)
		return SEGMENT_FS;
	return name == ZYDIS_REGISTER_GS ? SEGMENT_GS : SEGMENT_FLAT;
}

/*
 * Returns true if the operand is a real memory access. A long nop and a prefetch have an address
 * operand, but do not wait for that memory.
 */
static bool touches_memory(const ZydisDecodedInstruction *instruction,
			   const ZydisDecodedOperand *operand)
{
	const ZydisInstructionCategory category = instruction->meta.category;

	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && category != ZYDIS_CATEGORY_WIDENOP &&
	       category != ZYDIS_CATEGORY_NOP && category != ZYDIS_CATEGORY_PREFETCH;
}

static struct memory_operand memory_operand_of(const ZydisDecodedOperand *operand,
					       const struct site *site)
{
	const bool is_implied = operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
	struct memory_operand memory = {
		.segment = segment_of(operand->mem.segment),
		.base = number_of(operand->mem.base),
		.index = number_of(operand->mem.index),
		.scale = operand->mem.scale,
		.displacement = operand->mem.disp.value,
		.size = operand->size / CHAR_BIT,
		.is_written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
	};

	if (operand->mem.base == ZYDIS_REGISTER_RIP)
		memory.displacement += site->address + site->length;
	/* A push or a call writes below the stack pointer. */
	if (is_implied && memory.base == RSP && memory.is_written)
		memory.displacement -= memory.size;
	return memory;
}

/*
 * Returns true if the instruction is atomic. A kernel that runs on one CPU patches each lock prefix
 * into a DS prefix, which has no other use on these instructions, so a DS prefix counts too.
 */
static bool is_atomic(const ZydisDecodedInstruction *instruction, const struct site *site)
{
	if (instruction->attributes & ZYDIS_ATTRIB_HAS_LOCK)
		return true;
	if (instruction->mnemonic == ZYDIS_MNEMONIC_XCHG)
		return site->noperands > 0;
	if (!(instruction->attributes & ZYDIS_ATTRIB_ACCEPTS_LOCK))
		return false;
	for (size_t i = 0; i < instruction->raw.prefix_count; i++)
		if (instruction->raw.prefixes[i].value == DS_PREFIX)
			return true;
	return false;
}

bool instruction_decode(const uint8_t *bytes, size_t len, struct site *site)
{
	const ZydisInstructionAttributes repeats = ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE |
						   ZYDIS_ATTRIB_HAS_REPNE;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, len, &instruction, operands)))
		return false;

	site->length = instruction.length;
	for (size_t i = 0; i < instruction.operand_count; i++)
		if (touches_memory(&instruction, &operands[i]) &&
		    site->noperands < MAX_MEMORY_OPERANDS)
			site->operands[site->noperands++] = memory_operand_of(&operands[i], site);
	site->is_call = instruction.mnemonic == ZYDIS_MNEMONIC_CALL;
	site->is_return = instruction.mnemonic == ZYDIS_MNEMONIC_RET;
	site->is_indirect = (site->is_call || instruction.mnemonic == ZYDIS_MNEMONIC_JMP) &&
			    operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
	site->is_atomic = is_atomic(&instruction, site);
	site->is_repeated = instruction.attributes & repeats;
	site->reads_clock = instruction.mnemonic == ZYDIS_MNEMONIC_RDTSC;
	return true;
}

static uint64_t address_of(const struct memory_operand *operand, const struct registers *registers)
{
	uint64_t address = operand->displacement;

	if (operand->base != NO_REGISTER)
		address += registers->general[operand->base];
	if (operand->index != NO_REGISTER)
		address += registers->general[operand->index] * operand->scale;
	if (operand->segment == SEGMENT_FS)
		address += registers->fs_base;
	if (operand->segment == SEGMENT_GS)
		address += registers->gs_base;
	return address;
}

void instruction_note_accesses(const struct site *site, const struct registers *registers,
			       struct trace *trace)
{
	/*
	 * A rep instruction accesses one element in each step, and nothing at all if its count in
	 * RCX is 0.
	 */
	if (site->is_repeated && !registers->general[RCX])
		return;
	for (size_t i = 0; i < site->noperands; i++) {
		const struct memory_operand *operand = &site->operands[i];

		*list_append(&trace->accesses) = (struct access){
			site, address_of(operand, registers), operand->size, operand->is_written
		};
	}
}
