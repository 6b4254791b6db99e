/* The table of what used the processor. */
#ifndef AUDITPROF_VIEWS_CPU_TABLE_H
#define AUDITPROF_VIEWS_CPU_TABLE_H

#include "cpu/waits.h"
#include "formats/table.h"
#include "query/names.h"

/* Whether a report that names no view ranks by processor time, and not as the table of calls. */
bool cpu_table_suits(const struct query *query, const struct profile *profile);

/* Finds the names that a processor profile needs, and makes it: see cpu/cpu_profile.h. */
struct profile *cpu_table_profile(struct names *names, struct profile *source);

/* Fills an empty table with the heaviest `row_limit` of the rows that --by and the filters ask for,
   and returns how many there are in all. The table borrows from `cpu`. With `waits`, which may
   be NULL, rows by function also say how long they held the run up. */
size_t cpu_table_fill(struct table *table, const struct query *query, struct profile *cpu,
                      const struct waits *waits, size_t row_limit);

/* Puts rows of the source that hold several functions each into the order of that table. */
void cpu_table_rank(struct rows *rows, const struct profile *cpu, unsigned keys);

/* Of the largest process; 0 if unknown. */
uint64_t cpu_table_peak_bytes(const struct profile *profile);

/* The lines on the whole run: its times, its memory and our cost. */
void cpu_table_add_headings(struct table *table, const struct profile *source,
                            const struct profile *cpu);

/* One line on where the figures come from and, if samples are missing, how to get them. */
void cpu_table_add_footnote(struct table *table, const struct profile *source);

/* Says how to name the code among the first rows that has only an address. */
void cpu_table_add_naming_hint(struct table *table, struct names *names, const struct profile *cpu,
                               size_t row_limit);

#endif
