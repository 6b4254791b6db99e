/* The gate's options, which are in both programs. */
#ifndef AUDITPROF_GATE_OPTIONS_H
#define AUDITPROF_GATE_OPTIONS_H

#include "gate/rules.h"
#include "query/option.h"
#include "query/view.h"

/* A threshold as the user gave it: INFINITY for "off". */
struct threshold {
    bool given;
    double percent;
};

struct gate_options {
    const char *baseline_path, *budget_path, *summary_path; /* each may be NULL */
    enum design design; /* not DESIGN_BATCHES if the launcher will make the baseline */
    struct threshold max_calls, max_bytes, max_time, max_memory;
};

extern const struct option_group gate_options;

/* What these options choose. gate_judge and gate_show do its work. */
extern const struct view gate_view;

struct limits gate_limits(const struct gate_options *options);

#endif
