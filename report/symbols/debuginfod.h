/* Downloads from the servers in DEBUGINFOD_URLS. With that variable unset, does nothing. */
#ifndef AUDITPROF_SYMBOLS_DEBUGINFOD_H
#define AUDITPROF_SYMBOLS_DEBUGINFOD_H

#include "symbols/binary_private.h"

enum debuginfod_file { DEBUGINFOD_EXECUTABLE, DEBUGINFOD_DEBUG_FILE, DEBUGINFOD_SOURCE };

/* Returns the path in the local cache, to free, or NULL. `source` is for DEBUGINFOD_SOURCE. */
char *debuginfod_fetch(enum debuginfod_file kind, struct build_id id, const char *source);

#endif
