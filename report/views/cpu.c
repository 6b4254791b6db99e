#include "cpu/cpu_profile.h"
#include "views/cpu_table.h"
#include "views/views.h"

enum { USUAL_ROWS = 20 };

static struct error *show(struct report *report)
{
    if (!cpu_profile_is_possible(report->profile))
        return error_new("--cpu: this profile does not tell running from waiting; record it again "
                         "with this version of auditprof");
    struct profile *cpu = cpu_table_profile(&report->names, report->profile);
    struct table table = report_table(report);
    cpu_table_fill(&table, report->query, cpu, NULL, SIZE_MAX);
    cpu_table_add_headings(&table, report->profile, cpu);
    cpu_table_add_footnote(&table, report->profile);
    struct error *error = sink_show_table(&report->sink, &table, USUAL_ROWS);
    profile_free(cpu);
    return error;
}

const struct view cpu_view = { .needs = NEED_TREE | WANT_THREADS,
                               .keys = BY_ANY_CALL,
                               .show = show };
