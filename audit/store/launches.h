/* Counts the programs that the process starts, so that the report can name those that left no
   recording. Signal-safe. */
#ifndef AUDITPROF_STORE_LAUNCHES_H
#define AUDITPROF_STORE_LAUNCHES_H

#include "base/compiler.h"

/* Ahead of the request. `path` is the program's argument, and may be a bad pointer. */
void launches_add_exec(const char *path);
void launches_add_spawn(const char *path);

#endif
