// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tables that describe the seg6 modes, the seg6local behaviours and their parameters. Parsing,
 * checking, encoding, printing and help are all driven by these tables. The numbers are the
 * kernel's ABI, repeated here so that old kernel headers do not matter.
 */
#include <srv6/seg6.h>

/*
 * P() is the bit of a parameter or a flavor. MODE() starts the row of a seg6 mode, and END() that
 * of a seg6local behaviour. `more` has the optional parameters that the row accepts in addition to
 * those that every such row accepts.
 */
#define P(param) SRV6_BIT(SRV6_##param)
#define MODE(name, id, more) name, id, false, P(SEGS), P(HMAC) | P(LOOKUP) | (more), .sends6 = true
#define END(name, id, needs, more) name, id, true, needs, P(COUNT) | (more)
#define FLAVORS (P(FLAVORS) | P(LBLEN) | P(NFLEN))

const struct srv6_mode srv6_modes[] = {
	{ MODE("encap", 1, P(TUNSRC)), .wraps = true },
	{ MODE("encap.red", 3, P(TUNSRC)), .wraps = true, .reduced = true, .since = "6.0" },
	{ MODE("inline", 0, 0), .inserts = true },
	{ MODE("l2encap", 2, P(TUNSRC)), .wraps = true, .l2 = true },
	{ MODE("l2encap.red", 4, P(TUNSRC)), .wraps = true, .reduced = true, .l2 = true,
	  .since = "6.0" },
	{ END("End", 1, 0, FLAVORS), .flavors = P(PSP) | P(NEXT_CSID), .sends6 = true },
	{ END("End.X", 2, P(NH6), P(OIF) | FLAVORS), .flavors = P(NEXT_CSID), .sends6 = true },
	{ END("End.T", 3, P(TABLE), 0), .sends6 = true },
	{ END("End.DX2", 4, P(OIF), 0), .decapsulates = true },
	{ END("End.DX4", 6, P(NH4), 0), .decapsulates = true, .sends4 = true },
	{ END("End.DX6", 5, P(NH6), 0), .decapsulates = true, .sends6 = true },
	{ END("End.DT4", 8, P(VRFTABLE), 0), .decapsulates = true, .sends4 = true,
	  .since = "5.11" },
	{ END("End.DT6", 7, 0, 0), .decapsulates = true, .one_of = P(TABLE) | P(VRFTABLE),
	  .sends6 = true },
	{ END("End.DT46", 16, P(VRFTABLE), 0), .decapsulates = true, .sends4 = true, .sends6 = true,
	  .since = "5.14" },
	{ END("End.B6", 9, P(SEGS), P(HMAC)), .inserts = true, .sends6 = true },
	{ END("End.B6.Encaps", 10, P(SEGS), P(HMAC)), .wraps = true, .sends6 = true },
	{ END("End.BPF", 15, P(PROGRAM), 0), .sends6 = true },
};
const size_t srv6_nmodes = ARRAY_SIZE(srv6_modes);

/*
 * The last column is the netlink attribute: a SEG6_IPTUNNEL_* for tunsrc and lookup, and a
 * SEG6_LOCAL_* for the others.
 */
const struct srv6_param_info srv6_params[SRV6_NPARAMS] = {
	[SRV6_TUNSRC] = { "tunsrc", "ADDRESS", SRV6_VALUE_IPV6, 2 },
	[SRV6_SEGS] = { "segs", "SID,...", SRV6_VALUE_SEGMENTS, 2 },
	[SRV6_HMAC] = { "hmac", "KEYID", SRV6_VALUE_KEY },
	[SRV6_LOOKUP] = { "lookup", "ID", SRV6_VALUE_TABLE, 3 },
	[SRV6_TABLE] = { "table", "ID", SRV6_VALUE_TABLE, 3 },
	[SRV6_VRFTABLE] = { "vrftable", "ID", SRV6_VALUE_TABLE, 9 },
	[SRV6_NH4] = { "nh4", "ADDRESS", SRV6_VALUE_IPV4, 4 },
	[SRV6_NH6] = { "nh6", "ADDRESS", SRV6_VALUE_IPV6, 5 },
	[SRV6_OIF] = { "oif", "DEV", SRV6_VALUE_DEVICE, 7 },
	[SRV6_PROGRAM] = { "endpoint", "PROGRAM", SRV6_VALUE_PROGRAM, 8 },
	[SRV6_COUNT] = { "count", NULL, SRV6_VALUE_COUNTERS, 10 },
	[SRV6_FLAVORS] = { "flavors", "", SRV6_VALUE_FLAVORS, 11 },
	[SRV6_LBLEN] = { "lblen", "BITS", SRV6_VALUE_BITS },
	[SRV6_NFLEN] = { "nflen", "BITS", SRV6_VALUE_BITS },
};

const char *const srv6_flavor_names[SRV6_NFLAVORS] = {
	[SRV6_PSP] = "psp", [SRV6_NEXT_CSID] = "next-csid"
};

const struct srv6_feature srv6_features[] = {
	{ "End.DT6", SRV6_VRFTABLE, 0, "vrftable on End.DT6", "5.11" },
	{ NULL, SRV6_COUNT, 0, "count", "5.13" },
	{ "End", SRV6_FLAVORS, SRV6_NEXT_CSID, "next-csid on End", "6.1" },
	{ "End", SRV6_FLAVORS, SRV6_PSP, "psp on End", "6.3" },
	{ "End.X", SRV6_FLAVORS, SRV6_NEXT_CSID, "next-csid on End.X", "6.6" },
	{ "End.X", SRV6_OIF, 0, "oif on End.X", "6.17" },
	{ NULL, SRV6_TUNSRC, 0, "tunsrc on a route", "7.1" },
	{ NULL, SRV6_LOOKUP, 0, "lookup on a route", "7.3", .is_supplement = true },
};
const size_t srv6_nfeatures = ARRAY_SIZE(srv6_features);
