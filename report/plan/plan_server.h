/* A process that plans a run's objects: the known ones at once, and the others when a module asks.
   Being apart from the launcher, it cannot take the launcher down with it, and it still removes its
   folder if the launcher is killed. */
#ifndef AUDITPROF_PLAN_PLAN_SERVER_H
#define AUDITPROF_PLAN_PLAN_SERVER_H

#include "base/error.h"
#include "symbols/binary.h"

#include <sys/types.h>

/* Not running when zeroed. */
struct plan_server {
    pid_t pid;
    int socket;
    char *folder;         /* the value for PLAN_VARIABLE */
    char *unmatched_glob; /* one that only an object loaded later can match; or NULL */
};

/* Returns once `programs`, which ends with NULL, and their libraries are planned. Fails if a glob
   matches nothing in them and they can load nothing else. */
struct error *plan_server_start(struct plan_server *server, const char *globs,
                                const struct search_paths *paths, const char *const *programs);

/* Fails if some object went unplanned, or if a glob never matched. */
struct error *plan_server_stop(struct plan_server *server);

#endif
