/* Reads function bounds and frame layouts from an object's unwind tables, which are not trusted:
   nothing outside the given memory is read. An address is where the thing would lie if the whole
   object were mapped around that memory. Freestanding and signal-safe. */
#ifndef AUDITPROF_COMMON_EH_FRAME_H
#define AUDITPROF_COMMON_EH_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct eh_index {
    const uint8_t *memory;
    size_t memory_bytes;
    const uint8_t *header;
    const uint8_t *entries;
    size_t count;
};

struct eh_function {
    uintptr_t start;
    uintptr_t bytes;
    bool is_fragment; /* begins with a frame already built, as a function's cold part does */
};

/* `header` is .eh_frame_hdr, inside `memory`. An unusable one gives an empty index. */
struct eh_index eh_index_open(const uint8_t *memory, size_t memory_bytes, const uint8_t *header);

/* Functions are sorted by their start. */
uintptr_t eh_function_start(const struct eh_index *index, size_t position);

bool eh_find_function(const struct eh_index *index, uintptr_t address,
                      struct eh_function *function);

/* How to leave a frame. Its CFA is the stack or frame pointer plus `cfa_offset`, and the other
   offsets are from that. */
struct eh_rule {
    int32_t cfa_offset;
    int32_t return_offset; /* 0 if the frame cannot be left in this way */
    int32_t fp_offset;     /* 0 if the frame pointer is unchanged */
    bool is_from_fp;
};

/* The registers are given by their DWARF numbers. */
struct eh_rule eh_find_rule(const struct eh_index *index, uintptr_t address, unsigned sp_register,
                            unsigned fp_register);

#endif
