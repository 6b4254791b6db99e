/* The gate's course: read the baseline and the budget, judge a profile, and show the verdict. */
#ifndef AUDITPROF_GATE_GATE_H
#define AUDITPROF_GATE_GATE_H

#include "gate/baseline_csv.h"
#include "gate/budget.h"
#include "gate/options.h"
#include "gate/verdict.h"

struct gate {
    const struct gate_options *options;
    struct baseline baseline; /* its profile is NULL if there is none */
    struct budget budget;
    struct profile *baseline_with_wrappers, *profile_with_wrappers; /* as in struct evidence */
    struct native_pairs native;
    bool adds_native_pairs;
    struct verdict verdict;
};

/* Reads the files that the options name, which the launcher does before any command runs. Free the
   gate after an error too. */
struct error *gate_open(struct gate *gate, const struct gate_options *options);

/* Takes over a profile whose runs alternated with those of the one to be judged. */
void gate_take_alternated_baseline(struct gate *gate, struct profile *profile);

/* As judge_next_pair. */
enum next_pair gate_next_pair(struct gate *gate, struct report *report, struct profile *baseline,
                              struct profile *profile);

void gate_add_native_run(struct gate *gate, bool is_baseline, const struct run *run);

/* As judge_possible_wrappers. The caller may then set the two profiles with wrappers, which the
   gate frees. */
char *gate_possible_wrappers(const struct gate *gate, struct report *report,
                             struct profile *baseline, struct profile *profile);

/* Sets gate->verdict, and writes the summary if one is wanted. */
struct error *gate_judge(struct gate *gate, struct report *report);

struct error *gate_show(const struct gate *gate, struct report *report);

void gate_free(struct gate *gate);

#endif
