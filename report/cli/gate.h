/* The gate as other features and the launcher see it. Its options are in both programs, and it
   reads the files that they name while the options are checked, before any command runs. It is a
   view, so request_run writes the verdict and sets request->exit_status. */
#ifndef AUDITPROF_CLI_GATE_H
#define AUDITPROF_CLI_GATE_H

#include "cli/request.h"
#include "gate/verdict.h"

/* For an option that makes its own baseline, while it is applied: chooses the gate as the view. */
struct error *gate_expect_baseline(struct request *request, const char *option);

/* Then, before request_run: takes over a profile whose runs alternated with request->profile's. */
void gate_take_alternated_baseline(struct profile *profile);

/* For a format that covers the gate's view: judges request->profile, which it loads if need be, and
   sets request->exit_status. `*verdict` is NULL if nothing was to be judged, and otherwise lives
   until the request is finished or judged again. */
struct error *gate_judge(struct request *request, const struct verdict **verdict);

#endif
