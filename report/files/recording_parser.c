/* The records that others refer to: objects and functions. */
#include "files/recording_parser.h"

#include "base/text.h"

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
    return index_map_intern(&parser->functions, key, index);
}
