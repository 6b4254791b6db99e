/* ARMv7 has no full decoder in the module. Its compilers copy the return address out of the link
   register, so this knows only the instructions that move that register or control. */
#ifndef AUDITPROF_GUARD_RETURN_ADDRESS_ARM_H
#define AUDITPROF_GUARD_RETURN_ADDRESS_ARM_H

#include <stdbool.h>
#include <stdint.h>

/* `entry` has its low bit set for Thumb code. Signal-safe. */
bool arm_copies_return_address(uintptr_t entry);

#endif
