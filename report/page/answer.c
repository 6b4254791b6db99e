#include "page/answer.h"

#include "cpu/cpu_profile.h"
#include "formats/json_value.h"
#include "views/cpu_table.h"

#include <inttypes.h>

static json_t *waits_json(const struct contents *contents, const struct rows *rows)
{
    json_t *waits = json_array();
    ARRAY_EACH (row, *rows) {
        uint32_t frame =
            catalog_function(contents->catalog, contents->counted.profile, row->function);
        json_array_append_new(waits, json_pack("[III]", (json_int_t)frame,
                                               (json_int_t)row->figures.wait_ns,
                                               (json_int_t)row->figures.calls));
    }
    return waits;
}

static json_t *hottest_lines_json(const struct contents *contents)
{
    const struct profile *cpu = contents->charged.profile;
    struct source_line *hottest = cpu_profile_hottest_lines(cpu);
    json_t *lines = json_array();
    for (uint32_t function = 0; function < cpu->functions.count; function++) {
        if (!hottest[function].line)
            continue;
        char *place = format_text("%s:%" PRIu32, hottest[function].file, hottest[function].line);
        json_array_append_new(
            lines, json_pack("[Io]", (json_int_t)catalog_function(contents->catalog, cpu, function),
                             json_text(place)));
        free(place);
    }
    free(hottest);
    return lines;
}

json_t *answer_json(const struct contents *contents)
{
    const struct profile *source = contents->counted.profile;
    if (!contents->charged.profile)
        return json_null();
    struct waits waits = waits_of(source, contents->charged.profile);
    struct table table = { 0 };
    cpu_table_add_footnote(&table, source);
    json_t *answer =
        json_pack("{sIsbsosososo}", "peakBytes", (json_int_t)cpu_table_peak_bytes(source),
                  "waitsLead", waits.lead, "delays", waits_json(contents, &waits.delays), "parked",
                  waits_json(contents, &waits.parked), "hottestLines", hottest_lines_json(contents),
                  "remarks", json_texts(table.footnotes.items, table.footnotes.count));
    table_free(&table);
    waits_free(&waits);
    return answer;
}
