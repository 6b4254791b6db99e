/* The gate's options, which are in both programs. */
#ifndef AUDITPROF_GATE_OPTIONS_H
#define AUDITPROF_GATE_OPTIONS_H

#include "query/option.h"
#include "query/view.h"

/* A threshold as the user gave it: INFINITY for "off". */
struct threshold {
    bool given;
    double percent;
};

struct gate_options {
    const char *baseline_path, *budget_path; /* each may be NULL */
    bool alternates;                         /* the launcher will make the baseline */
    struct threshold max_calls, max_time;
};

extern const struct option_group gate_options;

/* What these options choose. gate_judge and gate_show do its work. */
extern const struct view gate_view;

static inline double threshold_percent(struct threshold threshold, double usual_percent)
{
    return threshold.given ? threshold.percent : usual_percent;
}

#endif
