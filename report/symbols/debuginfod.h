/* Downloads from the servers in DEBUGINFOD_URLS. With that variable unset, does nothing. */
#ifndef AUDITPROF_SYMBOLS_DEBUGINFOD_H
#define AUDITPROF_SYMBOLS_DEBUGINFOD_H

#include <stdbool.h>

enum debuginfod_file { DEBUGINFOD_EXECUTABLE, DEBUGINFOD_DEBUG_FILE, DEBUGINFOD_SOURCE };

bool debuginfod_has_servers(void);

/* These return a path in the local cache, to free, or NULL. The build ID is in hexadecimal, and
   `source` is for DEBUGINFOD_SOURCE. */
char *debuginfod_fetch(enum debuginfod_file kind, const char *build_id, const char *source);
/* Where an earlier download of a binary or a debug file would be. */
char *debuginfod_cached(enum debuginfod_file kind, const char *build_id);

#endif
