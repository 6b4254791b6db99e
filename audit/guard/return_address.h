/* Finds, from its code, whether a function would see a return stub in its caller's place. */
#ifndef AUDITPROF_GUARD_RETURN_ADDRESS_H
#define AUDITPROF_GUARD_RETURN_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the function reads its return address, or ends in a jump to one that does. If `is_moved`,
   `entry` is a copy of its first instructions, which then jumps to the rest. Signal-safe. */
bool return_address_is_read(uintptr_t entry, bool is_moved);

#endif
