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
        size_t count = parser->slow_contexts.count;
        if (index_map_intern(&parser->slow_offsets, (struct index_key){ .a = call.context },
                             count) == count)
            ARRAY_PUSH(parser->slow_contexts, (struct parsed_context){ .index = NO_INDEX });
    }
    return calls;
}

void parser_add_slow_calls(struct parser *parser, struct recorded_slow_calls *calls)
{
    ARRAY_EACH (record, *calls) {
        uint32_t place =
            index_map_find(&parser->slow_offsets, (struct index_key){ .a = record->context });
        const struct parsed_context *context = &parser->slow_contexts.items[place];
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
            .flags = (record->flags & REC_SLOW_CALL_ADOPTED ? SLOW_CALL_ESTIMATED : 0) |
                     (record->flags & REC_SLOW_CALL_SPLIT ? SLOW_CALL_SPLIT : 0),
        };
        if (call.wait_ns > call.duration_ns)
            call.wait_ns = call.duration_ns;
        profile_add_slow_call(parser->profile, &call);
    }
    ARRAY_FREE(*calls);
    ARRAY_FREE(parser->slow_contexts);
    index_map_free(&parser->slow_offsets);
}
