// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the packets of a pcapng file. libpcap cannot be used for this: it refuses a file whose
 * interfaces differ in link type or snap length, or whose sections differ in byte order, and it
 * does not report a packet's direction.
 *
 * A file is a series of blocks. Each block has a type, its total length, a body, and the length
 * again.
 */
#include <sys/param.h>

#include "scenario/capture_file.h"

enum block_type {
	BLOCK_INTERFACE = 1,
	BLOCK_OBSOLETE_PACKET = 2,
	BLOCK_SIMPLE_PACKET = 3,
	BLOCK_ENHANCED_PACKET = 6,
	BLOCK_SECTION = 0x0a0d0d0a,
};

#define WORD sizeof(uint32_t)
#define BLOCK_FRAMING (3 * WORD)
#define MAX_BLOCK (16U << 20) /* the same limit as libpcap's */
#define BYTE_ORDER_MAGIC 0x1a2b3c4d
#define MAJOR_VERSION 1
/* The only link type that we support whose number in a file differs from its DLT_ number. */
#define LINKTYPE_RAW 101

/*
 * The offsets of fields in the body of a block. Each _FIXED is the length of the body's fixed part.
 */
#define SECTION_VERSION 4
#define SECTION_FIXED 16
#define INTERFACE_SNAP_LEN 4
#define INTERFACE_FIXED 8
#define PACKET_CAPTURED_LEN 12
#define PACKET_LEN 16
#define PACKET_FIXED 20
#define SIMPLE_PACKET_FIXED 4

#define OPTION_END 0
#define OPTION_FLAGS 2
#define FLAGS_DIRECTION 3
#define FLAGS_INBOUND 1
#define FLAGS_OUTBOUND 2

static uint32_t number_at(const struct pcapng *file, const uint8_t *bytes, size_t len)
{
	uint32_t number = 0;

	for (size_t i = 0; i < len; i++)
		number = number << 8 | bytes[file->is_big_endian ? i : len - 1 - i];
	return number;
}

static uint32_t body_word(const struct pcapng *file, size_t offset)
{
	return number_at(file, file->body + offset, WORD);
}

static uint16_t body_half(const struct pcapng *file, size_t offset)
{
	return number_at(file, file->body + offset, sizeof(uint16_t));
}

static int damaged(const char *how, struct srv6_error *err)
{
	return srv6_bad_input(err, CAPTURE_DAMAGED ": %s", how);
}

/*
 * Sets the byte order from the magic number in a section header. That order applies to the whole
 * section, including the header's own length. Returns false if the magic number is invalid.
 */
static bool take_byte_order(struct pcapng *file, const uint8_t *magic)
{
	file->is_big_endian = *magic == BYTE_ORDER_MAGIC >> 24;
	return number_at(file, magic, WORD) == BYTE_ORDER_MAGIC;
}

/*
 * Reads the rest of a block into file->body. `start` holds the block's first three 32-bit words,
 * which the caller has already read, since even an empty block has that many.
 */
static int read_body(struct pcapng *file, const uint8_t *start, struct srv6_error *err)
{
	const uint32_t len = number_at(file, start + WORD, WORD);

	if (len < BLOCK_FRAMING || len % WORD || len > MAX_BLOCK)
		return damaged("a block has an impossible length", err);
	file->body_len = len - BLOCK_FRAMING;
	free(file->body);
	file->body = alloc_or_exit(file->body_len + WORD, 1);
	memcpy(file->body, start + BLOCK_FRAMING - WORD, WORD);
	if (fread(file->body + WORD, 1, file->body_len, file->stream) != file->body_len)
		return damaged("it ends inside a block", err);
	if (body_word(file, file->body_len) != len)
		return damaged("the two lengths of a block differ", err);
	return 0;
}

static int check_room(const struct pcapng *file, uint64_t needed, struct srv6_error *err)
{
	return needed > file->body_len ? damaged("a block is too short for its contents", err) : 0;
}

static int read_section(struct pcapng *file, struct srv6_error *err)
{
	if (check_room(file, SECTION_FIXED, err))
		return -1;
	if (body_half(file, SECTION_VERSION) != MAJOR_VERSION)
		return srv6_bad_input(err, "it has version %u of pcapng; expected version %d",
				      body_half(file, SECTION_VERSION), MAJOR_VERSION);
	file->section_start = file->interfaces.count;
	return 0;
}

static int read_interface(struct pcapng *file, struct srv6_error *err)
{
	struct pcapng_interface *interface;

	if (check_room(file, INTERFACE_FIXED, err))
		return -1;
	interface = list_append(&file->interfaces);
	interface->link_type = body_half(file, 0) == LINKTYPE_RAW ? DLT_RAW : body_half(file, 0);
	interface->snap_len = body_word(file, INTERFACE_SNAP_LEN);
	return 0;
}

/* Starts a record for the interface `id`. Interface ids start from 0 again in each section. */
static int begin_record(const struct pcapng *file, uint32_t id, struct capture_record *record,
			struct srv6_error *err)
{
	if (id >= file->interfaces.count - file->section_start)
		return damaged("a packet names an interface that the file does not describe", err);
	*record = (struct capture_record){ .interface = file->section_start + id };
	record->link_type = file->interfaces.items[record->interface].link_type;
	return 0;
}

/*
 * Reads a packet's direction from its options. Each option has a code, a length, and a value that
 * is padded to a multiple of 32 bits.
 */
static int read_options(const struct pcapng *file, size_t offset, struct capture_record *record,
			struct srv6_error *err)
{
	while (offset < file->body_len && body_half(file, offset) != OPTION_END) {
		const uint16_t len = body_half(file, offset + sizeof(uint16_t));

		if (check_room(file, offset + WORD + len, err))
			return -1;
		if (body_half(file, offset) == OPTION_FLAGS && len == WORD) {
			const uint32_t direction = body_word(file, offset + WORD) & FLAGS_DIRECTION;

			if (direction == FLAGS_INBOUND)
				record->direction = CAPTURE_RECEIVED;
			else if (direction == FLAGS_OUTBOUND)
				record->direction = CAPTURE_OUTGOING;
		}
		offset += WORD + roundup(len, WORD);
	}
	return 0;
}

/*
 * Reads an Enhanced Packet Block or an obsolete Packet Block. For us they differ only in `id_len`,
 * the size of the interface id.
 */
static int read_packet(const struct pcapng *file, size_t id_len, struct capture_record *record,
		       struct srv6_error *err)
{
	if (check_room(file, PACKET_FIXED, err) ||
	    begin_record(file, number_at(file, file->body, id_len), record, err))
		return -1;
	record->header.caplen = body_word(file, PACKET_CAPTURED_LEN);
	record->header.len = body_word(file, PACKET_LEN);
	record->data = file->body + PACKET_FIXED;
	if (check_room(file, (uint64_t)PACKET_FIXED + record->header.caplen, err))
		return -1;
	return read_options(file, PACKET_FIXED + roundup(record->header.caplen, WORD), record, err);
}

static int read_simple_packet(const struct pcapng *file, struct capture_record *record,
			      struct srv6_error *err)
{
	uint32_t snap_len;

	if (check_room(file, SIMPLE_PACKET_FIXED, err) || begin_record(file, 0, record, err))
		return -1;
	snap_len = file->interfaces.items[record->interface].snap_len ?: UINT32_MAX;
	record->header.len = body_word(file, 0);
	record->header.caplen = MIN(record->header.len, snap_len);
	record->data = file->body + SIMPLE_PACKET_FIXED;
	return check_room(file, (uint64_t)SIMPLE_PACKET_FIXED + record->header.caplen, err);
}

/* Reads one block. Returns 1 if it is a packet, 0 if it is any other block, or -1 on error. */
static int read_block(struct pcapng *file, const uint8_t *start, struct capture_record *record,
		      struct srv6_error *err)
{
	const uint32_t type = number_at(file, start, WORD);

	if (type == BLOCK_SECTION && !take_byte_order(file, start + BLOCK_FRAMING - WORD))
		return damaged("a section has no byte order", err);
	if (read_body(file, start, err))
		return -1;
	switch (type) {
	case BLOCK_SECTION:
		return read_section(file, err);
	case BLOCK_INTERFACE:
		return read_interface(file, err);
	case BLOCK_OBSOLETE_PACKET:
		return read_packet(file, sizeof(uint16_t), record, err) ?: 1;
	case BLOCK_ENHANCED_PACKET:
		return read_packet(file, WORD, record, err) ?: 1;
	case BLOCK_SIMPLE_PACKET:
		return read_simple_packet(file, record, err) ?: 1;
	default:
		return 0;
	}
}

int pcapng_open(struct pcapng *file, FILE *stream, struct srv6_error *err)
{
	uint8_t start[BLOCK_FRAMING];
	struct capture_record unused;

	*file = (struct pcapng){ stream };
	if (fread(start, sizeof(start), 1, stream) != 1 ||
	    number_at(file, start, WORD) != BLOCK_SECTION)
		return srv6_bad_input(err, CAPTURE_UNKNOWN_FORMAT);
	return read_block(file, start, &unused, err);
}

int pcapng_next(struct pcapng *file, struct capture_record *record, struct srv6_error *err)
{
	int ret = 0;

	while (!ret) {
		uint8_t start[BLOCK_FRAMING];
		const size_t got = fread(start, 1, sizeof(start), file->stream);

		if (!got && !ferror(file->stream))
			return 0;
		if (got < sizeof(start))
			return damaged("it ends inside a block", err);
		ret = read_block(file, start, record, err);
	}
	return ret;
}

void pcapng_close(struct pcapng *file)
{
	free(file->body);
}
