/* Recognises functions that call nothing, for ARCH_FINDS_LEAVES. Signal-safe. */
#ifndef AUDITPROF_STUBS_LEAF_H
#define AUDITPROF_STUBS_LEAF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the function at `code` calls nothing, has no loop, and runs no code beyond these bytes.
   It can then neither be a call's parent nor stall. */
bool leaf_is_straight(const uint8_t *code, size_t bytes);

#endif
