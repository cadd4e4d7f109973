// SPDX-License-Identifier: GPL-2.0-only
/*
 * Shifts and decodes uSID containers (RFC 9800); see <srv6/usid.h>. The kernel requires the lengths
 * of the block and of a uSID to be whole bytes, so this file works in bytes.
 */
#include <srv6/fib.h>
#include <srv6/usid.h>

#define ADDRESS_BYTES 16
#define USUAL_BITS 16

static bool is_zero_from(const struct srv6_addr *address, size_t first)
{
	static const uint8_t zeros[ADDRESS_BYTES];

	return !memcmp(address->bytes + first, zeros, ADDRESS_BYTES - first);
}

bool srv6_usid_shift(struct srv6_addr *container, unsigned int block_bits, unsigned int usid_bits)
{
	const size_t block = block_bits / 8, usid = usid_bits / 8;

	if (block + usid > ADDRESS_BYTES || is_zero_from(container, block + usid))
		return false;
	memmove(container->bytes + block, container->bytes + block + usid,
		ADDRESS_BYTES - block - usid);
	memset(container->bytes + ADDRESS_BYTES - usid, 0, usid);
	return true;
}

static struct srv6_usid_format format_of(const struct srv6_addr *address, unsigned int block_bits,
					 unsigned int usid_bits)
{
	struct srv6_usid_format format = { { *address, block_bits }, usid_bits };

	srv6_prefix_mask(&format.block);
	return format;
}

/*
 * Assumes that a uSID has 16 bits. Longer uSIDs are not tried, since a shift by 32 bits could mean
 * either one 32-bit uSID or two 16-bit uSIDs.
 */
bool srv6_usid_format_infer(const struct srv6_addr *before, const struct srv6_addr *after,
			    struct srv6_usid_format *format)
{
	for (unsigned int block = USUAL_BITS; block + USUAL_BITS < 128; block += USUAL_BITS) {
		const bool has_usid = before->bytes[block / 8] || before->bytes[block / 8 + 1];
		struct srv6_addr shifted = *before;

		if (has_usid && srv6_usid_shift(&shifted, block, USUAL_BITS) &&
		    srv6_addr_equal(&shifted, after)) {
			*format = format_of(before, block, USUAL_BITS);
			return true;
		}
	}
	return false;
}

/*
 * If several formats match, the one with the shortest uSID wins. A uA SID may have a longer nflen,
 * because it removes its node's uSID and its own uSID together.
 */
const struct srv6_usid_format *srv6_usid_format_of(const UT_array *formats,
						   const struct srv6_addr *address)
{
	const struct srv6_prefix host = { *address, srv6_family_bits(address->family) };
	const struct srv6_usid_format *best = NULL;

	srv6_for_each_item(struct srv6_usid_format, format, formats)
		if (address->family == AF_INET6 && srv6_prefix_contains(&format->block, &host) &&
		    (!best || format->bits < best->bits))
			best = format;
	return best;
}

static int add_format(const struct srv6_route *route, void *formats, struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = &route->paths->seg6;
	const struct srv6_usid_format *known;
	struct srv6_usid_format format;

	if (!srv6_seg6_number(seg6, SRV6_NFLEN))
		return 0;
	format = format_of(&route->dst.addr, srv6_seg6_number(seg6, SRV6_LBLEN),
			   srv6_seg6_number(seg6, SRV6_NFLEN));
	known = srv6_usid_format_of(formats, &route->dst.addr);
	return known && known->bits <= format.bits ? 0 : srv6_push(formats, format, err);
}

int srv6_usid_formats_load(struct srv6_nl *nl, UT_array *formats, struct srv6_error *err)
{
	return srv6_fib_list_all(nl, AF_INET6, add_format, formats, err);
}

/*
 * Returns true if only zeros follow the first zero uSID, which ends a container. That tells a
 * container from an ordinary address in the block, such as the loopback address fcbb:bb00:5::1.
 */
static bool is_container(const struct srv6_usid_format *format, const struct srv6_addr *address)
{
	static const uint8_t zeros[ADDRESS_BYTES];
	const size_t usid = format->bits / 8;

	for (size_t at = format->block.len / 8; at + usid <= ADDRESS_BYTES; at += usid)
		if (!memcmp(address->bytes + at, zeros, usid))
			return is_zero_from(address, at);
	return true;
}

bool srv6_usid_at(const UT_array *formats, const struct srv6_addr *container, unsigned int index,
		  char text[SRV6_USID_TEXT])
{
	const struct srv6_usid_format *format = srv6_usid_format_of(formats, container);
	const size_t start = format ? (format->block.len + (size_t)index * format->bits) / 8 :
				      ADDRESS_BYTES;

	if (start >= ADDRESS_BYTES || is_zero_from(container, start) ||
	    !is_container(format, container))
		return false;
	*text = '\0';
	for (size_t i = start; i < start + format->bits / 8 && i < ADDRESS_BYTES; i++)
		if (*text || container->bytes[i])
			srv6_append(text, SRV6_USID_TEXT, *text ? "%02x" : "%x",
				    container->bytes[i]);
	return true;
}

void srv6_usid_print(struct emitter *out, const UT_array *formats, const struct srv6_addr *address)
{
	char text[SRV6_USID_TEXT];

	if (!srv6_usid_at(formats, address, 0, text))
		return;
	emit_open(out, "usids", '[');
	for (unsigned int i = 0; srv6_usid_at(formats, address, i, text); i++)
		emit_item(out, "uSIDs", ',', !i, text);
	emit_close(out, ']');
}
