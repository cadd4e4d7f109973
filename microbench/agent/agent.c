// SPDX-License-Identifier: GPL-2.0-only
/*
 * The agent's main loop and request handlers. The agent answers one request at a time, in one
 * thread. A second thread only sends heartbeats.
 *
 * In a guest of `lab --serve`, one agent serves many srv6bench commands in turn. So a reset must
 * leave nothing behind from the previous command: no namespace, no perf recording, and no loaded
 * module, unless the module was loaded before the agent started.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "agent/agent.h"
#include "agent/batch.h"
#include "agent/describe.h"
#include "agent/doctor.h"
#include "agent/exec.h"
#include "agent/gcov.h"
#include "agent/module.h"
#include "agent/pktgen.h"
#include "agent/record.h"
#include "agent/routes.h"
#include "agent/steps.h"
#include "agent/way_back.h"
#include "base/errors.h"
#include "base/io.h"
#include "protocol/scenario_pack.h"

#define HEARTBEAT_MICROSECONDS 250000
/*
 * The limit on open files that the agent asks for. Each installed scenario holds several
 * descriptors, so the usual limit of 1024 is too low.
 */
#define MAX_DESCRIPTORS (8UL * MAX_SCENARIOS)

struct agent {
	int channel;
	const char *module_path;
	struct netns *namespaces[MAX_SCENARIOS]; /* indexed by scenario number; NULL if unused */
	struct exec_interruption interruption;
	atomic_bool working;
};

/* A request, and the reply that its handler fills in. */
struct exchange {
	struct request request;
	const struct message *message; /* the message that carried the request and its data */
	struct netns *netns; /* the scenario that the request is for; NULL if it names none */
	union reply reply;
	void *reply_data; /* allocated with malloc() by the handler; answer() frees it */
	size_t reply_len;
};

/*
 * Makes `text` the reply's data, and takes ownership of it. `text` must come from malloc(), or be
 * NULL if producing it failed, in which case this returns -1.
 */
static int reply_with_text(struct exchange *exchange, char *text)
{
	if (!text)
		return -1;
	exchange->reply_data = text;
	exchange->reply_len = strlen(text);
	return 0;
}

static int handle_exec(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct exec_place place = { exchange->netns, exchange->request.cpus.timed };

	if (exchange->netns && mounts_open(&exchange->netns->mounts, err))
		return -1;
	return exec_command(agent->channel, exchange->message, place, &agent->interruption,
			    &exchange->reply.command, err);
}

static int find_free_number(const struct agent *agent, struct srv6_error *err)
{
	for (int number = 0; number < MAX_SCENARIOS; number++)
		if (!agent->namespaces[number])
			return number;
	return srv6_bad_input(err, "more than %d scenarios at once", MAX_SCENARIOS);
}

static int handle_install(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const int number = find_free_number(agent, err);
	struct netns *netns = NULL;
	struct srv6_error ignored;
	struct scenario scenario;
	int ret;

	if (number < 0)
		return -1;
	ret = scenario_unpack(exchange->message->data, exchange->message->len, &scenario, err);
	scenario.is_unweighed = exchange->request.is_unweighed;
	if (!ret && scenario_needs_module(&scenario))
		ret = module_load(agent->module_path, "", err) ?
			      srv6_hint(err, WORKS_WITHOUT_MODULE) :
			      0;
	/*
	 * A scenario that the agent runs itself (see runner.h) uses the module only to count
	 * deferred work, so a failure to load the module is ignored.
	 */
	if (!ret && runner_of(scenario.runner))
		module_load(agent->module_path, "", &ignored);
	if (!ret)
		netns = netns_build(&scenario, err);
	if (netns && scenario.plan.changers && !exchange->request.is_alone &&
	    changers_start(netns, &scenario, &exchange->request.cpus, err)) {
		netns_free(netns);
		netns = NULL;
	}
	scenario_free(&scenario);
	agent->namespaces[number] = netns;
	exchange->reply.netns = number;
	return netns ? 0 : -1;
}

static int handle_inspect(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	return routes_count(exchange->netns, &exchange->reply.facts, err);
}

static int handle_list_routes(struct agent *agent, struct exchange *exchange,
			      struct srv6_error *err)
{
	exchange->reply_data = routes_list(exchange->netns, &exchange->reply.facts,
					   &exchange->reply_len, err);
	return exchange->reply_data ? 0 : -1;
}

static int handle_set_frame(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct message *frame = exchange->message;

	return module_write(exchange->netns->module_files, "frame", frame->data, frame->len, err);
}

static int handle_set_frames(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct message *list = exchange->message;

	return module_write(exchange->netns->module_files, "frames", list->data, list->len, err);
}

static int handle_configure(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	struct batch batch = { exchange->message->data };

	batch.name = batch.directory + strlen(batch.directory) + 1;
	batch.text = batch.name + strlen(batch.name) + 1;
	return batch_run(exchange->netns, &batch, err);
}

static int handle_way_back(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	return way_back_add(exchange->netns, err);
}

static int handle_doctor(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	return reply_with_text(exchange, doctor_examine(exchange->netns, err));
}

static int handle_set_addresses(struct agent *agent, struct exchange *exchange,
				struct srv6_error *err)
{
	const struct message *list = exchange->message;

	return module_write(exchange->netns->module_files, "addresses", list->data, list->len, err);
}

static int handle_config(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	if (module_load(agent->module_path, "", err))
		return -1;
	return reply_with_text(exchange, module_read_config(err));
}

static int handle_probe(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	struct probe_result *result = &exchange->reply.probe;
	struct netns *netns = exchange->netns;

	if (netns->module_files < 0 &&
	    (module_load(agent->module_path, "", err) || netns_open_module(netns, err)))
		return -1;
	if (module_probe(netns->module_files, exchange->message->data, result, err))
		return -1;
	exchange->reply_data = module_read_output(netns->module_files, result, &exchange->reply_len,
						  err);
	return exchange->reply_data ? 0 : -1;
}

static FILE *open_reply(struct exchange *exchange)
{
	return open_memstream((char **)&exchange->reply_data, &exchange->reply_len);
}

static int handle_runner(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct request *request = &exchange->request;
	struct runner_output output = { &exchange->reply.probe };
	int ret;

	output.data = open_reply(exchange);
	if (!output.data)
		return srv6_no_memory(err);
	if (request->type == REQUEST_TIME)
		ret = runner_time(exchange->netns, request, &output, err);
	else
		ret = runner_verify(exchange->netns, request, &output, err);
	return srv6_memstream_close(output.data, ret, err);
}

static int handle_abilities(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	return steps_open(agent->module_path, &exchange->reply.abilities, err);
}

static int handle_steps(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	FILE *events = open_reply(exchange);
	int ret;

	if (!events)
		return srv6_no_memory(err);
	ret = steps_run(exchange->message->data, exchange->message->len,
			exchange->request.enables_hooks, events, err);
	return srv6_memstream_close(events, ret, err);
}

static int handle_coverage(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	FILE *tar = open_reply(exchange);

	if (!tar)
		return srv6_no_memory(err);
	return srv6_memstream_close(tar, gcov_pack(exchange->message->data, tar, err), err);
}

static int handle_pktgen(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	return pktgen_run(exchange->netns, &exchange->request, &exchange->reply.probe, err);
}

static int handle_remove(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	netns_free(exchange->netns);
	agent->namespaces[exchange->request.netns] = NULL;
	return 0;
}

static int handle_record_start(struct agent *agent, struct exchange *exchange,
			       struct srv6_error *err)
{
	return record_start(exchange->request.cpus.timed, err);
}

static int handle_record_stop(struct agent *agent, struct exchange *exchange,
			      struct srv6_error *err)
{
	return reply_with_text(exchange, record_stop(err));
}

static const struct {
	int (*handle)(struct agent *agent, struct exchange *exchange, struct srv6_error *err);
	bool needs_netns;
} handlers[NREQUEST_TYPES] = {
	[REQUEST_EXEC] = { handle_exec },
	[REQUEST_INSTALL] = { handle_install },
	[REQUEST_INSPECT] = { handle_inspect, .needs_netns = true },
	[REQUEST_CONFIG] = { handle_config },
	[REQUEST_LIST_ROUTES] = { handle_list_routes, .needs_netns = true },
	[REQUEST_SET_FRAME] = { handle_set_frame, .needs_netns = true },
	[REQUEST_SET_FRAMES] = { handle_set_frames, .needs_netns = true },
	[REQUEST_CONFIGURE] = { handle_configure, .needs_netns = true },
	[REQUEST_WAY_BACK] = { handle_way_back, .needs_netns = true },
	[REQUEST_DOCTOR] = { handle_doctor, .needs_netns = true },
	[REQUEST_SET_ADDRESSES] = { handle_set_addresses, .needs_netns = true },
	[REQUEST_PROBE] = { handle_probe, .needs_netns = true },
	[REQUEST_VERIFY] = { handle_runner, .needs_netns = true },
	[REQUEST_TIME] = { handle_runner, .needs_netns = true },
	[REQUEST_PKTGEN] = { handle_pktgen, .needs_netns = true },
	[REQUEST_REMOVE] = { handle_remove, .needs_netns = true },
	[REQUEST_RECORD_START] = { handle_record_start },
	[REQUEST_RECORD_STOP] = { handle_record_stop },
	[REQUEST_ABILITIES] = { handle_abilities },
	[REQUEST_STEPS] = { handle_steps },
	[REQUEST_COVERAGE] = { handle_coverage },
};

static int handle_from_file(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct message *original = exchange->message;
	struct message whole = *original;
	char *data = read_file_at(AT_FDCWD, original->data, &whole.len);
	int ret;

	if (!data)
		return srv6_refused(err, errno, "the guest cannot read %s",
				    (const char *)original->data);
	whole.data = data;
	exchange->message = &whole;
	ret = handlers[exchange->request.type].handle(agent, exchange, err);
	exchange->message = original;
	free(data);
	return ret;
}

static int handle_amid_changes(struct agent *agent, struct exchange *exchange,
			       struct srv6_error *err)
{
	struct changers *changers = exchange->netns->changers;
	int ret = changers_begin_round(changers, err);

	if (!ret)
		ret = handlers[exchange->request.type].handle(agent, exchange, err);
	return ret |
	       changers_end_round(changers, &exchange->reply.probe.changes, first_error(ret, err));
}

static int dispatch(struct agent *agent, struct exchange *exchange, struct srv6_error *err)
{
	const struct request *request = &exchange->request;

	if (wire_take_body(exchange->message, &exchange->request, sizeof(*request), err))
		return -1;
	if (request->type >= NREQUEST_TYPES)
		return srv6_refused(err, 0, "the agent knows no request of type %u", request->type);
	if (request->netns >= 0 && request->netns < MAX_SCENARIOS)
		exchange->netns = agent->namespaces[request->netns];
	if (!exchange->netns && (request->netns != NO_NETNS || handlers[request->type].needs_netns))
		return srv6_refused(err, 0, "scenario %d is not installed", request->netns);
	if (request->data_is_path)
		return handle_from_file(agent, exchange, err);
	if (request->is_timed && exchange->netns && exchange->netns->changers)
		return handle_amid_changes(agent, exchange, err);
	return handlers[request->type].handle(agent, exchange, err);
}

static int send_reply(const struct agent *agent, const struct exchange *exchange,
		      struct srv6_error *err)
{
	const struct message message = { WIRE_REPLY, &exchange->reply, sizeof(exchange->reply),
					 exchange->reply_data, exchange->reply_len };

	return wire_send(agent->channel, &message, err);
}

/*
 * Handles a request, and sends the reply or the handler's error. It fails only if it cannot send.
 */
static int answer(struct agent *agent, const struct message *message, struct srv6_error *err)
{
	struct exchange exchange = { .message = message };
	int ret;

	agent->working = true;
	ret = dispatch(agent, &exchange, err);
	agent->working = false;
	if (ret)
		ret = wire_send_error(agent->channel, err);
	else
		ret = send_reply(agent, &exchange, err);
	free(exchange.reply_data);
	return ret;
}

static void clean_up(struct agent *agent)
{
	record_abandon();
	for (size_t number = 0; number < MAX_SCENARIOS; number++) {
		netns_free(agent->namespaces[number]);
		agent->namespaces[number] = NULL;
	}
	steps_close();
	module_release();
}

/*
 * The heartbeat thread. Heartbeats are the only way for the other end to tell a long measurement
 * from a hung kernel.
 */
static void *send_heartbeats(void *arg)
{
	struct agent *agent = arg;
	struct srv6_error ignored;

	for (;;) {
		usleep(HEARTBEAT_MICROSECONDS);
		if (agent->working)
			wire_send_data(agent->channel, WIRE_HEARTBEAT, NULL, 0, &ignored);
	}
	return NULL;
}

static int say_hello(const struct agent *agent, struct srv6_error *err)
{
	struct machine_description description;
	const struct message hello = { WIRE_HELLO, &description, sizeof(description) };

	describe_machine(&description);
	return wire_send(agent->channel, &hello, err);
}

static int next_message(struct agent *agent, struct message *message, struct srv6_error *err)
{
	if (!agent->interruption.happened)
		return wire_receive(agent->channel, WIRE_FOREVER, message, err);
	*message = agent->interruption.message;
	agent->interruption.happened = false;
	return 0;
}

static int serve(struct agent *agent, struct srv6_error *err)
{
	int ret = say_hello(agent, err);

	while (!ret) {
		struct message message;

		if (next_message(agent, &message, err) || message.type == WIRE_EOF)
			break;
		if (message.type == WIRE_REQUEST) {
			ret = answer(agent, &message, err);
		} else if (message.type == WIRE_RESET) {
			clean_up(agent);
			ret = wire_send_data(agent->channel, WIRE_HELLO, NULL, 0, err);
		}
		wire_release(&message);
	}
	return ret;
}

int agent_serve(int channel, const char *module_path)
{
	/* This is static because the heartbeat thread uses it until the process exits. */
	static struct agent agent;
	const struct rlimit descriptors = { MAX_DESCRIPTORS, MAX_DESCRIPTORS };
	struct srv6_error err;
	pthread_t heart;
	int ret;

	agent.channel = channel;
	agent.module_path = module_path;
	signal(SIGPIPE, SIG_IGN);
	setrlimit(RLIMIT_NOFILE, &descriptors);
	if (pthread_create(&heart, NULL, send_heartbeats, &agent))
		return SRV6_REFUSED;

	ret = serve(&agent, &err);
	clean_up(&agent);
	return ret ? SRV6_REFUSED : SRV6_DONE;
}
