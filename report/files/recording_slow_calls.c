#include "files/recording_slow_calls.h"

#include <string.h>

struct recorded_slow_calls parser_read_slow_calls(struct parser *parser)
{
    struct recorded_slow_calls calls = { 0 };
    struct rec_slow_call call, again;
    for (struct record_list list = { .next = parser->header.slow_calls };
         records_step(&parser->records, &list, &call, sizeof call); list.next = call.next) {
        /* A live process may be rewriting it. */
        records_fetch(&parser->records, list.offset, &again, sizeof again);
        if (!call.context || memcmp(&call, &again, sizeof call) != 0)
            continue;
        ARRAY_PUSH(calls, call);
        parser_want_context(parser, call.context);
    }
    return calls;
}

void parser_add_slow_calls(struct parser *parser, struct recorded_slow_calls *calls)
{
    ARRAY_EACH (record, *calls) {
        const struct parsed_context *context = parser_wanted_context(parser, record->context);
        if (context->index == NO_INDEX || parser->header.mode == REC_MODE_COUNT)
            continue;
        struct slow_call call = {
            .context = context->index,
            .pid = context->pid,
            .tid = record->tid,
            .thread_name = context->thread_name,
            .start_unix_ns = parser_unix_ns(parser, record->began_ticks),
            .duration_ns = parser_duration_ns(parser, &context->scale, (double)record->ticks),
            .wait_ns = parser_ns(parser, (double)record->wait_ticks),
            .caller = index_map_find(&parser->callers, (struct index_key){ .a = record->caller }),
            .flags = SLOW_CALL_WALKED |
                     (record->flags & REC_SLOW_CALL_ADOPTED ? SLOW_CALL_ESTIMATED : 0) |
                     (record->flags & REC_SLOW_CALL_SPLIT ? SLOW_CALL_SPLIT : 0),
        };
        if (call.wait_ns > call.duration_ns)
            call.wait_ns = call.duration_ns;
        profile_add_slow_call(parser->profile, &call);
    }
    ARRAY_FREE(*calls);
}
