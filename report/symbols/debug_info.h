/* Opens a binary's DWARF, wherever its parts are. A part that cannot be read gets a notice, which
   names the file and the cause. */
#ifndef AUDITPROF_SYMBOLS_DEBUG_INFO_H
#define AUDITPROF_SYMBOLS_DEBUG_INFO_H

#include "symbols/binary.h"

/* NULL if there is none, or if it cannot be read. */
struct Dwarf *debug_info_of(struct binary *binary);

/* Whether there is some, but it cannot be read. */
bool debug_info_is_unreadable(struct binary *binary);

#endif
