/* Where recordings go. */
#ifndef AUDITPROF_STORE_FOLDER_H
#define AUDITPROF_STORE_FOLDER_H

#include "base/compiler.h"

/* Makes the folder if it is missing, and checks that no other user planted any part of it. NULL
   means the default one. Returns false after a warning, or for lack of room. */
bool folder_open(const char *path);
const char *folder_path(void);
/* NULL when there is no memory. */
char *folder_file_path(const char *name);

#endif
