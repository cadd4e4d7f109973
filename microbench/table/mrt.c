// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the prefixes from an MRT RIB dump (RFC 6396), including the ADD-PATH records of RFC 8050.
 */
#include <sys/param.h>

#include "table/reader.h"

#define HEADER_BYTES 12
/* A RIB record's prefix and entry count lie within this many bytes of the start of its body. */
#define LEAD_BYTES 32

enum mrt_type {
	TABLE_DUMP = 12,
	TABLE_DUMP_V2 = 13,
	BGP4MP = 16,
	BGP4MP_ET = 17,
};

enum mrt_subtype {
	PEER_INDEX_TABLE = 1,
	RIB_IPV4_UNICAST = 2,
	RIB_IPV6_UNICAST = 4,
	RIB_GENERIC = 6,
	RIB_IPV4_UNICAST_ADDPATH = 8,
	RIB_IPV6_UNICAST_ADDPATH = 10,
	RIB_GENERIC_ADDPATH = 12,
};

#define AFI_IPV4 1
#define AFI_IPV6 2
#define SAFI_UNICAST 1

/* Offsets of the fields in a record's header. */
#define TYPE_AT 4
#define SUBTYPE_AT 6
#define LENGTH_AT 8
/* Offsets of the fields in the body of a RIB record, which starts with a sequence number. */
#define PREFIX_AT 4
#define GENERIC_AFI_AT 4
#define GENERIC_SAFI_AT 6
#define GENERIC_PREFIX_AT 7
#define PATH_ID_BYTES 4

struct record {
	uint16_t type, subtype;
	uint32_t len;
	uint8_t lead[LEAD_BYTES]; /* the first bytes of the record's body, padded with zeroes */
};

/* Returns the big-endian number of `len` bytes at the offset `at`. */
static uint32_t number_at(const void *start, size_t at, size_t len)
{
	const uint8_t *bytes = start;
	uint32_t value = 0;

	for (size_t i = 0; i < len; i++)
		value = value << 8 | bytes[at + i];
	return value;
}

static int family_of(uint32_t afi)
{
	if (afi == AFI_IPV4)
		return AF_INET;
	return afi == AFI_IPV6 ? AF_INET6 : AF_UNSPEC;
}

static bool is_updates(uint32_t type)
{
	return type == BGP4MP || type == BGP4MP_ET;
}

/*
 * A text file is never mistaken for MRT: the high byte of each of these record types is 0, and text
 * has no NUL bytes.
 */
bool mrt_recognise(const void *start, size_t len)
{
	const uint32_t type = len < SUBTYPE_AT ? 0 : number_at(start, TYPE_AT, 2);

	return type == TABLE_DUMP || type == TABLE_DUMP_V2 || is_updates(type);
}

static int damaged(struct srv6_error *err)
{
	return srv6_bad_input(err, "the MRT dump is damaged");
}

/*
 * Reads a TABLE_DUMP record. It starts with a view number and a sequence number, which are followed
 * by the full address and then the prefix length.
 */
static int read_version_1(struct reader *reader, const struct record *record,
			  struct srv6_error *err)
{
	const int family = family_of(record->subtype);
	const size_t len_at = PREFIX_AT + srv6_family_bytes(family);
	struct srv6_prefix prefix;

	if (!family || record->len <= len_at || record->lead[len_at] > srv6_family_bits(family))
		return damaged(err);
	prefix = (struct srv6_prefix){ srv6_addr_from(family, record->lead + PREFIX_AT),
				       record->lead[len_at] };
	return reader_add(reader, &prefix, err);
}

/*
 * Reads a TABLE_DUMP_V2 RIB record. The prefix length is at the offset `at`. It is followed by only
 * as many address bytes as that length needs, and then by the number of RIB entries.
 */
static int read_rib(struct reader *reader, const struct record *record, int family, size_t at,
		    struct srv6_error *err)
{
	struct srv6_prefix prefix = { { family }, record->lead[at] };
	const size_t address_at = at + 1;
	const size_t bytes = (prefix.len + 7) / 8;

	if (prefix.len > srv6_family_bits(family) || record->len < address_at + bytes + 2)
		return damaged(err);
	if (!number_at(record->lead, address_at + bytes, 2)) {
		reader_skip(reader);
		return 0;
	}
	memcpy(prefix.addr.bytes, record->lead + address_at, bytes);
	return reader_add(reader, &prefix, err);
}

static int read_record(struct reader *reader, const struct record *record, struct srv6_error *err)
{
	const int generic = family_of(number_at(record->lead, GENERIC_AFI_AT, 2));
	const size_t path_id = record->subtype == RIB_GENERIC_ADDPATH ? PATH_ID_BYTES : 0;

	if (record->type == TABLE_DUMP)
		return read_version_1(reader, record, err);

	switch (record->subtype) {
	case PEER_INDEX_TABLE:
		return 0;
	case RIB_IPV4_UNICAST:
	case RIB_IPV4_UNICAST_ADDPATH:
		return read_rib(reader, record, AF_INET, PREFIX_AT, err);
	case RIB_IPV6_UNICAST:
	case RIB_IPV6_UNICAST_ADDPATH:
		return read_rib(reader, record, AF_INET6, PREFIX_AT, err);
	case RIB_GENERIC:
	case RIB_GENERIC_ADDPATH:
		if (generic && record->lead[GENERIC_SAFI_AT] == SAFI_UNICAST)
			return read_rib(reader, record, generic, GENERIC_PREFIX_AT + path_id, err);
	}
	reader_skip(reader);
	return 0;
}

/* Consumes `len` bytes of input, and copies the first `keep` of them to `kept`. */
static int take(struct reader *reader, size_t len, void *kept, size_t keep, struct srv6_error *err)
{
	keep = MIN(keep, len);
	while (len) {
		const size_t part = MIN(len, READER_WINDOW);
		const ssize_t held = reader_fill(reader, part, err);

		if (held < 0)
			return -1;
		if ((size_t)held < part)
			return srv6_bad_input(err, "the MRT dump is truncated");
		memcpy(kept, reader->next, keep);
		keep = 0;
		reader->next += part;
		len -= part;
	}
	return 0;
}

static int take_record(struct reader *reader, struct record *record, struct srv6_error *err)
{
	uint8_t header[HEADER_BYTES] = {};

	if (take(reader, sizeof(header), header, sizeof(header), err))
		return -1;
	*record = (struct record){ number_at(header, TYPE_AT, 2), number_at(header, SUBTYPE_AT, 2),
				   number_at(header, LENGTH_AT, 4) };
	if (is_updates(record->type))
		return srv6_bad_input(
			err, "these are BGP updates; a table needs a RIB dump (rib or bview)");
	if (record->type != TABLE_DUMP && record->type != TABLE_DUMP_V2)
		return damaged(err);
	return take(reader, record->len, record->lead, sizeof(record->lead), err);
}

int mrt_read(struct reader *reader, struct srv6_error *err)
{
	for (;;) {
		const ssize_t held = reader_fill(reader, 1, err);
		struct record record;

		if (held <= 0)
			return (int)held;
		reader->place++;
		if (take_record(reader, &record, err) || read_record(reader, &record, err))
			return -1;
	}
}
