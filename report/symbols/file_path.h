/* Paths that come from a recording or from debug information. */
#ifndef AUDITPROF_SYMBOLS_FILE_PATH_H
#define AUDITPROF_SYMBOLS_FILE_PATH_H

#include "symbols/store.h"

#include <sys/stat.h>

/* Opens a regular file for reading, or returns -1: a device or a pipe could block, or act on being
   opened. With a `root`, the path and its symbolic links are taken as inside that folder. */
int open_regular_file(const char *root, const char *path, struct stat *status);

const char *folder_of(struct store *store, const char *path);
/* Links such as /lib -> /usr/lib, or those in .build-id, hide where a file's neighbours are. */
const char *real_folder_of(struct store *store, const char *path);

#endif
