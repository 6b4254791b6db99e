/* The records that others refer to: objects and functions. */
#include "files/recording_parser.h"

#include "base/text.h"
#include <math.h>

uint32_t parser_object(struct parser *parser, rec_offset offset)
{
    struct index_key key = { .a = offset };
    uint32_t index = index_map_find(&parser->objects, key);
    if (!offset || index != NO_INDEX)
        return index;
    struct rec_object object;
    records_fetch(&parser->records, offset, &object, sizeof object);
    if (object.build_id_bytes > RECORDING_MAX_BUILD_ID_BYTES)
        records_fail(&parser->records, "a build ID is too long");
    char *build_id =
        text_hexadecimal(object.build_id, parser->records.fault ? 0 : object.build_id_bytes);
    index =
        profile_add_object(parser->profile, records_text(&parser->records, object.path), build_id);
    free(build_id);
    return index_map_intern(&parser->objects, key, index);
}

uint32_t parser_function(struct parser *parser, rec_offset offset)
{
    struct index_key key = { .a = offset };
    uint32_t index = index_map_find(&parser->functions, key);
    if (index != NO_INDEX)
        return index;
    struct rec_function function = { 0 };
    if (offset < parser->records.header_bytes)
        records_fail(&parser->records, "a call has no function");
    records_fetch(&parser->records, offset, &function, function_bytes(parser));
    uint32_t object = parser_object(parser, function.object);
    if (object == NO_INDEX)
        object = profile_add_object(parser->profile, "", "");
    index = profile_add_function(parser->profile, records_text(&parser->records, function.name),
                                 object, function.flags, function.address);
    parser->has_namesakes |= index_map_intern(&parser->first_records,
                                              (struct index_key){ .a = index }, offset) != offset;
    return index_map_intern(&parser->functions, key, index);
}

void parser_want_context(struct parser *parser, rec_offset offset)
{
    size_t count = parser->wanted_contexts.count;
    if (index_map_intern(&parser->wanted_offsets, (struct index_key){ .a = offset }, count) ==
        count)
        ARRAY_PUSH(parser->wanted_contexts, (struct parsed_context){ .index = NO_INDEX });
}

const struct parsed_context *parser_wanted_context(const struct parser *parser, rec_offset offset)
{
    return &parser->wanted_contexts
                .items[index_map_find(&parser->wanted_offsets, (struct index_key){ .a = offset })];
}

uint32_t parser_site(struct parser *parser, const struct rec_site *record, uint32_t caller)
{
    struct site site = { .kind = SITE_UNKNOWN,
                         .function = parser_function(parser, record->function),
                         .object = NO_INDEX,
                         .from_object = parser_object(parser, record->from_object),
                         .tail_caller = NO_INDEX };
    if (record->flags & REC_SITE_TAIL_CALL) {
        site.kind = SITE_TAIL_CALL;
        site.tail_caller = caller;
    } else if (record->object) {
        site.kind = SITE_CALL;
        site.object = parser_object(parser, record->object);
        site.return_address = record->return_address;
    }
    return profile_add_site(parser->profile, &site);
}

uint64_t parser_duration_ns(const struct parser *parser, const struct duration_scale *scale,
                            double ticks)
{
    double ns = ticks * parser->ns_per_tick - scale->fixed_ns;
    return saturating_round(ns - (1 - scale->share) * fmin(ns, scale->scaled_ns));
}

void parser_add_bucket(struct parser *parser, struct latency *latency,
                       const struct duration_scale *scale, uint64_t bucket, uint64_t calls)
{
    if (bucket >= HISTOGRAM_BUCKETS) {
        records_fail(&parser->records, "a histogram is out of range");
        return;
    }
    double middle_ticks =
        (double)histogram_bucket_floor(bucket) + (double)(histogram_bucket_width(bucket) - 1) / 2;
    latency_add(latency, latency_bucket(parser_duration_ns(parser, scale, middle_ticks)), calls);
}

void parser_add_rows(struct parser *parser, struct latency *latency,
                     const struct duration_scale *scale, rec_offset first)
{
    struct rec_histogram_row row;
    for (struct record_list list = { .next = first };
         records_step(&parser->records, &list, &row, sizeof row); list.next = row.next)
        for (size_t i = 0; i < HISTOGRAM_ROW_BUCKETS; i++)
            if (row.counts[i])
                parser_add_bucket(parser, latency, scale,
                                  (uint64_t)row.row * HISTOGRAM_ROW_BUCKETS + i, row.counts[i]);
}
