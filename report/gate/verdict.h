/* What the gate found: the outcome of comparing with a baseline and of checking a budget. Texts are
   not yet safe to print, and live as long as the verdict and the profiles that were judged. */
#ifndef AUDITPROF_GATE_VERDICT_H
#define AUDITPROF_GATE_VERDICT_H

#include "gate/change.h"
#include "gate/measure.h"
#include "profile/profile.h"

enum check { CHECK_CALLS, CHECK_TIME, CHECK_BYTES, CHECK_MEMORY, CHECK_BUDGET, CHECK_COUNT };

/* From the best to the worst. */
enum result {
    RESULT_NOT_CHECKED,
    RESULT_PASS,
    RESULT_INCONCLUSIVE,
    RESULT_FAIL,
    RESULT_REFUSED, /* the profiles cannot be judged */
};

/* The most pressing first. */
enum outcome {
    OUTCOME_REGRESSION,
    OUTCOME_OVER_BUDGET,
    OUTCOME_INCONCLUSIVE,
    OUTCOME_UNMATCHED, /* a row of the budget names no function */
    OUTCOME_MOVED,     /* it grew, and the whole did not */
    OUTCOME_IMPROVED,
    OUTCOME_NEW,
    OUTCOME_VANISHED,
    OUTCOME_TOLERATED, /* the calls changed, within the limits */
    OUTCOME_WITHIN_BUDGET,
    OUTCOME_OK, /* the same calls, or no change in time that matters */
};

/* One measure of one function. Figures are for one run, and NAN where there is none. */
struct finding {
    enum check check;
    enum outcome outcome;
    enum measure measure;
    const char *name, *short_name, *mangled, *library;
    uint32_t tally, baseline_tally; /* see gate/tallies.h; may be NO_INDEX */
    struct change change;           /* from the baseline's figure, or from the budget's limit */
    struct site_source
        caller;               /* the place most responsible; its texts are NULL if none is blamed */
    const char *through;      /* a wrapper between that and the function; or NULL */
    bool is_caller_estimated; /* by samples, from behind the wrapper */
    bool may_be_wrapper;      /* of `caller` */
    const char *detail;       /* a phrase; may be NULL */
};

/* Empty when zeroed. */
struct verdict {
    enum result results[CHECK_COUNT];
    const char *summaries[CHECK_COUNT]; /* a phrase for each check that was asked for */
    ARRAY(const char *) refusals;       /* why the profiles cannot be judged */
    ARRAY(const char *) caveats;        /* sentences: what limits the verdict, and what to do */
    ARRAY(const char *) doubts;         /* refusals, unless something fails anyway */
    ARRAY(struct finding) whole_run;
    ARRAY(struct finding) findings;       /* about functions */
    size_t run_count, baseline_run_count; /* profiled */
    size_t native_run_count;              /* on each side */
    bool needs_more_runs;                 /* to settle the check of time */
    bool needs_more_samples;              /* to say where processor time grew */
    bool repeats_could_excuse;            /* some calls that failed */
    struct string_pool strings;
};

/* Text that lives as long as the verdict. */
#define verdict_format(verdict, ...) string_pool_format(&(verdict)->strings, __VA_ARGS__)
#define VERDICT_REFUSE(verdict, ...) \
    ARRAY_PUSH((verdict)->refusals, verdict_format(verdict, __VA_ARGS__))
#define VERDICT_CAVEAT(verdict, ...) \
    ARRAY_PUSH((verdict)->caveats, verdict_format(verdict, __VA_ARGS__))
#define VERDICT_DOUBT(verdict, ...) \
    ARRAY_PUSH((verdict)->doubts, verdict_format(verdict, __VA_ARGS__))

/* RESULT_PASS, RESULT_FAIL or RESULT_REFUSED: an inconclusive check does not fail the gate. */
enum result verdict_result(const struct verdict *verdict);

/* One line, such as "FAIL: 2 regressions". Returns text to free. */
char *verdict_headline(const struct verdict *verdict);

size_t verdict_count(const struct verdict *verdict, enum check check, enum outcome outcome);

/* Makes the doubts refusals or caveats. Sorts the findings by outcome, then by check, then by
   falling size of the change. */
void verdict_finish(struct verdict *verdict);

/* Lower-case words for programs and people alike. */
const char *check_name(enum check check);
const char *result_name(enum result result);
const char *outcome_name(enum outcome outcome);

/* With no figures, and the outcome OUTCOME_OK. */
struct finding finding_named(const char *name, const char *library, enum check check,
                             enum measure measure);

/* With `of_selection`, the calls that a filter selected stand for the run. */
struct finding finding_of_whole_run(enum check check, enum measure measure, bool of_selection);

/* Copies its names and its caller's into the verdict, so that it outlives a profile. */
void finding_keep_texts(struct finding *finding, struct verdict *verdict);

static inline bool finding_fails(const struct finding *finding)
{
    return finding->outcome <= OUTCOME_OVER_BUDGET;
}

/* NAN if either figure is missing, or the first is 0. */
double finding_change_percent(const struct finding *finding);

void verdict_free(struct verdict *verdict);

#endif
