// SPDX-License-Identifier: GPL-2.0-only
/*
 * Selects the frames of a capture that a scenario needs, and saves frames as a pcap file.
 *
 * A capture made on a router has each forwarded packet twice: as it came in and as it went out. So
 * among the frames that match the filter, only those of one direction are taken. We prefer the
 * direction that the caller wants, and fall back on another if the file has no such frame (see enum
 * rank).
 */
#include "base/io.h"
#include "base/progress.h"
#include "scenario/capture.h"
#include "scenario/capture_copies.h"
#include "scenario/capture_filter.h"

#define MICROSECONDS_A_SECOND 1000000

/* How well a frame's direction suits the use of the capture, from worst to best. */
enum rank {
	RANK_NONE,
	RANK_LOOPBACK,
	RANK_OPPOSITE, /* the opposite direction, as in a capture made at the link's other end */
	RANK_WANTED,
};

static const char *const direction_names[NCAPTURE_DIRECTIONS] = {
	[CAPTURE_RECEIVED] = "received",
	[CAPTURE_OUTGOING] = "outgoing",
	[CAPTURE_LOOPBACK] = "loopback",
};

struct reader {
	struct capture_file file;
	struct capture_filter filter;
	enum capture_direction wanted;
	struct frame_origin origin; /* the file and the number of the frame that is being read */
	/* How many frames of each direction matched the filter. */
	size_t matched[NCAPTURE_DIRECTIONS];

	/*
	 * The best rank seen so far. The frames of that rank are in `list`, from index `first` on.
	 */
	enum rank rank;
	struct frame_list *list;
	size_t first;
	LIST_OF(struct sighting) sightings;
	/*
	 * A frame of the best rank so far was unusable. The error is already set, but is reported
	 * only if no frame of a better rank follows.
	 */
	bool has_bad_frame;
};

static enum rank rank_of(const struct reader *reader, enum capture_direction direction)
{
	if (direction == CAPTURE_UNKNOWN || direction == reader->wanted)
		return RANK_WANTED;
	return direction == CAPTURE_LOOPBACK ? RANK_LOOPBACK : RANK_OPPOSITE;
}

static int name_frame(const struct reader *reader, struct srv6_error *err)
{
	return srv6_context(err, "%s, frame %u", reader->origin.name, reader->origin.number);
}

static int add_frame(struct reader *reader, const struct capture_record *record,
		     const struct capture_frame *frame, struct srv6_error *err)
{
	if (capture_frame_check(frame, record, err) ||
	    frame_list_copy(reader->list, frame->bytes, frame->header.len, reader->origin, err))
		return -1;
	*list_append(&reader->sightings) = (struct sighting){ record->interface, frame->device };
	if (frame_list_check_limits(reader->list, err))
		return srv6_hint(err, "a filter or 'editcap -r' can select a part of the capture");
	return 0;
}

static int offer_frame(struct reader *reader, const struct capture_record *record,
		       const struct capture_frame *frame, struct srv6_error *err)
{
	const enum rank rank = rank_of(reader, frame->direction);

	reader->matched[frame->direction]++;
	if (rank > reader->rank) {
		reader->rank = rank;
		frame_list_truncate(reader->list, reader->first);
		reader->sightings.count = 0;
		reader->has_bad_frame = false;
	}
	if (rank < reader->rank || reader->has_bad_frame || !add_frame(reader, record, frame, err))
		return 0;
	reader->has_bad_frame = true;
	name_frame(reader, err);
	return rank == RANK_WANTED ? -1 : 0;
}

static int read_frames(struct reader *reader, struct srv6_error *err)
{
	reader->origin.is_captured = true;
	for (reader->origin.number = 1;; reader->origin.number++) {
		struct capture_record record;
		struct capture_frame frame;
		int ret = capture_file_next(&reader->file, &record, err);

		if (ret < 0)
			return name_frame(reader, err);
		if (!ret)
			return reader->has_bad_frame ? -1 : 0;
		capture_frame_make(&frame, &record);
		ret = capture_filter_match(&reader->filter, &record, &frame, err);
		if (ret < 0)
			return srv6_context(err, "%s", reader->origin.name);
		if (ret && offer_frame(reader, &record, &frame, err))
			return -1;
	}
}

static void report_choice(const struct reader *reader)
{
	const char *path = reader->origin.name;
	size_t matched = 0;

	for (size_t i = 0; i < NCAPTURE_DIRECTIONS; i++)
		matched += reader->matched[i];
	if (reader->filter.expression)
		note("%s: the filter takes %zu of %u frames", path, matched,
		     reader->origin.number - 1);
	for (enum capture_direction way = 0; way < NCAPTURE_DIRECTIONS; way++) {
		const size_t count = reader->matched[way];
		const char *plural = count == 1 ? "" : "s";

		if (count && rank_of(reader, way) < reader->rank)
			note("%s: left out %zu %s frame%s of %zu", path, count,
			     direction_names[way], plural, matched);
		else if (count && reader->rank != RANK_WANTED)
			note("%s: took %zu %s frame%s, since there is no %s one", path, count,
			     direction_names[way], plural, direction_names[reader->wanted]);
	}
}

static void remove_copies(struct reader *reader)
{
	const size_t copies =
		capture_remove_copies(reader->list, reader->first, reader->sightings.items,
				      rank_of(reader, CAPTURE_OUTGOING) == reader->rank);

	if (copies)
		note("%s: left out %zu frame%s that showed a packet again on another device, such as a VLAN, bridge or VRF",
		     reader->origin.name, copies, copies == 1 ? "" : "s");
}

int capture_read(const char *path, const char *filter, enum capture_use use,
		 struct frame_list *list, struct srv6_error *err)
{
	struct reader reader = {
		.filter = { filter },
		.wanted = use == CAPTURE_AS_INPUT ? CAPTURE_RECEIVED : CAPTURE_OUTGOING,
		.origin = { path },
		.list = list,
		.first = list->count,
	};
	const int ret = capture_file_open(&reader.file, path, err) ? srv6_context(err, "%s", path) :
								     read_frames(&reader, err);

	capture_file_close(&reader.file);
	capture_filter_free(&reader.filter);
	if (ret)
		return -1;
	if (list->count == reader.first)
		return srv6_bad_input(err, "%s holds no frame%s", path,
				      filter ? " that matches the filter" : "");
	report_choice(&reader);
	remove_copies(&reader);
	return 0;
}

/*
 * Writes the frames with timestamps that start at 0 and are a microsecond apart, so that the same
 * frames always give the same file.
 */
static void dump_frames(const struct frame_list *list, pcap_dumper_t *dumper)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct pcap_pkthdr header = {
			{ (time_t)(i / MICROSECONDS_A_SECOND),
			  (suseconds_t)(i % MICROSECONDS_A_SECOND) },
			list->frames[i].len,
			list->frames[i].len,
		};

		pcap_dump((u_char *)dumper, &header, frame_list_bytes(list, i));
	}
}

int capture_save(const struct frame_list *list, const char *path, struct srv6_error *err)
{
	pcap_t *pcap = pcap_open_dead(DLT_EN10MB, UINT16_MAX);
	pcap_dumper_t *dumper = NULL;
	char *bytes = NULL;
	size_t len = 0;
	FILE *stream = pcap ? open_memstream(&bytes, &len) : NULL;
	int ret;

	if (stream)
		dumper = pcap_dump_fopen(pcap, stream);
	if (dumper)
		dump_frames(list, dumper);
	if (!dumper || pcap_dump_flush(dumper) || ferror(stream))
		ret = srv6_no_memory(err);
	else
		ret = file_replace_bytes(path, bytes, len, err);
	if (dumper)
		pcap_dump_close(dumper);
	if (pcap)
		pcap_close(pcap);
	free(bytes);
	return ret;
}
