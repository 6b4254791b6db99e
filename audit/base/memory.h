/* The functions that compilers call unasked, even in freestanding code. Signal-safe. */
#ifndef AUDITPROF_BASE_MEMORY_H
#define AUDITPROF_BASE_MEMORY_H

#include "base/compiler.h"

void *memcpy(void *restrict to, const void *restrict from, size_t bytes);
void *memset(void *to, int value, size_t bytes);
int memcmp(const void *a, const void *b, size_t bytes);

#endif
