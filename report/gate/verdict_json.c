#include "gate/verdict_json.h"

#include "formats/json_value.h"
#include "gate/verdict_table.h"

enum { SCHEMA_VERSION = 1 };

static json_t *checks_json(const struct verdict *verdict)
{
    json_t *checks = json_object();
    for (enum check check = 0; check < CHECK_COUNT; check++)
        json_object_set_new(checks, check_name(check),
                            json_pack("{ss so}", "result", result_name(verdict->results[check]),
                                      "summary", json_text(verdict->summaries[check])));
    return checks;
}

static void add_findings(json_t *document, const struct verdict *verdict, size_t most)
{
    struct table table = { 0 };
    verdict_table_for_programs(&table, verdict, most, false);
    json_t *whole_run = json_array(), *findings = json_array();
    for (size_t row = 0; row < table_row_count(&table); row++)
        json_array_append_new(row < verdict->whole_run.count ? whole_run : findings,
                              json_row(&table, row));
    table_free(&table);
    json_object_set_new(document, "whole_run", whole_run);
    json_object_set_new(document, "findings", findings);
}

json_t *verdict_json(const struct verdict *verdict, size_t most_findings)
{
    json_t *document = json_pack("{ss si ss}", "format", "auditprof-verdict", "version",
                                 SCHEMA_VERSION, "verdict", result_name(verdict_result(verdict)));
    char *headline = verdict_headline(verdict);
    json_object_set_new(document, "headline", json_text(headline));
    free(headline);
    size_t native = verdict->native_run_count;
    json_object_set_new(document, "runs", json_integer(verdict->run_count + native));
    json_object_set_new(document, "baseline_runs",
                        json_integer(verdict->baseline_run_count + native));
    json_object_set_new(document, "native_runs", json_integer(native));
    json_object_set_new(document, "checks", checks_json(verdict));
    json_object_set_new(document, "refusals",
                        json_texts(verdict->refusals.items, verdict->refusals.count));
    json_object_set_new(document, "caveats",
                        json_texts(verdict->caveats.items, verdict->caveats.count));
    add_findings(document, verdict, most_findings);
    return document;
}
