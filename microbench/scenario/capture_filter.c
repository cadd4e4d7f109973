// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compiles and runs capture filters. An expression is compiled for the record's own link type, so
 * it means the same as in tcpdump. libpcap rejects some expressions for some link types, such as
 * "vlan" for anything but Ethernet. Such an expression is applied to the Ethernet frame that
 * capture_link.c makes from the record.
 */
#include <net/ethernet.h>

#include "scenario/capture_filter.h"

/*
 * SKF_AD_OFF. A BPF load at this offset or above reads a packet's metadata from the running kernel,
 * so it cannot work on a saved capture.
 */
#define KERNEL_DATA_OFFSET 0xfffff000

static bool loads_between(const struct bpf_program *code, uint32_t first, uint32_t last)
{
	for (size_t i = 0; i < code->bf_len; i++) {
		const struct bpf_insn *insn = &code->bf_insns[i];

		if (BPF_CLASS(insn->code) == BPF_LD && BPF_MODE(insn->code) == BPF_ABS &&
		    insn->k >= first && insn->k <= last)
			return true;
	}
	return false;
}

static int compile(const char *expression, int link_type, struct bpf_program *code,
		   struct srv6_error *err)
{
	pcap_t *pcap = pcap_open_dead(link_type, UINT16_MAX);
	int ret = 0;

	if (!pcap)
		return srv6_no_memory(err);
	if (pcap_compile(pcap, code, expression, true, PCAP_NETMASK_UNKNOWN)) {
		ret = srv6_bad_input(err, "bad filter: %s", pcap_geterr(pcap));
	} else if (loads_between(code, KERNEL_DATA_OFFSET, UINT32_MAX)) {
		pcap_freecode(code);
		ret = srv6_bad_input(
			err,
			"bad filter: 'inbound', 'outbound' and 'ifindex' need a cooked header that has them, and the link type is %s",
			pcap_datalink_val_to_description_or_dlt(link_type));
	}
	pcap_close(pcap);
	return ret;
}

static int compile_program(const char *expression, struct filter_program *program,
			   struct srv6_error *err)
{
	struct srv6_error why, ignored;

	if (!compile(expression, program->link_type, &program->code, &why))
		return 0;
	program->reads_frame = true;
	if (!compile(expression, DLT_EN10MB, &program->code, &ignored)) {
		/*
		 * The converted frame may lack real MAC addresses, so reject a filter that reads
		 * them.
		 */
		if (!loads_between(&program->code, 0, 2 * ETH_ALEN - 1))
			return 0;
		pcap_freecode(&program->code);
	}
	*err = why;
	return -1;
}

static const struct filter_program *program_for(struct capture_filter *filter, int link_type,
						struct srv6_error *err)
{
	struct filter_program program = { link_type };
	struct filter_program *added;

	list_for_each(known, &filter->programs)
		if (known->link_type == link_type)
			return known;
	if (compile_program(filter->expression, &program, err))
		return NULL;
	added = list_append(&filter->programs);
	*added = program;
	return added;
}

int capture_filter_match(struct capture_filter *filter, const struct capture_record *record,
			 const struct capture_frame *frame, struct srv6_error *err)
{
	const struct filter_program *program;

	if (!filter->expression)
		return 1;
	program = program_for(filter, record->link_type, err);
	if (!program)
		return -1;
	if (!program->reads_frame)
		return pcap_offline_filter(&program->code, &record->header, record->data) != 0;
	/*
	 * A record that could not be converted cannot be tested, and must not be dropped silently.
	 * Let it match, so that capture_frame_check() reports it.
	 */
	return !frame->header.len ||
	       pcap_offline_filter(&program->code, &frame->header, frame->bytes);
}

void capture_filter_free(struct capture_filter *filter)
{
	for (size_t i = 0; i < filter->programs.count; i++)
		pcap_freecode(&filter->programs.items[i].code);
}
