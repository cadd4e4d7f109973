// SPDX-License-Identifier: GPL-2.0-only
/* Resolves addresses to symbols with the kernel module's "symbols" probe. */
#include <sys/param.h>

#include "lab/debug_info.h"
#include "measure/trace/symbols.h"

#define UNKNOWN_FUNCTION "[unknown]"

int symbols_find_landmarks(struct tracer *tracer, struct srv6_error *err)
{
	struct answer answer;

	if (instance_probe(tracer->instance, "symbols", &answer, err))
		return -1;
	tracer->tracing_point = answer.reply.probe.tracing_point;
	tracer->tracing_deferred = answer.reply.probe.tracing_deferred;
	tracer->netlink_rcv_skb = answer.reply.probe.netlink_rcv_skb;
	tracer->anchor = answer.reply.probe.netif_receive_skb;
	wire_release(&answer.message);
	return 0;
}

struct symbol symbol_parse(char *text)
{
	struct symbol symbol = { .function = UNKNOWN_FUNCTION };
	char *module;
	const char *name = strsep(&text, "+");

	/* For an address with no symbol, the kernel prints only a number, with no '+'. */
	if (!text)
		return symbol;
	symbol.name = storable_text(name);
	symbol.function = pool_printf("%.*s", (int)strcspn(symbol.name, ".;"), symbol.name);
	symbol.offset = strtoull(text, NULL, 16);
	module = strchr(text, '[');
	if (module) {
		module[strcspn(module, " ]")] = '\0';
		symbol.module = storable_text(module + 1);
	}
	return symbol;
}

static int look_up_some(const struct instance *instance, const uint64_t *addresses, size_t count,
			struct symbol *symbols, struct srv6_error *err)
{
	const struct request request = { REQUEST_SET_ADDRESSES, instance->netns };
	const char *record, *end;
	struct answer answer;
	size_t found = 0;

	if (machine_call(instance->machine, &request, addresses, count * sizeof(*addresses), NULL,
			 err))
		return -1;
	if (instance_probe(instance, pool_printf("symbols count=%zu", count), &answer, err))
		return -1;
	record = answer.message.data;
	end = record + answer.message.len;
	for (; found < count && record < end; record += strlen(record) + 1)
		symbols[found++] = symbol_parse(pool_printf("%s", record));
	wire_release(&answer.message);
	if (found < count)
		return srv6_refused(err, 0, "the module named %zu of %zu addresses", found, count);
	return 0;
}

static int symbols_look_up(const struct instance *instance, const uint64_t *addresses, size_t count,
			   struct symbol *symbols, struct srv6_error *err)
{
	for (size_t at = 0; at < count; at += SRV6BENCH_MAX_SYMBOLS)
		if (look_up_some(instance, addresses + at, MIN(count - at, SRV6BENCH_MAX_SYMBOLS),
				 symbols + at, err))
			return -1;
	return 0;
}

int symbols_name_variable(const struct tracer *tracer, uint64_t address, const char **name,
			  struct srv6_error *err)
{
	const struct kernel *kernel = tracer->instance->machine->code.kernel;
	struct debug_info *info;
	struct symbol symbol;
	uint64_t anchor;

	if (symbols_look_up(tracer->instance, &address, 1, &symbol, err))
		return -1;
	*name = symbol.name;
	if (symbol.name)
		return 0;
	info = debug_info_open(kernel, kernel->vmlinux);
	if (debug_info_find(info, TRACER_ANCHOR, 0, &anchor))
		*name = storable_text(
			debug_info_variable(info, address - (tracer->anchor - anchor)));
	debug_info_close(info);
	return 0;
}

int symbols_name_sites(struct tracer *tracer, struct srv6_error *err)
{
	uint64_t *addresses = pool_alloc(tracer->nsites, sizeof(*addresses));
	struct symbol *symbols = pool_alloc(tracer->nsites, sizeof(*symbols));
	size_t count = 0;

	for (const struct site *site = tracer->newest; site; site = site->older)
		addresses[count++] = site->address;
	if (symbols_look_up(tracer->instance, addresses, count, symbols, err))
		return -1;
	for (struct site *site = tracer->newest; site; site = site->older)
		site->symbol = *symbols++;
	return 0;
}
