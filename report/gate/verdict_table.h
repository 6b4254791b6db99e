/* A verdict as a table. Each function fills an empty one, with up to `most` sorted findings. */
#ifndef AUDITPROF_GATE_VERDICT_TABLE_H
#define AUDITPROF_GATE_VERDICT_TABLE_H

#include "formats/table.h"
#include "gate/verdict.h"

/* What changed, under headings that give the verdict; the first is its headline. */
void verdict_table_for_people(struct table *table, const struct verdict *verdict, size_t most);

/* The finding in a row of that table. */
static inline const struct finding *verdict_table_finding(const struct verdict *verdict, size_t row)
{
    return row < verdict->whole_run.count
               ? &verdict->whole_run.items[row]
               : &verdict->findings.items[row - verdict->whole_run.count];
}

/* The whole run, then all functions, unchanged ones too. With `with_summary`, rows for the verdict,
   its checks, refusals and caveats come first. */
void verdict_table_for_programs(struct table *table, const struct verdict *verdict, size_t most,
                                bool with_summary);

/* A finding in words: "calls: 1,000 -> 2,000 (+100.0%), from parse (a.c:12)". Text to free. */
char *finding_sentence(const struct finding *finding);

#endif
