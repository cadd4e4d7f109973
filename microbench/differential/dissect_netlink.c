// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decodes a netlink reply into named fields, so that two kernels' replies can be compared. The
 * tables give attributes their names and formats. An attribute that is not in a table is compared
 * too, under its number.
 */
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <linux/lwtunnel.h>
#include <linux/nexthop.h>
#include <linux/rtnetlink.h>
#include <linux/seg6_genl.h>
#include <linux/seg6_iptunnel.h>
#include <linux/seg6_local.h>

#include "differential/facts.h"
#include "differential/network.h"

#define MOST_NAMED 32

enum form {
	FORM_BYTES, /* raw bytes, or a number if the length is 1, 2, 4 or 8 */
	FORM_ADDRESS,
	FORM_TEXT,
	FORM_NEST,
	FORM_ENCAP, /* nested attributes whose table depends on the encapsulation's type */
	FORM_ENCAP_TYPE,
	FORM_IGNORED,
};

struct attribute {
	const char *name;
	enum form form;
	const struct attribute *nested;
};

#define ROW(type, ...) [type] = { #type, __VA_ARGS__ }

static const struct attribute counters[MOST_NAMED] = {
	ROW(SEG6_LOCAL_CNT_PACKETS),
	ROW(SEG6_LOCAL_CNT_BYTES),
	ROW(SEG6_LOCAL_CNT_ERRORS),
	ROW(SEG6_LOCAL_CNT_PAD, FORM_IGNORED),
};

static const struct attribute flavors[MOST_NAMED] = {
	ROW(SEG6_LOCAL_FLV_OPERATION),
	ROW(SEG6_LOCAL_FLV_LCBLOCK_BITS),
	ROW(SEG6_LOCAL_FLV_LCNODE_FN_BITS),
};

static const struct attribute behaviour[MOST_NAMED] = {
	ROW(SEG6_LOCAL_ACTION),
	ROW(SEG6_LOCAL_SRH),
	ROW(SEG6_LOCAL_TABLE),
	ROW(SEG6_LOCAL_NH4, FORM_ADDRESS),
	ROW(SEG6_LOCAL_NH6, FORM_ADDRESS),
	ROW(SEG6_LOCAL_OIF),
	ROW(SEG6_LOCAL_VRFTABLE),
	ROW(SEG6_LOCAL_COUNTERS, FORM_NEST, counters),
	ROW(SEG6_LOCAL_FLAVORS, FORM_NEST, flavors),
};

static const struct attribute tunnel[MOST_NAMED] = { ROW(SEG6_IPTUNNEL_SRH) };

static const struct attribute route[MOST_NAMED] = {
	ROW(RTA_DST, FORM_ADDRESS),
	ROW(RTA_SRC, FORM_ADDRESS),
	ROW(RTA_OIF),
	ROW(RTA_GATEWAY, FORM_ADDRESS),
	ROW(RTA_PRIORITY),
	ROW(RTA_PREFSRC, FORM_ADDRESS),
	ROW(RTA_METRICS),
	ROW(RTA_MULTIPATH),
	ROW(RTA_CACHEINFO, FORM_IGNORED), /* holds ages and reference counts, which vary */
	ROW(RTA_TABLE),
	ROW(RTA_ENCAP_TYPE, FORM_ENCAP_TYPE),
	ROW(RTA_ENCAP, FORM_ENCAP),
	ROW(RTA_NH_ID),
};

static const struct attribute nexthop[MOST_NAMED] = {
	ROW(NHA_ID),
	ROW(NHA_GROUP),
	ROW(NHA_OIF),
	ROW(NHA_GATEWAY, FORM_ADDRESS),
	ROW(NHA_ENCAP_TYPE, FORM_ENCAP_TYPE),
	ROW(NHA_ENCAP, FORM_ENCAP),
};

static const struct attribute settings[MOST_NAMED] = {
	ROW(SEG6_ATTR_DST, FORM_ADDRESS), ROW(SEG6_ATTR_HMACKEYID), ROW(SEG6_ATTR_SECRET),
	ROW(SEG6_ATTR_SECRETLEN),	  ROW(SEG6_ATTR_ALGID),
};

static const struct attribute acknowledgement[MOST_NAMED] = {
	ROW(NLMSGERR_ATTR_MSG, FORM_TEXT),
	ROW(NLMSGERR_ATTR_OFFS),
	ROW(NLMSGERR_ATTR_POLICY),
};

struct attributes {
	const void *start;
	size_t len;
	const struct attribute *table;
};

#define for_each_attribute(attribute, list)                                                    \
	for ((attribute) = (list).start;                                                       \
	     mnl_attr_ok(attribute,                                                            \
			 (const char *)(list).start + (list).len - (const char *)(attribute)); \
	     (attribute) = mnl_attr_next(attribute))

static const struct attribute *row_of(struct attributes list, const struct nlattr *attribute)
{
	static const struct attribute unknown;
	const uint16_t type = mnl_attr_get_type(attribute);

	return type < MOST_NAMED ? &list.table[type] : &unknown;
}

static const struct attribute *table_of_encap(struct attributes list)
{
	const struct nlattr *attribute;

	for_each_attribute(attribute, list) if (row_of(list, attribute)->form == FORM_ENCAP_TYPE &&
						mnl_attr_get_u16(attribute) ==
							LWTUNNEL_ENCAP_SEG6_LOCAL) return behaviour;
	return tunnel;
}

static void put_value(FILE *fields, const char *label, enum form form, const void *value,
		      size_t len)
{
	uint64_t number = 0;

	if (form == FORM_ADDRESS && (len == 4 || len == 16)) {
		const struct srv6_addr address = srv6_addr_from(len == 4 ? AF_INET : AF_INET6,
								value);

		field_put(fields, "", label, "%s", ADDRESS_TEXT(&address));
	} else if (form == FORM_TEXT) {
		field_put(fields, "", label, "'%.*s'", (int)len, (const char *)value);
	} else if (len == 1 || len == 2 || len == 4 || len == 8) {
		memcpy(&number, value, len);
		field_put(fields, "", label, "%ju", (uintmax_t)number);
	} else {
		field_put_bytes(fields, "", label, value, len);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): the tables nest three deep */
static void put_attributes(FILE *fields, struct attributes list, const char *within)
{
	const struct nlattr *attribute;

	for_each_attribute(attribute, list)
	{
		const struct attribute *row = row_of(list, attribute);
		struct attributes inner = { mnl_attr_get_payload(attribute),
					    mnl_attr_get_payload_len(attribute), row->nested };
		char label[FACT_TEXT];

		snprintf(label, sizeof(label), "attribute %u of %s", mnl_attr_get_type(attribute),
			 within);
		if (row->form == FORM_ENCAP)
			inner.table = table_of_encap(list);
		if (inner.table && inner.len)
			put_attributes(fields, inner, row->name);
		else if (row->form != FORM_IGNORED)
			put_value(fields, row->name ?: label, row->form, inner.start, inner.len);
	}
}

static struct attributes put_body(FILE *fields, const struct nlmsghdr *message, size_t head_len,
				  const struct attribute *table)
{
	const size_t len = mnl_nlmsg_get_payload_len(message);
	const struct attributes list = { mnl_nlmsg_get_payload_offset(message, head_len),
					 len > head_len ? len - head_len : 0, table };

	put_attributes(fields, list, "the message");
	return list;
}

static void dissect_route(FILE *fields, const struct nlmsghdr *message, char headline[FACT_TEXT])
{
	const struct rtmsg *head = mnl_nlmsg_get_payload(message);
	const struct attributes list = put_body(fields, message, sizeof(*head), route);
	struct srv6_prefix destination = { { head->rtm_family }, head->rtm_dst_len };
	const struct nlattr *attribute;

	for_each_attribute(attribute, list) if (mnl_attr_get_type(attribute) == RTA_DST)
		destination.addr = srv6_addr_from(head->rtm_family,
						  mnl_attr_get_payload(attribute));
	field_put_bytes(fields, "", "struct rtmsg", head, sizeof(*head));
	snprintf(headline, FACT_TEXT, "netlink %s the route to %s in table %u",
		 message->nlmsg_type == RTM_DELROUTE ? "reports the deletion of" : "shows",
		 PREFIX_TEXT(&destination), head->rtm_table);
}

void dissect_netlink(FILE *fields, const struct nlmsghdr *message, bool is_seg6,
		     char headline[FACT_TEXT])
{
	const void *head = mnl_nlmsg_get_payload(message);
	const int type = message->nlmsg_type;

	if (type == NLMSG_ERROR || type == NLMSG_DONE) {
		snprintf(headline, FACT_TEXT, "netlink %s '%s'",
			 type == NLMSG_DONE ? "ends the dump with" : "answers",
			 strerror(-*(const int *)head));
		put_body(fields, message,
			 type == NLMSG_DONE ? sizeof(int) : sizeof(struct nlmsgerr),
			 acknowledgement);
	} else if (is_seg6) {
		snprintf(headline, FACT_TEXT, "netlink shows a key or the tunnel source");
		put_body(fields, message, GENL_HDRLEN, settings);
		field_put_bytes(fields, "", "struct genlmsghdr", head, GENL_HDRLEN);
	} else if (type == RTM_NEWNEXTHOP) {
		snprintf(headline, FACT_TEXT, "netlink shows a nexthop");
		put_body(fields, message, sizeof(struct nhmsg), nexthop);
		field_put_bytes(fields, "", "struct nhmsg", head, sizeof(struct nhmsg));
	} else {
		dissect_route(fields, message, headline);
	}
}
