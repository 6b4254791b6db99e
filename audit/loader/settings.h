/* What the environment asks for. */
#ifndef AUDITPROF_LOADER_SETTINGS_H
#define AUDITPROF_LOADER_SETTINGS_H

#include "store/store.h"

struct settings {
    struct store_description recording;
    const char *folder;      /* NULL for the default */
    const char *plan;        /* a path, or NULL */
    const char *every_route; /* a list of functions, or NULL */
};

INTERNAL struct settings settings;

/* Returns false after a warning. */
bool settings_read(void);

#endif
