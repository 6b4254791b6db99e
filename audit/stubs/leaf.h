/* Recognises functions that call nothing, for ARCH_FINDS_LEAVES. Signal-safe. */
#ifndef AUDITPROF_STUBS_LEAF_H
#define AUDITPROF_STUBS_LEAF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the function at code[entry] calls nothing, and runs no code outside these bytes. */
bool leaf_is_at(const uint8_t *code, size_t bytes, size_t entry);

#endif
