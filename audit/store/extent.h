/* Gets storage for the recording as it fills, in turns with other threads and with forked children
   that share the file. Signal-safe. */
#ifndef AUDITPROF_STORE_EXTENT_H
#define AUDITPROF_STORE_EXTENT_H

#include "store/file.h"

INTERNAL struct mapped_file extent_file;

/* For a new file. */
void extent_start(void);
/* How much of the file may be touched. */
size_t extent_usable_bytes(void);
/* Tries to make this much usable. After a refusal only urgent requests ask again, now and then. */
void extent_reach(size_t bytes, bool is_urgent);
/* How much to map, of at most `bytes`, under a limit on the address space. */
size_t extent_mappable_bytes(size_t bytes, size_t address_limit);

/* Ahead of changes that the program is about to make. */
void extent_expect_no_path(void);
void extent_expect_no_system_calls(void);
void extent_expect_address_limit(size_t bytes);

#endif
