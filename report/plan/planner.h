/* Plans a set of programs and libraries. */
#ifndef AUDITPROF_PLAN_PLANNER_H
#define AUDITPROF_PLAN_PLANNER_H

#include "plan/load_set.h"
#include "plan/object_plan.h"

struct planner {
    struct load_set files;
    struct selection selection;
    ARRAY(struct object_plan) objects; /* one for each identity */
};

/* The arguments' texts must outlive the planner. */
void planner_init(struct planner *planner, const char *globs, const struct search_paths *paths);
void planner_free(struct planner *planner);

/* Gives all that was added to `files` an empty plan. */
void planner_list(struct planner *planner);
/* Does that, and makes the plans. */
void planner_run(struct planner *planner);

/* Fails if a glob has matched nothing. */
struct error *planner_check(const struct planner *planner);

#endif
