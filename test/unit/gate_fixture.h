/* Two profiles that a test fills by hand, and the gate's verdict on them. */
#ifndef AUDITPROF_TEST_GATE_FIXTURE_H
#define AUDITPROF_TEST_GATE_FIXTURE_H

#include "gate/judge.h"
#include "unit.h"

enum { MS = 1000000 };

extern struct profile *before, *after;
extern struct comparison_rules rules;
extern struct verdict verdict;

void set_up(void);
void tear_down(void);

void begin_run(struct profile *profile, uint64_t own_ns);

struct calls {
    const char *name, *library, *caller;
    uint64_t count, self_ns, bytes;
    uint32_t line, flags;
    enum site_route route;
    bool is_nested; /* in the call that was added before */
};

#define CALLS(profile, ...) add_calls(profile, (struct calls){ .name = __VA_ARGS__ })

/* To the run that was begun last. */
void add_calls(struct profile *profile, struct calls calls);

/* A whole run, with one call of `work` and one of `trifle`. */
void add_timed_run(struct profile *profile, double own_ms, double work_ms);

/* Notes that the function's count may be short. */
void add_gap(struct profile *profile, const char *name);

void set_budget(const char *text);

/* Fills `verdict`. `before` is the baseline if it has any runs. */
enum result judged(void);

enum next_pair next_pair(void);

const struct finding *found(enum check check, const char *name);

#endif
