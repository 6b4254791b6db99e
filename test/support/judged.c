#include "support/judged.h"

#include "demangle/demangle.h"
#include "formats/json_value.h"
#include "formats/markdown.h"
#include "gate/baseline_csv.h"
#include "gate/blame.h"
#include "gate/verdict_json.h"
#include "gate/verdict_table.h"
#include "gate/verdict_tests.h"

const struct demangler judged_demangler = { demangle_full, demangle_plain };

const struct tallies *judged_tallies(void)
{
    static const char text[] = "symbol,library,calls,total_ns,self_ns,caller\n"
                               "malloc,libc.so.6,5000,900000,900000,main\n"
                               "_Z5parsePKci,libparse.so.1,20,7000000,6000000,main\n"
                               "dlopen,libc.so.6,1,,,load\n";
    static struct tallies tallies;
    if (!tallies.profile) {
        struct baseline table;
        if (baseline_csv_parse(&table, text, sizeof text - 1))
            abort();
        tallies = tallies_of(table.profile, NULL, &judged_demangler);
    }
    return &tallies;
}

void judged_finish(struct verdict *verdict, const struct tallies *baseline)
{
    static FILE *nowhere;
    if (!nowhere && !(nowhere = fopen("/dev/null", "w")))
        abort();
    blame_callers(verdict, baseline, judged_tallies());
    verdict_sort(verdict);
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
    verdict_free(verdict);
}
