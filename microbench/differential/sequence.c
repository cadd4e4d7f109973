// SPDX-License-Identifier: GPL-2.0-only
/* Allocates and frees sequences of steps, and encodes them for the agent. */
#include "base/pool.h"
#include "differential/sequence.h"

struct sequence *sequence_new(void)
{
	return alloc_or_exit(1, sizeof(struct sequence));
}

void sequence_free(struct sequence *sequence)
{
	for (size_t i = 0; sequence && i < sequence->count; i++) {
		free(sequence->steps[i].data);
		free(sequence->steps[i].text);
	}
	free(sequence);
}

static void *copy_of(const void *data, size_t len)
{
	void *copy = alloc_or_exit(len + 1, 1);

	return len ? memcpy(copy, data, len) : copy;
}

void sequence_add(struct sequence *sequence, const struct packed_step *head, const void *data,
		  const char *text)
{
	if (sequence->count < SEQUENCE_MAX_STEPS)
		sequence->steps[sequence->count++] = (struct step){ *head, copy_of(data, head->len),
								    copy_of(text, strlen(text)) };
}

void *sequence_pack(const struct sequence *sequence, size_t *len)
{
	const struct step *end = sequence->steps + sequence->count;
	size_t room = 0;
	uint8_t *packed;

	for (const struct step *step = sequence->steps; step < end; step++)
		room += packed_step_size(step->head.len);
	packed = alloc_or_exit(room, 1);
	*len = 0;
	for (const struct step *step = sequence->steps; step < end; step++) {
		if (step->is_left_out)
			continue;
		memcpy(mempcpy(packed + *len, &step->head, sizeof(step->head)), step->data,
		       step->head.len);
		*len += packed_step_size(step->head.len);
	}
	return packed;
}
