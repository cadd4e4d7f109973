// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads information about the running kernel: the layout of its structs and the names of its drop
 * reasons from BTF, and the names of its functions from /proc/kallsyms.
 */
#include <bpf/btf.h>
#include <srv6/lines.h>

#include "live/live.h"

#define REASON_PREFIX "SKB_DROP_REASON_"

/*
 * Finds a member of the struct *type, looking inside anonymous structs and unions too. Returns the
 * member's byte offset and sets *type to the member's type, or returns -1.
 */
/* NOLINTNEXTLINE(misc-no-recursion): anonymous structs nest only a few deep. */
static int find_member(const struct btf *btf, int *type, const char *name)
{
	const struct btf_type *parent = btf__type_by_id(btf, btf__resolve_type(btf, *type));

	for (unsigned int i = 0; parent && btf_is_composite(parent) && i < btf_vlen(parent); i++) {
		const struct btf_member *member = btf_members(parent) + i;
		const char *member_name = btf__name_by_offset(btf, member->name_off);
		int inner_type = (int)member->type;
		int within = streq(member_name, name) ? 0 : -1;

		if (!*member_name)
			within = find_member(btf, &inner_type, name);
		if (within >= 0) {
			*type = inner_type;
			return (int)btf_member_bit_offset(parent, i) / 8 + within;
		}
	}
	return -1;
}

int kernel_find_layout(const struct btf *btf, struct kernel_layout *layout, struct srv6_error *err)
{
	const struct {
		int *offset;
		const char *structure, *member, *inner_member;
	} rows[] = {
		{ &layout->skb_dev, "sk_buff", "dev" },
		{ &layout->skb_sk, "sk_buff", "sk" },
		{ &layout->skb_head, "sk_buff", "head" },
		{ &layout->skb_data, "sk_buff", "data" },
		{ &layout->skb_len, "sk_buff", "len" },
		{ &layout->skb_data_len, "sk_buff", "data_len" },
		{ &layout->skb_network_header, "sk_buff", "network_header" },
		{ &layout->dev_net, "net_device", "nd_net", "net" },
		{ &layout->dev_ifindex, "net_device", "ifindex" },
		{ &layout->sk_net, "sock_common", "skc_net", "net" },
		{ &layout->net_inode, "net", "ns", "inum" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		int type = btf__find_by_name_kind(btf, rows[i].structure, BTF_KIND_STRUCT);
		const int outer = type < 0 ? -1 : find_member(btf, &type, rows[i].member);
		const int inner = outer >= 0 && rows[i].inner_member ?
					  find_member(btf, &type, rows[i].inner_member) :
					  0;

		if (outer < 0 || inner < 0)
			return srv6_refused(err, 0, "this kernel's struct %s has no member %s",
					    rows[i].structure,
					    outer < 0 ? rows[i].member : rows[i].inner_member);
		*rows[i].offset = outer + inner;
	}
	layout->has_reasons = btf__find_by_name_kind(btf, "skb_drop_reason", BTF_KIND_ENUM) > 0;
	return 0;
}

const char *kernel_reason_name(const struct btf *btf, uint32_t reason)
{
	const int id = btf__find_by_name_kind(btf, "skb_drop_reason", BTF_KIND_ENUM);
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, id) : NULL;

	for (unsigned int i = 0; type && i < btf_vlen(type); i++) {
		const char *name = btf__name_by_offset(btf, btf_enum(type)[i].name_off);

		if ((uint32_t)btf_enum(type)[i].val == reason && starts_with(name, REASON_PREFIX))
			return name + strlen(REASON_PREFIX);
	}
	return "";
}

struct symbol {
	uint64_t address;
	char *name;
};

/*
 * Parses a line of /proc/kallsyms: an address, a letter for the type of symbol, and a name. Only
 * functions are kept, without any suffix such as ".isra.0" that the compiler has added.
 */
static int add_symbol(char *line, void *all, struct srv6_error *err)
{
	struct symbol symbol = { strtoull(line, &line, 16) };

	if (!symbol.address || !(starts_with(line, " t ") || starts_with(line, " T ")))
		return 0;
	line += strlen(" t ");
	symbol.name = strndup(line, strcspn(line, ".\t"));
	if (symbol.name && !srv6_push(all, symbol, err))
		return 0;
	free(symbol.name);
	return srv6_no_memory(err);
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

int kernel_symbols_load(struct kernel_symbols *symbols, struct srv6_error *err)
{
	if (srv6_file_visit_lines("/proc/kallsyms", add_symbol, &symbols->all, err) < 0)
		return -1;
	srv6_array_sort(&symbols->all, compare_symbols);
	return 0;
}

const char *kernel_function_at(const struct kernel_symbols *symbols, uint64_t address)
{
	const struct symbol *all = srv6_items(&symbols->all);
	size_t low = 0, high = utarray_len(&symbols->all);

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (all[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? all[low - 1].name : "";
}

void kernel_symbols_free(struct kernel_symbols *symbols)
{
	srv6_for_each_item(struct symbol, symbol, &symbols->all)
		free(symbol->name);
	srv6_array_free(&symbols->all);
}
