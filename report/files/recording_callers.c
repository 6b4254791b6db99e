#include "files/recording_callers.h"

#include "profile/samples.h"

struct recorded_callers parser_read_callers(struct parser *parser)
{
    struct recorded_callers callers = { 0 };
    struct rec_caller record;
    for (struct record_list list = { .next = parser->header.callers };
         records_step(&parser->records, &list, &record, sizeof record); list.next = record.next) {
        ARRAY_PUSH(callers, (struct recorded_caller){ list.offset, record });
        parser_want_context(parser, record.context);
    }
    return callers;
}

void parser_add_callers(struct parser *parser, struct recorded_callers *callers)
{
    struct profile *profile = parser->profile;
    for (size_t i = callers->count; i-- > 0 && !parser->records.fault;) {
        const struct rec_caller *record = &callers->items[i].record;
        struct caller caller = {
            .context = parser_wanted_context(parser, record->context)->index,
            .inner = index_map_find(&parser->callers, (struct index_key){ .a = record->inner }),
            .call_parts = saturating_sum(record->call_parts, 0),
            .bytes = saturating_sum(record->bytes, 0),
        };
        if (caller.context == NO_INDEX)
            continue;
        if (!record->object || (record->inner && caller.inner == NO_INDEX) ||
            !samples_caller_fits(profile, &caller)) {
            records_fail(&parser->records, "a stack makes no sense");
            break;
        }
        caller.place = samples_add_place(
            profile, &(struct place){ .kind = PLACE_CODE,
                                      .object = parser_object(parser, record->object),
                                      .address = record->return_address - 1 });
        index_map_intern(&parser->callers, (struct index_key){ .a = callers->items[i].offset },
                         samples_add_caller(profile, &caller));
    }
    ARRAY_FREE(*callers);
}
