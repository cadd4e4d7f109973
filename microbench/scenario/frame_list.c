// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lists of Ethernet frames. A list may take hundreds of megabytes, so it is grown with realloc()
 * instead of being allocated from the pool, which frees nothing until the command ends.
 */
#include "base/pool.h"
#include "scenario/frame_list.h"

/*
 * Grows an array to hold `needed` items, and returns it. Returns NULL if memory runs out; the old
 * array is then still valid.
 */
static void *make_room(void *items, size_t *capacity, size_t needed, size_t size)
{
	void *larger;

	if (items && needed <= *capacity)
		return items;
	larger = reallocarray(items, 2 * needed + 1, size);
	if (larger)
		*capacity = 2 * needed + 1;
	return larger;
}

uint8_t *frame_list_add(struct frame_list *list, size_t len, struct frame_origin origin,
			struct srv6_error *err)
{
	struct listed_frame *frames = make_room(list->frames, &list->frames_capacity,
						list->count + 1, sizeof(*frames));
	uint8_t *bytes = make_room(list->bytes, &list->capacity, list->len + len, 1);

	list->frames = frames ?: list->frames;
	list->bytes = bytes ?: list->bytes;
	if (!frames || !bytes) {
		srv6_no_memory(err);
		return NULL;
	}
	frames[list->count++] = (struct listed_frame){ list->len, len, NULL, origin };
	list->len += len;
	return bytes + list->len - len;
}

int frame_list_copy(struct frame_list *list, const uint8_t *bytes, size_t len,
		    struct frame_origin origin, struct srv6_error *err)
{
	uint8_t *copy = frame_list_add(list, len, origin, err);

	if (!copy)
		return -1;
	memcpy(copy, bytes, len);
	return 0;
}

void frame_list_truncate(struct frame_list *list, size_t count)
{
	if (count >= list->count)
		return;
	list->len = list->frames[count].offset;
	list->count = count;
}

void frame_list_free(void *object)
{
	struct frame_list *list = object;

	free(list->frames);
	free(list->bytes);
	*list = (struct frame_list){};
}

const char *frame_list_name(const struct frame_list *list, size_t index)
{
	const struct frame_origin *origin = &list->frames[index].origin;

	if (!origin->number)
		return origin->name;
	return pool_printf("%s, frame %u", origin->name, origin->number);
}

uint32_t frame_fate_bits(struct frame_fate fate)
{
	return (uint32_t)fate.outcome << SRV6BENCH_LISTED_OUTCOME_SHIFT |
	       (fate.is_written ? SRV6BENCH_LISTED_WRITTEN : 0) |
	       (uint32_t)fate.more_copies << SRV6BENCH_LISTED_COPIES_SHIFT;
}

bool frame_list_only_forwards(const struct frame_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		if (frame_fate_bits(list->frames[i].fate))
			return false;
	return true;
}

size_t frame_list_packed_size(const struct frame_list *list)
{
	return list->count * sizeof(struct srv6bench_listed) + list->len;
}

int frame_list_check_limits(const struct frame_list *list, struct srv6_error *err)
{
	if (list->count > SRV6BENCH_MAX_LISTED ||
	    frame_list_packed_size(list) > (size_t)SRV6BENCH_MAX_LIST_MIB << 20)
		return srv6_bad_input(err, "a scenario takes at most %d frames, and %d MiB of them",
				      SRV6BENCH_MAX_LISTED, SRV6BENCH_MAX_LIST_MIB);
	return 0;
}

void *frame_list_pack(const struct frame_list *list)
{
	struct srv6bench_listed *table = malloc(frame_list_packed_size(list));
	const size_t start = list->count * sizeof(*table);

	if (!table)
		return NULL;
	for (size_t i = 0; i < list->count; i++) {
		const struct listed_frame *frame = &list->frames[i];

		table[i] = (struct srv6bench_listed){ "", start + frame->offset,
						      frame->len | frame_fate_bits(frame->fate) };
		if (frame->dev)
			snprintf(table[i].dev, sizeof(table[i].dev), "%s", frame->dev);
	}
	memcpy(table + list->count, list->bytes, list->len);
	return table;
}
