/* The folder of plans that a launcher serves to the modules of a run: see PLAN_VARIABLE. */
#ifndef AUDITPROF_PLAN_PLAN_FOLDER_H
#define AUDITPROF_PLAN_PLAN_FOLDER_H

#include "plan/planner.h"

#include <limits.h>

struct plan_folder {
    char *path; /* absolute */
    int requests;
    char pending[2 * PIPE_BUF]; /* the start of a request that one read did not finish */
    size_t pending_bytes;
    ARRAY(char *) served_paths;
};

/* Makes it, private to the user, in the temporary folder. */
struct error *plan_folder_make(struct plan_folder *folder);
void plan_folder_remove(struct plan_folder *folder);

/* Adds a plan for each of the planner's files. */
struct error *plan_folder_fill(struct plan_folder *folder, struct planner *planner);

/* Plans the objects that modules have asked for. Call it when `requests` is readable. */
struct error *plan_folder_answer(struct plan_folder *folder, struct selection *selection,
                                 const struct search_paths *paths);

#endif
