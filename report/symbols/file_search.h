/* Where a binary's files may be, and whether they match. Each function returns a file that the
   store will close, or NULL, and leaves a notice when the user should know why. */
#ifndef AUDITPROF_SYMBOLS_FILE_SEARCH_H
#define AUDITPROF_SYMBOLS_FILE_SEARCH_H

#include "symbols/elf_file.h"

Elf *search_code_file(struct binary *binary, const char **found_path);

/* Call it after search_code_file. */
Elf *search_debug_file(struct binary *binary, const char **found_path);

/* The file that the debug file at `debug_path` names. Leaves no notice. */
Elf *search_shared_debug_file(struct binary *binary, const char *debug_path,
                              struct shared_file wanted, const char **found_path);

#endif
