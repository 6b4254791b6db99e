#include "support/judged.h"

#include "formats/json_value.h"
#include "formats/markdown.h"
#include "gate/verdict_json.h"
#include "gate/verdict_table.h"
#include "gate/verdict_tests.h"

static void write_everywhere(const struct verdict *verdict)
{
    static FILE *nowhere;
    if (!nowhere && !(nowhere = fopen("/dev/null", "w")))
        abort();
    struct table table = { 0 };
    verdict_table_for_people(&table, verdict, SIZE_MAX);
    markdown_write(nowhere, &table);
    table_free(&table);
    struct test_suite tests = verdict_tests(verdict);
    junit_write(nowhere, &tests);
    test_suite_free(&tests);
    json_t *json = verdict_json(verdict, SIZE_MAX);
    json_write_document(nowhere, json);
    json_decref(json);
}

void judged_against(const struct baseline *baseline, const struct budget *budget)
{
    static const char text[] = "symbol,library,calls,total_ns,self_ns,bytes,caller\n"
                               "malloc,libc.so.6,5000,900000,900000,80000,main\n"
                               "_Z5parsePKci,libparse.so.1,20,7000000,6000000,,main\n"
                               "dlopen,libc.so.6,1,,,,load\n";
    struct baseline table;
    if (baseline_csv_parse(&table, text, sizeof text - 1))
        abort();
    struct names names = { .query = &(struct query){ 0 } };
    struct evidence evidence = { .profile = table.profile,
                                 .baseline = baseline ? *baseline : (struct baseline){ 0 },
                                 .rules = { DEFAULT_LIMITS, DESIGN_BATCHES, .from_table = true },
                                 .budget = budget,
                                 .names = &names };
    struct verdict verdict = { 0 };
    judge(&verdict, &evidence);
    write_everywhere(&verdict);
    verdict_free(&verdict);
    names_free(&names);
    profile_free(table.profile);
}
