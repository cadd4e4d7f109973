/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the packet records of a pcap or pcapng file one by one, whatever their link types. */
#ifndef SCENARIO_CAPTURE_FILE_H
#define SCENARIO_CAPTURE_FILE_H

#include <pcap/pcap.h>

#include "base/pool.h"
#include "base/unpack.h"

/* Which way a packet went, as seen by the host that captured it. */
enum capture_direction {
	CAPTURE_UNKNOWN,
	CAPTURE_RECEIVED,
	CAPTURE_OUTGOING,
	CAPTURE_LOOPBACK,
	NCAPTURE_DIRECTIONS,
};

struct capture_record {
	int link_type; /* one of libpcap's DLT_ numbers */
	/*
	 * The index of the packet's interface, counted across all sections of a pcapng file; always
	 * 0 for a pcap file.
	 */
	uint32_t interface;
	enum capture_direction direction; /* from the flags of a pcapng block */
	struct pcap_pkthdr header; /* only `caplen` and `len` may be used */
	const uint8_t *data; /* valid until the next record is read */
};

struct pcapng_interface {
	int link_type;
	uint32_t snap_len; /* 0 for no limit */
};

struct pcapng {
	FILE *stream;
	bool is_big_endian; /* the byte order of the current section */
	LIST_OF(struct pcapng_interface) interfaces;
	/* The index in `interfaces` of the current section's first interface. */
	size_t section_start;
	uint8_t *body; /* the body of the current block, allocated with malloc() */
	uint32_t body_len;
};

struct capture_file {
	struct unpack unpack;
	struct srv6_error unpack_error; /* why decompression failed, if it did */
	FILE *stream;
	pcap_t *pcap; /* NULL for a pcapng file */
	struct pcapng pcapng;
};

/*
 * Opens a capture, which may be compressed. Call capture_file_close() even if this fails. Error
 * messages do not include the file's name.
 */
int capture_file_open(struct capture_file *file, const char *path, struct srv6_error *err);
/* Reads the next record. Returns 1 on success, 0 at the end of the file, or -1 on error. */
int capture_file_next(struct capture_file *file, struct capture_record *record,
		      struct srv6_error *err);
void capture_file_close(struct capture_file *file);

/*
 * The pcapng reader (pcapng.c), which capture_file.c calls. These functions work like the three
 * above, except that pcapng_close() leaves the stream open.
 */
int pcapng_open(struct pcapng *file, FILE *stream, struct srv6_error *err);
int pcapng_next(struct pcapng *file, struct capture_record *record, struct srv6_error *err);
void pcapng_close(struct pcapng *file);

#define CAPTURE_UNKNOWN_FORMAT "it is no pcap or pcapng file"
#define CAPTURE_DAMAGED "the file is damaged or truncated here"

#endif
