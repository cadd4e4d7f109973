// SPDX-License-Identifier: GPL-2.0-only
/* Creates and frees a prober, the state of one ping or trace, and gives access to its members. */
#include "prober.h"

struct srv6_prober *srv6_prober_open(struct srv6_nl *nl, const struct srv6_oam_request *request,
				     const volatile sig_atomic_t *stop, struct srv6_error *err)
{
	struct srv6_prober *prober = calloc(1, sizeof(*prober));

	if (!prober) {
		srv6_no_memory(err);
		return NULL;
	}
	prober->request = request;
	prober->stop = stop;
	prober->lookups.nl = nl;
	prober->icmp = prober->raw = prober->tap = -1;
	if (!flows_prepare(prober, err) && !sockets_open(prober, err))
		return prober;
	srv6_prober_close(prober);
	return NULL;
}

void srv6_prober_close(struct srv6_prober *prober)
{
	const int sockets[] = { prober->icmp, prober->raw, prober->tap };

	tap_stop(prober);
	for (size_t i = 0; i < ARRAY_SIZE(sockets); i++)
		if (sockets[i] >= 0)
			close(sockets[i]);
	srv6_array_free(&prober->probes);
	srv6_lookups_free(&prober->lookups);
	free(prober->flows);
	free(prober);
}

unsigned int srv6_prober_flows(const struct srv6_prober *prober)
{
	return prober->nflows;
}

const struct srv6_addr *srv6_prober_source(const struct srv6_prober *prober)
{
	return &prober->source;
}

const struct srv6_seg6 *srv6_prober_segments(const struct srv6_prober *prober, unsigned int flow)
{
	return &prober->flows[flow].path->seg6;
}

const struct srv6_addr *srv6_prober_guessed_source(const struct srv6_prober *prober)
{
	return prober->guessed_source.family ? &prober->guessed_source : NULL;
}
