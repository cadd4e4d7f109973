// SPDX-License-Identifier: GPL-2.0-only
/* The table of regression checks, and the functions that judge one test case of a check. */
#include <errno.h>
#include <inttypes.h>

#include "analysis/check.h"
#include "measure/arrivals.h"
#include "measure/guard.h"
#include "measure/leak.h"
#include "measure/matches.h"
#include "measure/packet.h"
#include "measure/sampling.h"

#define WRONG_SUM "skb->csum is no longer the sum of the packet"

static enum check_status judge_output(const struct check *check, struct instance *instance,
				      struct srv6_error *why)
{
	return packet_verify(instance, why) ? CHECK_FAIL : CHECK_PASS;
}

static enum check_status judge_counter(const struct check *check, const char *name, double count,
				       struct srv6_error *why)
{
	if (!is_known(count)) {
		srv6_refused(why, 0,
			     "this kernel has no tracepoints to count with (CONFIG_FTRACE)");
		return CHECK_SKIP;
	}
	if (count == check->wanted)
		return CHECK_PASS;
	srv6_refused(why, 0, "%s a packet: %g, not %u", name, count, check->wanted);
	return CHECK_FAIL;
}

/*
 * judge_reallocs() and judge_lookups() also fail if the output packet is wrong, since their cases
 * may be the only ones that send a buffer of this kind.
 */
static enum check_status judge_reallocs(const struct check *check, struct instance *instance,
					struct srv6_error *why)
{
	if (packet_verify(instance, why))
		return CHECK_FAIL;
	return judge_counter(check, "reallocations",
			     packet_counters(&instance->first_round).reallocs, why);
}

static enum check_status judge_lookups(const struct check *check, struct instance *instance,
				       struct srv6_error *why)
{
	if (packet_verify(instance, why))
		return CHECK_FAIL;
	return judge_counter(check, "look-ups", packet_counters(&instance->first_round).lookups,
			     why);
}

static enum check_status judge_guard(const struct check *check, struct instance *instance,
				     struct srv6_error *why)
{
	struct probe_result result;

	if (guard_probe(instance, &result, why))
		return CHECK_FAIL;
	if (!result.damaged)
		return CHECK_PASS;
	srv6_refused(why, 0,
		     "the MAC header was written outside the buffer at %" PRIu64 " of %" PRIu64
		     " headrooms, the first being %" PRIu64,
		     result.damaged, result.headrooms, result.first_damaged);
	return CHECK_FAIL;
}

static enum check_status judge_cases(const struct check *check, struct instance *instance,
				     struct srv6_error *why)
{
	struct case_tally tally;

	if (arrivals_verify_cases(instance->machine, instance->job, check->wanted, &tally, why))
		return CHECK_FAIL;
	return CHECK_PASS;
}

/*
 * Verifies the look-ups twice, since a kernel may answer the second look-up of an address from a
 * cache.
 */
static enum check_status judge_matches(const struct check *check, struct instance *instance,
				       struct srv6_error *why)
{
	for (int pass = 0; pass < 2; pass++)
		/*
		 * The module returns EOPNOTSUPP if the kernel's configuration leaves it no way to
		 * call this look-up function.
		 */
		if (matches_verify(instance, why))
			return why->errnum == EOPNOTSUPP ? CHECK_SKIP : CHECK_FAIL;
	return CHECK_PASS;
}

static enum check_status judge_leak(const struct check *check, struct instance *instance,
				    struct srv6_error *why)
{
	const struct sampler *sampler = measure_kind_of(instance->job->spec.catalogue)->sampler;
	uint32_t unused;
	struct round round = { &unused, 1, .leak_test = LONGEST_LEAK_TEST };

	if (sampler->take_round(instance, &round, why) || leak_judge(instance, &round, why))
		return CHECK_FAIL;
	if (round.result.leak_tested)
		return CHECK_PASS;
	srv6_refused(why, 0, "this kernel's tracepoints give no exact count of its objects");
	return CHECK_SKIP;
}

static enum check_status judge_complete_sum(struct instance *instance, struct srv6_error *why)
{
	const struct scenario *scenario = &instance->job->scenario;
	const struct probe_result *result;
	struct answer answer;

	if (instance_probe(instance,
			   pool_printf("checksum dev=" IN_DEV " headroom=%u cpu=%d",
				       instance->job->spec.values[KEY_HEADROOM],
				       instance->machine->cpus.timed),
			   &answer, why))
		return why->errnum == EOPNOTSUPP ? CHECK_SKIP : CHECK_FAIL;
	wire_release(&answer.message);
	result = &answer.reply.probe;
	/*
	 * Check the packet's length first. A packet that was dropped before the route modified it
	 * would still have a correct checksum, and would pass.
	 */
	if (result->judged_bytes != scenario->expected.len - ETH_HLEN) {
		srv6_refused(why, 0, "the packet to be judged has %" PRIu64 " bytes, not %zu",
			     result->judged_bytes, scenario->expected.len - ETH_HLEN);
		if (job_accept_difference(instance->job, why))
			return CHECK_FAIL;
	}
	if (!result->wrong_sum)
		return CHECK_PASS;
	srv6_refused(why, 0, WRONG_SUM);
	return CHECK_FAIL;
}

/*
 * Checks that the kernel keeps a packet's checksum correct. The module's sink device has no
 * offloads, so the kernel completes a partial checksum in software, and comparing the output bytes
 * verifies it. CHECKSUM_COMPLETE needs a further test of skb->csum.
 */
static enum check_status judge_checksum(const struct check *check, struct instance *instance,
					struct srv6_error *why)
{
	if (packet_verify(instance, why))
		return CHECK_FAIL;
	if (instance->job->spec.values[KEY_CSUM] == CSUM_COMPLETE)
		return judge_complete_sum(instance, why);
	return CHECK_PASS;
}

/* clang-format off */
#define CASES(...) (const char *const[]){ __VA_ARGS__, NULL }
/* clang-format on */
#define SCENARIOS(...) .run = check_cases, .scenarios = CASES(__VA_ARGS__)
#define PARTIAL "csum=partial,proto=tcp"
#define COMPLETE "csum=complete"
#define BOTH_SUMS "csum=partial,complete"
/*
 * The cases of End behaviours get their GSO packet by letting GRO merge a burst. GRO does not merge
 * tunnelled Ethernet frames, so End.DX2 has no GSO case.
 */
#define MERGED "burst=4,proto=tcp,size=201"
#define CUT "gso=4,size=201"
#define BEHAVIOURS                                                                            \
	"End", "End.X", "End.T", "End.next-csid", "End.DX2", "End.DX4", "End.DX6", "End.DT4", \
		"End.DT6", "End.DT46", "End.B6", "End.B6.Encaps:tunsrc=off"
/* These cases use two segments, so that the reduced modes add an SRH too. */
#define MODES                                                                        \
	"encap:tunsrc=off,segs=2,path=forward,local", "encap.red:tunsrc=off,segs=2", \
		"inline:segs=2,path=forward,local", "l2encap:tunsrc=off,segs=2",     \
		"l2encap.red:tunsrc=off,segs=2", "encap4:tunsrc=off,segs=2"
/* Released kernels fail these cases, and no fix has been merged upstream. */
#define WRONG_SUMS                                                                           \
	"l2encap:tunsrc=off," COMPLETE, "l2encap.red:tunsrc=off," COMPLETE, "End:" COMPLETE, \
		"End.X:" COMPLETE, "End.T:" COMPLETE, "End.next-csid:" COMPLETE,             \
		"End.B6.Encaps:tunsrc=off," COMPLETE, "End:psp=on," COMPLETE
#define WRONG_CUTS                                                                           \
	"inline:path=forward,local,proto=tcp," CUT, "l2encap:tunsrc=off,proto=udp,tcp," CUT, \
		"l2encap.red:tunsrc=off,proto=tcp," CUT, "End.B6.Encaps:tunsrc=off," MERGED
#define L2_FIX \
	"bf515c9fae87 (\"seg6: reallocate the skb head on L2 encapsulation only when needed\")"

/*
 * Only the "tunsrc" check is meant to test tunsrc. Other checks set tunsrc=off, so that a fault in
 * tunsrc does not fail them too.
 *
 * A headroom of 206 bytes is ample, and smaller values test the boundary. The least headroom that
 * suffices is the size of the added headers, plus 16 bytes for the outgoing link's header. One byte
 * less must cause a reallocation. l2encap.red is allowed to ask for room for the segment that it
 * leaves out.
 */
const struct check checks[] = {
	{ "encap-realloc", "encap and inline do not reallocate when headroom suffices",
	  .is_of_cost = true, .judge = judge_reallocs, .wanted = 0,
	  SCENARIOS("encap:tunsrc=off,headroom=80,206,path=forward,local",
		    "encap4:tunsrc=off,headroom=80,206",
		    "encap.red:tunsrc=off,segs=2,headroom=80,206",
		    "inline:headroom=56,206,path=forward,local"),
	  .fix = "19d5a26f5ef8 (\"ipv6: sr: expand skb head only if necessary\")" },
	{ "l2encap-realloc", "the L2 modes do not reallocate when headroom suffices",
	  .is_of_cost = true, .judge = judge_reallocs, .wanted = 0,
	  SCENARIOS("l2encap:tunsrc=off,headroom=206,94",
		    "l2encap.red:tunsrc=off,segs=2,headroom=206,110"),
	  .fix = L2_FIX },
	{ "realloc-once", "a buffer that is cloned, short or both is reallocated once",
	  .is_of_cost = true, .judge = judge_reallocs, .wanted = 1,
	  SCENARIOS("encap:tunsrc=off,headroom=14,79,cloned=off,on", "encap:tunsrc=off,cloned=on",
		    "encap.red:tunsrc=off,segs=2,headroom=14,79,cloned=off,on",
		    "encap.red:tunsrc=off,cloned=on", "inline:headroom=14,55,cloned=off,on",
		    "inline:cloned=on", "l2encap:tunsrc=off,headroom=14,64,93,cloned=off,on",
		    "l2encap:tunsrc=off,cloned=on",
		    "l2encap.red:tunsrc=off,segs=2,headroom=14,64,93,cloned=off,on",
		    "l2encap.red:tunsrc=off,cloned=on"),
	  .fix = L2_FIX
	  ", and for the other modes 40475b63761a (\"net: ipv6: seg6_iptunnel: mitigate 2-realloc issue\")" },
	{ "dst-cache", "a warm route does no second FIB look-up", .is_of_cost = true,
	  .judge = judge_lookups, .wanted = 1,
	  SCENARIOS("encap:tunsrc=off,path=forward,local", "encap4:tunsrc=off,path=forward,local",
		    "inline:path=forward,local", "l2encap:tunsrc=off"),
	  .fix = "af4a2209b134 (\"ipv6: sr: use dst_cache in seg6_input\")" },
	{ "tunsrc", "the outer source is tunsrc when that is set", .judge = judge_output,
	  SCENARIOS("encap:path=forward,local", "encap4", "encap.red", "l2encap", "l2encap.red") },
	{ "vlan-mac-header", "no write outside the buffer with reorder_hdr off, at any headroom",
	  .judge = judge_guard,
	  SCENARIOS("encap:tunsrc=off,vlan=100,reorder_hdr=off,cloned=off,on",
		    "encap.red:tunsrc=off,vlan=100,reorder_hdr=off",
		    "inline:vlan=100,reorder_hdr=off",
		    "l2encap:tunsrc=off,vlan=100,reorder_hdr=off",
		    "l2encap.red:tunsrc=off,vlan=100,reorder_hdr=off"),
	  .fix = "87cd6b717e40 (\"net: ipv6: keep room for the mac header in dst_dev_overhead()\")" },
	{ "wire-format", "every mode's output is right, for 1, 2 and many segments",
	  .judge = judge_output,
	  SCENARIOS("encap:tunsrc=off,segs=1,2,127", "encap4:tunsrc=off,segs=1,2,127",
		    "encap.red:tunsrc=off,segs=1,2,127", "inline:segs=1,2,126",
		    "l2encap:tunsrc=off,segs=1,2,127", "l2encap.red:tunsrc=off,segs=1,2,127") },
	{ "behaviours", "every End behaviour's output is right, and so is an HMAC",
	  .judge = judge_output,
	  SCENARIOS("End:cloned=off,on", "End.X", "End.T", "End.next-csid:cloned=off,on", "End.DX2",
		    "End.DX4", "End.DX6", "End.DT4", "End.DT6", "End.DT46", "End.B6:segs=1,2",
		    "End.B6.Encaps:tunsrc=off,segs=1,2", "encap.hmac:tunsrc=off,segs=1,14",
		    "End:psp=on,cloned=off,on") },
	{ "flows", "each of many flows comes out right", .judge = judge_output,
	  SCENARIOS("forward4:flows=300", "forward6:flows=300", "encap:tunsrc=off,flows=300",
		    "encap4:tunsrc=off,flows=300", "encap.red:tunsrc=off,segs=2,flows=300",
		    "inline:flows=300", "l2encap:tunsrc=off,flows=300",
		    "l2encap.red:tunsrc=off,segs=2,flows=300") },
	{ "next-hop", "a packet takes the right route, where the others lead elsewhere",
	  .judge = judge_cases, .wanted = CASES_DECOYS,
	  SCENARIOS("forward4", "forward6", MODES, BEHAVIOURS) },
	{ "unusual-headers",
	  "classes, labels, hop limits and SRHs are copied or kept as they must be",
	  .judge = judge_cases, .wanted = CASES_HEADERS,
	  SCENARIOS("forward4", "forward6", MODES, "encap.hmac:tunsrc=off", BEHAVIOURS,
		    "End:psp=on") },
	{ "drops", "a spent hop limit, a wrong SRH and a wrong HMAC are dropped",
	  .judge = judge_cases, .wanted = CASES_DROPS,
	  SCENARIOS("forward4", "forward6", "encap:tunsrc=off", "encap.red:tunsrc=off", "inline",
		    "l2encap:tunsrc=off", "l2encap.red:tunsrc=off", BEHAVIOURS, "End:psp=on") },
	{ "fib-match", "every entry point finds the longest prefix", .judge = judge_matches,
	  SCENARIOS("fib4:routes=3000,pattern=prefix,uniform,path=table,output,input",
		    "fib6:routes=3000,pattern=prefix,uniform,path=table,output,input") },
	{ "leak", "no memory is kept for each packet or look-up", .judge = judge_leak,
	  SCENARIOS("fib4:routes=100,path=output", "fib6:routes=100",
		    "encap:tunsrc=off,path=forward,local", "encap4:tunsrc=off", "inline",
		    "l2encap:tunsrc=off", "encap.hmac:tunsrc=off,cloned=on", "End", "End.X",
		    "End.DT6") },
	{ "checksum", "a complete checksum stays right, and a partial one in its place",
	  .judge = judge_checksum,
	  SCENARIOS("encap:tunsrc=off,headroom=14,206," BOTH_SUMS, "encap4:tunsrc=off," BOTH_SUMS,
		    "encap.red:tunsrc=off,segs=1,2," BOTH_SUMS, "encap.hmac:tunsrc=off," BOTH_SUMS,
		    "inline:headroom=14,206," BOTH_SUMS, "encap:tunsrc=off,path=local," PARTIAL,
		    "inline:path=local," PARTIAL, "l2encap:tunsrc=off," PARTIAL,
		    "l2encap.red:tunsrc=off," PARTIAL, "End:" PARTIAL, "End.X:" PARTIAL,
		    "End.T:" PARTIAL, "End.next-csid:" PARTIAL, "End.DX2:" BOTH_SUMS,
		    "End.DX4:" BOTH_SUMS, "End.DX6:" BOTH_SUMS, "End.DT4:" BOTH_SUMS,
		    "End.DT6:" BOTH_SUMS, "End.DT46:" BOTH_SUMS, "End.B6:" BOTH_SUMS,
		    "End.B6.Encaps:tunsrc=off," PARTIAL, "End:psp=on," PARTIAL, WRONG_SUMS),
	  .known_cases = CASES(WRONG_SUMS), .known_symptom = WRONG_SUM },
	{ "gso", "a GSO packet is cut into the right frames", .judge = judge_output,
	  SCENARIOS("encap:tunsrc=off,path=forward,local,proto=udp,tcp," CUT,
		    "encap4:tunsrc=off,proto=udp,tcp," CUT,
		    "encap.red:tunsrc=off,segs=1,2,proto=tcp," CUT,
		    "encap.hmac:tunsrc=off,proto=tcp," CUT, "inline:" CUT, "End:" MERGED,
		    "End.X:" MERGED, "End.T:" MERGED, "End.next-csid:" MERGED, "End.DX4:" MERGED,
		    "End.DX6:" MERGED, "End.DT4:" MERGED, "End.DT6:" MERGED, "End.DT46:" MERGED,
		    "End.B6:" MERGED, "End:psp=on," MERGED, WRONG_CUTS),
	  .known_cases = CASES(WRONG_CUTS), .known_symptom = "packets were dropped" },
	{ "differential", "both kernels do the same on generated routers", check_differential,
	  .needs_two_kernels = true },
};

const size_t nchecks = ARRAY_SIZE(checks);
