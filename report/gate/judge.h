/* From profiles to a verdict. */
#ifndef AUDITPROF_GATE_JUDGE_H
#define AUDITPROF_GATE_JUDGE_H

#include "gate/baseline_csv.h"
#include "gate/budget.h"
#include "gate/rules.h"

struct evidence {
    struct profile *profile;
    struct baseline baseline; /* its profile is NULL if there is none */
    struct comparison_rules rules;
    const struct budget *budget; /* or NULL */
    struct names *names;         /* with the query, whose filters apply to both sides */
    /* One more run of each side, which also counted judge_possible_wrappers; or both NULL. */
    struct {
        struct profile *baseline, *profile;
    } with_wrappers;
};

/* Fills an empty verdict. The profiles may gain names and sources. */
void judge(struct verdict *verdict, const struct evidence *evidence);

/* What to run, if more runs could change the comparison's verdict. */
enum next_pair judge_next_pair(const struct evidence *evidence);

/* The callers that the comparison blames, but that may only pass calls on: a list for --functions,
   to free, or NULL. */
char *judge_possible_wrappers(const struct evidence *evidence);

#endif
