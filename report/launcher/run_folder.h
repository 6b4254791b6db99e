/* The folder that one run records into. */
#ifndef AUDITPROF_LAUNCHER_RUN_FOLDER_H
#define AUDITPROF_LAUNCHER_RUN_FOLDER_H

#include "base/error.h"

#include <stdbool.h>

/* Where run folders go. */
struct run_place {
    char *path;     /* absolute; to be freed */
    bool is_chosen; /* by AUDITPROF_OUTPUT: recordings there are the user's to delete */
};

/* AUDITPROF_OUTPUT, or this user's place in shared memory, or the temporary folder on a machine
   with no usable shared memory. */
struct error *run_place_find(struct run_place *place);

/* TMPDIR or /tmp. */
const char *run_place_temporary(void);

/* `*path` is text to free. */
struct error *run_folder_make(const struct run_place *place, char **path);

enum run_folder_state {
    RUN_FOLDER_EMPTY,
    RUN_FOLDER_NO_ROOM /* empty too */,
    RUN_FOLDER_COMPLETE,
    RUN_FOLDER_IN_USE
};

/* First gives processes that outlived the command a moment to end. */
struct error *run_folder_settle(const char *path, enum run_folder_state *state);

void run_folder_remove(const char *path);

#endif
