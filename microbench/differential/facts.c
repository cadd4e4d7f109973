// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns events into facts (see facts.h), with one read_ function for each type of event.
 * dissect_frame.c decodes frames, and dissect_netlink.c decodes netlink messages.
 */
#include <net/ethernet.h>
#include <linux/netlink.h>
#include <stdarg.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/pool.h"
#include "differential/facts.h"
#include "differential/network.h"

/* The arguments of a read_ function: the event to read, and the fact to fill in. */
struct reading {
	const struct step *step;
	const struct event *event;
	const uint8_t *data;
	struct fact *fact;
	FILE *fields;
};

#define HEADLINE(reading, ...) snprintf((reading)->fact->headline, FACT_TEXT, __VA_ARGS__)

void field_put(FILE *fields, const char *prefix, const char *label, const char *format, ...)
{
	va_list args;

	fprintf(fields, "%s%s\t", prefix, label);
	va_start(args, format);
	vfprintf(fields, format, args);
	va_end(args);
	fputc('\n', fields);
}

void field_put_bytes(FILE *fields, const char *prefix, const char *label, const void *bytes,
		     size_t len)
{
	fprintf(fields, "%s%s\t%s", prefix, label, len ? "" : "empty");
	for (size_t i = 0; i < len; i++)
		fprintf(fields, "%02x", ((const uint8_t *)bytes)[i]);
	fputc('\n', fields);
}

static void put_numbers(const struct reading *reading, const char *const labels[EVENT_VALUES])
{
	for (size_t i = 0; i < EVENT_VALUES; i++)
		if (labels[i])
			field_put(reading->fields, "", labels[i], "%d",
				  (int)reading->event->values[i]);
}

static void read_frame(const struct reading *reading)
{
	static const char *const labels[EVENT_VALUES] = {
		[FRAME_SUM_START] = "start of the offloaded checksum",
		[FRAME_SUM_OFFSET] = "offset of the offloaded checksum",
		[FRAME_GSO_SIZE] = "GSO size",
		[FRAME_HAS_COMPLETE_SUM] = "CHECKSUM_COMPLETE",
		[FRAME_MARK] = "mark",
		[FRAME_GSO_TYPE] = "GSO type",
		[FRAME_TRANSPORT] = "transport header's offset",
		[FRAME_INNER_NETWORK] = "inner network header's offset",
		[FRAME_INNER_TRANSPORT] = "inner transport header's offset",
	};
	const uint32_t *values = reading->event->values;

	HEADLINE(reading, "%s sends a frame", device_name(values[FRAME_DEVICE]));
	dissect_frame(reading->fields, reading->data, reading->event->len);
	put_numbers(reading, labels);
	field_put(reading->fields, "", "skb->protocol", "%#06x", values[FRAME_PROTOCOL]);
	field_put(reading->fields, "", "skb->inner_protocol", "%#06x",
		  values[FRAME_INNER_PROTOCOL]);
}

static void take_place(const struct reading *reading)
{
	struct fact *fact = reading->fact;

	snprintf(fact->place, FACT_TEXT, "%.*s", (int)reading->event->len, reading->data);
	snprintf(fact->function, FACT_FUNCTION, "%.*s", (int)strcspn(fact->place, "+. "),
		 fact->place);
}

/*
 * When a packet is freed, skb_release_data() reports the buffers on its frag_list as drops. They
 * are not real drops, so we leave their headline empty, and facts_of() then discards them.
 */
static void read_drop(const struct reading *reading)
{
	take_place(reading);
	if (!streq(reading->fact->function, "skb_release_data"))
		HEADLINE(reading, "a packet is dropped");
}

static void read_hook(const struct reading *reading)
{
	static const char *const labels[EVENT_VALUES] = {
		[HOOK_LENGTH] = "length",
		[HOOK_MARK] = "mark",
		[HOOK_TRACKED] = "conntrack state",
		[HOOK_MAC] = "MAC header's distance",
		[HOOK_TRANSPORT] = "transport header's offset",
	};
	const uint32_t *values = reading->event->values;

	HEADLINE(reading, "netfilter's IPv%u %s hook sees a packet", values[HOOK_FAMILY],
		 hook_names[values[HOOK_NUMBER] % NHOOKS]);
	field_put(reading->fields, "", "input device", "%s", device_name(values[HOOK_IN]));
	field_put(reading->fields, "", "output device", "%s", device_name(values[HOOK_OUT]));
	field_put(reading->fields, "", "VRF port (sdif)", "%s", device_name(values[HOOK_VRF_PORT]));
	field_put(reading->fields, "", "skb->protocol", "%#06x", values[HOOK_PROTOCOL]);
	put_numbers(reading, labels);
}

static void read_changed_clone(const struct reading *reading)
{
	HEADLINE(reading, "the kernel writes to a packet whose bytes a clone shares");
	reading->fact->faults = 1;
}

static void read_wrong_sum(const struct reading *reading)
{
	HEADLINE(reading, "skb->csum is no longer the sum of the packet");
	field_put(reading->fields, "", "its error", "%#06x", reading->event->values[0]);
	reading->fact->faults = 1;
}

static void read_leak(const struct reading *reading)
{
	const char *place = reading->fact->place;

	take_place(reading);
	if (streq(place, "0x0")) {
		HEADLINE(reading, "per-CPU memory leaks");
		*reading->fact->place = '\0';
	} else {
		HEADLINE(reading, "memory from %s() leaks", reading->fact->function);
	}
	reading->fact->faults = reading->event->values[0];
}

static void read_no_memory(const struct reading *reading)
{
	HEADLINE(reading, "an allocation fails");
}

static void read_overflow(const struct reading *reading)
{
	HEADLINE(reading, "more happens than can be recorded");
}

static void read_error(const struct reading *reading)
{
	HEADLINE(reading, "a system call fails with '%s'",
		 strerror((int)reading->event->values[0]));
}

static void read_netlink(const struct reading *reading)
{
	dissect_netlink(reading->fields, (const struct nlmsghdr *)reading->data,
			reading->step && reading->step->head.operation == STEP_SEG6_NETLINK,
			reading->fact->headline);
}

#define CONTROL(level, type)       \
	{                          \
		level, type, #type \
	}

static void put_control_messages(FILE *fields, const uint8_t *bytes, size_t len)
{
	static const struct {
		int level, type;
		const char *name;
	} names[] = {
		CONTROL(SOL_IPV6, IPV6_RECVERR),  CONTROL(SOL_IPV6, IPV6_PKTINFO),
		CONTROL(SOL_IPV6, IPV6_HOPLIMIT), CONTROL(SOL_IPV6, IPV6_RTHDR),
		CONTROL(SOL_IPV6, IPV6_HOPOPTS),  CONTROL(SOL_IPV6, IPV6_DSTOPTS),
		CONTROL(SOL_IP, IP_PKTINFO),	  CONTROL(SOL_IP, IP_TTL),
		CONTROL(SOL_IP, IP_RECVOPTS),
	};
	struct msghdr message = { .msg_control = (void *)bytes, .msg_controllen = len };

	for (struct cmsghdr *control = CMSG_FIRSTHDR(&message); control;
	     control = CMSG_NXTHDR(&message, control)) {
		const char *name = "another control message";

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			if (names[i].level == control->cmsg_level &&
			    names[i].type == control->cmsg_type)
				name = names[i].name;
		field_put_bytes(fields, "", name, CMSG_DATA(control),
				control->cmsg_len - CMSG_LEN(0));
	}
}

/*
 * Decodes a frame that a packet socket captured, with its MAC addresses zeroed because they are
 * unreliable. The capture shares its bytes with the packet. After the packet leaves a VRF device,
 * the kernel writes the next device's Ethernet header over the captured header, unless it happens
 * to reallocate the buffer first. The original source MAC address is still compared, as part of the
 * socket address.
 */
static void put_capture(FILE *fields, const uint8_t *frame, size_t len)
{
	uint8_t *copy = not_null_or_exit(malloc(len + 1));

	memcpy(copy, frame, len);
	memset(copy, 0, MIN(len, 2UL * ETH_ALEN));
	dissect_frame(fields, copy, len);
	free(copy);
}

static void read_delivery(const struct reading *reading)
{
	const uint32_t *values = reading->event->values;
	const uint8_t *name = reading->data + values[DELIVERY_CONTROL_BYTES];
	const uint8_t *payload = name + values[DELIVERY_NAME_BYTES];
	const size_t len = reading->data + reading->event->len - payload;
	struct sockaddr_in6 peer = {};

	HEADLINE(reading, "socket %u receives %s", values[DELIVERY_SOCKET],
		 values[DELIVERY_IS_ERROR] ? "an error" : "a packet");
	memcpy(&peer, name, MIN(values[DELIVERY_NAME_BYTES], sizeof(peer)));
	if (peer.sin6_family == AF_INET6) {
		const struct srv6_addr address = srv6_addr_from(AF_INET6, &peer.sin6_addr);

		field_put(reading->fields, "", "peer", "%s port %u", ADDRESS_TEXT(&address),
			  ntohs(peer.sin6_port));
	}
	if (peer.sin6_family == AF_PACKET)
		put_capture(reading->fields, payload, len);
	else
		field_put_bytes(reading->fields, "", "payload", payload, len);
	field_put_bytes(reading->fields, "", "socket address", name, values[DELIVERY_NAME_BYTES]);
	put_control_messages(reading->fields, reading->data, values[DELIVERY_CONTROL_BYTES]);
}

static void read_counters(const struct reading *reading)
{
	HEADLINE(reading, "the SNMP counters");
	reading->fact->absent = "0";
	for (size_t i = 0; i < reading->event->len; i++)
		fputc(reading->data[i] == ' ' ? '\t' : reading->data[i], reading->fields);
}

static void read_event(const struct step *step, const struct event *event, struct fact *fact)
{
	static void (*const readers[NEVENT_TYPES])(const struct reading *reading) = {
		[EVENT_FRAME] = read_frame,	    [EVENT_DROP] = read_drop,
		[EVENT_HOOK] = read_hook,	    [EVENT_CLONE_CHANGED] = read_changed_clone,
		[EVENT_WRONG_SUM] = read_wrong_sum, [EVENT_LEAK] = read_leak,
		[EVENT_OVERFLOW] = read_overflow,   [EVENT_ERROR] = read_error,
		[EVENT_NETLINK] = read_netlink,	    [EVENT_DELIVERY] = read_delivery,
		[EVENT_COUNTERS] = read_counters,   [EVENT_NO_MEMORY] = read_no_memory,
	};
	size_t len;
	const struct reading reading = { step, event, (const uint8_t *)(event + 1), fact,
					 not_null_or_exit(open_memstream(&fact->fields, &len)) };

	fact->absent = "absent";
	fputc('\n', reading.fields);
	if (event->type < NEVENT_TYPES && readers[event->type])
		readers[event->type](&reading);
	fclose(reading.fields);
}

/*
 * Removes the next event from `rest` and returns it. Returns NULL at the end of the list, or if a
 * faulty kernel has corrupted the list.
 */
static const struct event *take_event(struct events *rest)
{
	const struct event *event = (const struct event *)rest->bytes;

	if (rest->len < sizeof(*event) || event_size(event->len) > rest->len)
		return NULL;
	rest->bytes += event_size(event->len);
	rest->len -= event_size(event->len);
	return event;
}

struct events events_take_step(struct events *rest)
{
	struct events step, ahead;
	const struct event *event;

	take_event(rest);
	step = ahead = *rest;
	while ((event = take_event(&ahead)) && event->type != EVENT_STEP)
		*rest = ahead;
	step.len -= rest->len;
	return step;
}

uint32_t events_types(struct events events)
{
	const struct event *event;
	uint32_t types = 0;

	while ((event = take_event(&events)))
		types |= EVENT_BIT(event->type % NEVENT_TYPES);
	return types;
}

static int by_words(const void *first, const void *second)
{
	const struct fact *a = first, *b = second;

	return strcmp(a->headline, b->headline) ?: strcmp(a->fields, b->fields);
}

static bool is_dump(const struct step *step)
{
	const struct nlmsghdr *request = (const struct nlmsghdr *)step->data;

	return (step->head.operation == STEP_ROUTE_NETLINK ||
		step->head.operation == STEP_SEG6_NETLINK) &&
	       step->head.len >= sizeof(*request) &&
	       (request->nlmsg_flags & NLM_F_DUMP) == NLM_F_DUMP;
}

struct facts facts_of(const struct step *step, struct events events, uint32_t types)
{
	struct facts facts = { alloc_or_exit(events.len / sizeof(struct event),
					     sizeof(struct fact)) };
	const struct event *event;

	while ((event = take_event(&events))) {
		struct fact fact = {};

		if (types & EVENT_BIT(event->type % NEVENT_TYPES))
			read_event(step, event, &fact);
		if (*fact.headline)
			facts.items[facts.count++] = fact;
		else
			free(fact.fields);
	}
	/*
	 * Sort the facts where their order means nothing. Leaks are reported in any order, and a
	 * dump lists HMAC keys and cached routes in the order of hash tables that have random
	 * seeds.
	 */
	if (!step || is_dump(step))
		qsort(facts.items, facts.count, sizeof(*facts.items), by_words);
	return facts;
}

void facts_free(struct facts *facts)
{
	for (size_t i = 0; i < facts->count; i++)
		free(facts->items[i].fields);
	free(facts->items);
}
