/* Reads a part of a file from the front. Past its end, everything reads as empty or zero. */
#ifndef AUDITPROF_SYMBOLS_BYTE_RANGE_H
#define AUDITPROF_SYMBOLS_BYTE_RANGE_H

#include <stddef.h>
#include <stdint.h>

struct byte_range {
    uint8_t *at;
    size_t size;
};

static inline struct byte_range byte_range_take(struct byte_range *range, uint64_t bytes)
{
    if (!bytes || bytes > range->size) {
        range->size = bytes ? 0 : range->size;
        return (struct byte_range){ 0 };
    }
    range->at += bytes;
    range->size -= bytes;
    return (struct byte_range){ range->at - bytes, bytes };
}

/* Little-endian, of up to 8 bytes. */
static inline uint64_t byte_range_number(struct byte_range *range, size_t bytes)
{
    struct byte_range digits = byte_range_take(range, bytes);
    uint64_t number = 0;
    while (digits.size > 0)
        number = number << 8 | digits.at[--digits.size];
    return number;
}

#endif
