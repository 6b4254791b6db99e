/* --functions and --plan. */
#ifndef AUDITPROF_LAUNCHER_FUNCTIONS_H
#define AUDITPROF_LAUNCHER_FUNCTIONS_H

#include "plan/plan_server.h"
#include "query/option.h"
#include "query/view.h"

struct functions_options {
    char *globs;                        /* NULL, or text to free */
    const char *save_path, *saved_plan; /* each may be NULL */
    bool lists;
};

extern const struct option_group functions_options;

/* --save-plan and --list-functions run no command. */
static inline bool functions_only_plan(const struct functions_options *options)
{
    return options->save_path || options->lists;
}

/* Does their work, on the command's words. `found_program` is the first word's file, or NULL. */
struct error *functions_plan(const struct functions_options *options, struct report *report,
                             const char *found_program);

/* Before the first run: sets PLAN_VARIABLE, and may start the server, which forks. `programs` are
   the ELF files that will run, and ends with NULL. */
struct error *functions_begin(const struct functions_options *options, const struct query *query,
                              const char *const *programs, struct plan_server *server);

#endif
