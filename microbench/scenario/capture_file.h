/* SPDX-License-Identifier: GPL-2.0-only */
/* The records of a pcap or pcapng file, one after another, whatever their link types. */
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
	int link_type; /* a DLT_ number */
	uint32_t interface; /* counts through all sections of a pcapng file; 0 in a pcap file */
	enum capture_direction direction; /* from the flags of a pcapng block */
	struct pcap_pkthdr header; /* only its lengths are set */
	const uint8_t *data; /* valid until the next record is read */
};

struct pcapng_interface {
	int link_type;
	uint32_t snap_len; /* 0 for no limit */
};

struct pcapng {
	FILE *stream;
	bool is_big_endian; /* of the current section */
	LIST_OF(struct pcapng_interface) interfaces;
	size_t section_start; /* the index of the current section's first interface */
	uint8_t *body; /* of the current block */
	uint32_t body_len;
};

struct capture_file {
	struct unpack unpack;
	struct srv6_error unpack_error; /* the true cause, if the compression is damaged */
	FILE *stream;
	pcap_t *pcap; /* NULL for a pcapng file */
	struct pcapng pcapng;
};

/* Close the file also after a failure. Errors do not name the file. */
int capture_file_open(struct capture_file *file, const char *path, struct srv6_error *err);
/* Returns 1 with a record, 0 at the end of the file, or -1. */
int capture_file_next(struct capture_file *file, struct capture_record *record,
		      struct srv6_error *err);
void capture_file_close(struct capture_file *file);

/* In pcapng.c, for capture_file.c. They work as the three above do, but leave the stream open. */
int pcapng_open(struct pcapng *file, FILE *stream, struct srv6_error *err);
int pcapng_next(struct pcapng *file, struct capture_record *record, struct srv6_error *err);
void pcapng_close(struct pcapng *file);

#define CAPTURE_UNKNOWN_FORMAT "it is no pcap or pcapng file"
#define CAPTURE_DAMAGED "the file is damaged or truncated here"

#endif
