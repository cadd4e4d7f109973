// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds netlink requests, and sometimes damages an attribute on purpose. An attribute is damaged
 * just after it is completed, while it is still the last in the message, so a nested attribute can
 * be resized like any other.
 */
#include <linux/genetlink.h>
#include <linux/seg6_genl.h>

#include "differential/generate/request.h"

/*
 * Corruption mostly targets this many bytes at the start of an attribute's payload, where the
 * lengths, types and counts are.
 */
#define LEADING_BYTES 12

void request_begin(struct netlink_request *request, struct generator *gen, int type, int flags,
		   const void *head, size_t len)
{
	memset(request, 0, sizeof(*request));
	request->gen = gen;
	request->operation = STEP_ROUTE_NETLINK;
	mnl_nlmsg_put_header(request->bytes);
	request->header.nlmsg_type = type;
	request->header.nlmsg_flags = NLM_F_REQUEST | flags;
	memcpy(mnl_nlmsg_put_extra_header(&request->header, len), head, len);
}

void request_begin_seg6(struct netlink_request *request, struct generator *gen, uint8_t command,
			int flags)
{
	const struct genlmsghdr head = { command, SEG6_GENL_VERSION };

	request_begin(request, gen, 0, flags, &head, sizeof(head));
	request->operation = STEP_SEG6_NETLINK;
}

void request_end(struct netlink_request *request)
{
	struct generator *gen = request->gen;
	const bool lacks_privilege = request->risk && !*request->damage && chance(gen, 20);
	const struct packed_step head = { request->operation,
					  .len = request->header.nlmsg_len,
					  { lacks_privilege } };

	if (!gen->batch)
		add_step(gen, &head, request->bytes, "%s%s", request->text,
			 lacks_privilege ? ", without CAP_NET_ADMIN" : request->damage);
	else if (gen->batch->len + head.len <= sizeof(gen->batch->bytes))
		gen->batch->len = (uint8_t *)mempcpy(gen->batch->bytes + gen->batch->len,
						     request->bytes, head.len) -
				  gen->batch->bytes;
}

/*
 * Resizes the message's last attribute to `len` bytes, including its header. A length of 0 removes
 * the attribute.
 */
static void resize(struct netlink_request *request, struct nlattr *last, size_t len)
{
	const size_t kept = len < last->nla_len ? len : last->nla_len;

	memset((uint8_t *)last + kept, 0, MNL_ALIGN(len) - kept);
	last->nla_len = len;
	request->header.nlmsg_len = (uint8_t *)last - request->bytes + MNL_ALIGN(len);
}

static uint8_t other_byte(struct generator *gen, uint8_t byte)
{
	const uint8_t bit = 1 << below(gen, 8);

	return PICK(gen, byte + 1, byte - 1, byte + 2, byte + 8, byte ^ bit, 0, 0xff);
}

#define NOTE(request, ...) snprintf((request)->damage, sizeof((request)->damage), __VA_ARGS__)

static void damage(struct netlink_request *request, const char *name, struct nlattr *last)
{
	struct generator *gen = request->gen;
	const uint32_t len = mnl_attr_get_payload_len(last), kind = below(gen, 10);
	const uint32_t change = PICK(gen, 1, 1, 2, 4, 8, 16, len);
	uint8_t *payload = mnl_attr_get_payload(last);

	if (kind < 2 || !len) {
		resize(request, last, 0);
		NOTE(request, ", without %s", name);
	} else if (kind < 3) {
		mnl_attr_put(&request->header, last->nla_type, len, payload);
		NOTE(request, ", with %s twice", name);
	} else if (kind < 7) {
		const uint32_t new_len = kind == 6 ? len + change : len > change ? len - change : 0;

		resize(request, last, MNL_ATTR_HDRLEN + new_len);
		NOTE(request, ", with %u bytes in %s instead of %u", new_len, name, len);
	} else {
		const uint32_t at = below(gen,
					  len > LEADING_BYTES && kind < 9 ? LEADING_BYTES : len);

		payload[at] = other_byte(gen, payload[at]);
		NOTE(request, ", with byte %u of %s set to %#x", at, name, payload[at]);
	}
}

static void risk_damage(struct netlink_request *request, const char *name, struct nlattr *last)
{
	if (!*request->damage && request->risk && chance(request->gen, request->risk))
		damage(request, name, last);
}

void request_put(struct netlink_request *request, const char *name, int type, const void *data,
		 size_t len)
{
	struct nlattr *attribute = mnl_nlmsg_get_payload_tail(&request->header);

	mnl_attr_put(&request->header, type, len, data);
	risk_damage(request, name, attribute);
}

void request_end_nest(struct netlink_request *request, const char *name, struct nlattr *nest)
{
	mnl_attr_nest_end(&request->header, nest);
	risk_damage(request, name, nest);
}
