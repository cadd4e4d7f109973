// SPDX-License-Identifier: GPL-2.0-only
/*
 * The receiving side of the tap, the packet socket that captures our probes and their answers. It
 * uses a memory-mapped ring, into which the kernel copies each packet at once. An ordinary packet
 * socket would share the packet's memory instead. On older kernels a SID, on this host or behind a
 * veth, changes that memory in place, so we could read a destination address that had been shifted
 * after the capture.
 */
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <netinet/ip6.h>
#include <sys/mman.h>

#include "prober.h"

#define LAST_ICMP6_ERROR 4
#define FRAME_BYTES MAX_HEADER_BYTES
#define BLOCK_BYTES 65536 /* a multiple of any page size */
#define FRAMES 256
#define RING_BYTES ((size_t)FRAMES * FRAME_BYTES)

/* The filter accepts packets that end in our cookie, and all unencapsulated ICMPv6 errors. */
static int attach_filter(const struct srv6_prober *prober)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
		BPF_STMT(BPF_ALU | BPF_SUB | BPF_K, sizeof(prober->cookie)),
		BPF_STMT(BPF_MISC | BPF_TAX, 0),
		BPF_STMT(BPF_LD | BPF_W | BPF_IND, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, prober->cookie, 6, 0),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_PROTOCOL),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ETH_P_IPV6, 0, 5),
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS,
			 SKF_NET_OFF + (int)offsetof(struct ip6_hdr, ip6_nxt)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IPPROTO_ICMPV6, 0, 3),
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS, SKF_NET_OFF + (int)sizeof(struct ip6_hdr)),
		BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, LAST_ICMP6_ERROR, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, MAX_HEADER_BYTES),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };

	return setsockopt(prober->tap, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program));
}

int tap_start(struct srv6_prober *prober)
{
	const struct tpacket_req layout = { BLOCK_BYTES, RING_BYTES / BLOCK_BYTES, FRAME_BYTES,
					    FRAMES };
	const struct sockaddr_ll everywhere = { AF_PACKET, htons(ETH_P_ALL) };
	const int version = TPACKET_V2;
	void *ring;

	if (attach_filter(prober) ||
	    setsockopt(prober->tap, SOL_PACKET, PACKET_VERSION, &version, sizeof(version)) ||
	    setsockopt(prober->tap, SOL_PACKET, PACKET_RX_RING, &layout, sizeof(layout)))
		return -1;
	ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, prober->tap, 0);
	if (ring == MAP_FAILED)
		return -1;
	prober->ring = ring;
	return bind(prober->tap, (const struct sockaddr *)&everywhere, sizeof(everywhere));
}

void tap_stop(struct srv6_prober *prober)
{
	if (prober->ring)
		munmap(prober->ring, RING_BYTES);
}

bool tap_read(struct srv6_prober *prober, struct tapped_frame *frame)
{
	uint8_t *slot = prober->ring + (size_t)(prober->frames_read % FRAMES) * FRAME_BYTES;
	struct tpacket2_hdr *header = (void *)slot;
	const struct sockaddr_ll *link = (void *)(slot + TPACKET_ALIGN(sizeof(*header)));

	if (!(__atomic_load_n(&header->tp_status, __ATOMIC_ACQUIRE) & TP_STATUS_USER))
		return false;
	*frame = (struct tapped_frame){
		.ifindex = link->sll_ifindex,
		.is_outgoing = link->sll_pkttype == PACKET_OUTGOING,
		.link_len = header->tp_net - header->tp_mac,
		.len = header->tp_snaplen,
	};
	memcpy(prober->buffer, slot + header->tp_mac, frame->len);
	__atomic_store_n(&header->tp_status, TP_STATUS_KERNEL, __ATOMIC_RELEASE);
	prober->frames_read++;
	return frame->link_len < frame->len;
}
