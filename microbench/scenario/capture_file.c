// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens a capture and decompresses it if necessary. libpcap then reads a pcap file, and pcapng.c
 * reads a pcapng file.
 */
#include <errno.h>

#include "scenario/capture_file.h"

/* Every pcapng file starts with this byte, and none of the magic numbers of a pcap file does. */
#define PCAPNG_FIRST_BYTE 0x0a

static ssize_t read_unpacked(void *cookie, char *buffer, size_t size)
{
	struct capture_file *file = cookie;
	const ssize_t got = unpack_read(&file->unpack, buffer, size, &file->unpack_error);

	if (got < 0)
		errno = EIO;
	return got;
}

/*
 * Returns `ret`, unless decompression has failed. libpcap and pcapng.c see only a failed read in
 * that case, so this replaces their error with the decompressor's, and returns -1.
 */
static int with_true_cause(const struct capture_file *file, int ret, struct srv6_error *err)
{
	if (ret > 0 || !*file->unpack_error.text)
		return ret;
	*err = file->unpack_error;
	return -1;
}

static int open_format(struct capture_file *file, struct srv6_error *err)
{
	char why[PCAP_ERRBUF_SIZE];

	if (ungetc(getc(file->stream), file->stream) == PCAPNG_FIRST_BYTE)
		return pcapng_open(&file->pcapng, file->stream, err);
	file->pcap = pcap_fopen_offline(file->stream, why);
	return file->pcap ? 0 : srv6_bad_input(err, CAPTURE_UNKNOWN_FORMAT ": %s", why);
}

int capture_file_open(struct capture_file *file, const char *path, struct srv6_error *err)
{
	*file = (struct capture_file){};
	if (unpack_open(&file->unpack, path, err))
		return -1;
	file->stream = fopencookie(file, "r", (cookie_io_functions_t){ .read = read_unpacked });
	if (!file->stream)
		return srv6_no_memory(err);
	return with_true_cause(file, open_format(file, err), err);
}

static int next_of_pcap(pcap_t *pcap, struct capture_record *record, struct srv6_error *err)
{
	struct pcap_pkthdr *header;
	const uint8_t *data;
	const int got = pcap_next_ex(pcap, &header, &data);

	if (got == PCAP_ERROR_BREAK)
		return 0;
	if (got < 0)
		return srv6_bad_input(err, CAPTURE_DAMAGED ": %s", pcap_geterr(pcap));
	*record = (struct capture_record){ pcap_datalink(pcap), .header = *header, .data = data };
	return 1;
}

int capture_file_next(struct capture_file *file, struct capture_record *record,
		      struct srv6_error *err)
{
	const int ret = file->pcap ? next_of_pcap(file->pcap, record, err) :
				     pcapng_next(&file->pcapng, record, err);

	return with_true_cause(file, ret, err);
}

void capture_file_close(struct capture_file *file)
{
	pcapng_close(&file->pcapng);
	/* libpcap closes the stream that it was given. */
	if (file->pcap)
		pcap_close(file->pcap);
	else if (file->stream)
		fclose(file->stream);
	unpack_close(&file->unpack);
}
