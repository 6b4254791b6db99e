#include "eh_frame.h"

/* DW_EH_PE_*: a format in the low bits, and what it is relative to in the high ones. */
enum {
    ENCODING_POINTER = 0x00,
    ENCODING_ULEB128 = 0x01,
    ENCODING_UDATA4 = 0x03,
    ENCODING_UDATA8 = 0x04,
    ENCODING_SDATA4 = 0x0b,
    ENCODING_SDATA8 = 0x0c,
    ENCODING_FORMAT = 0x0f,
    ENCODING_PC_RELATIVE = 0x10,
    ENCODING_DATA_RELATIVE = 0x30,
};

enum { CFA_DEF_CFA = 0x0c, CFA_DEF_CFA_OFFSET = 0x0e, INDEX_ENTRY_BYTES = 8 };

/* Once it has failed, it reads zeros. */
struct cursor {
    uintptr_t at;
    uintptr_t end;
    bool failed;
};

static struct cursor cursor_at(const struct eh_index *index, uintptr_t address)
{
    uintptr_t start = (uintptr_t)index->memory;
    return (struct cursor){ address, start + index->memory_bytes,
                            address - start > index->memory_bytes };
}

static uint64_t read_fixed(struct cursor *cursor, unsigned bytes)
{
    cursor->failed |= cursor->end - cursor->at < bytes;
    uint64_t value = 0;
    for (unsigned i = 0; i < bytes && !cursor->failed; i++)
        value |= (uint64_t) * (const uint8_t *)cursor->at++ << 8 * i;
    return value;
}

static uint32_t read_uleb128(struct cursor *cursor)
{
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = read_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

static uintptr_t read_number(struct cursor *cursor, uint8_t encoding)
{
    switch (encoding & ENCODING_FORMAT) {
    case ENCODING_POINTER:
        return read_fixed(cursor, sizeof(uintptr_t));
    case ENCODING_ULEB128:
        return read_uleb128(cursor);
    case ENCODING_UDATA4:
        return read_fixed(cursor, 4);
    case ENCODING_SDATA4:
        return (int32_t)read_fixed(cursor, 4);
    case ENCODING_UDATA8:
    case ENCODING_SDATA8:
        return read_fixed(cursor, 8);
    default:
        cursor->failed = true;
        return 0;
    }
}

static uintptr_t read_address(struct cursor *cursor, uint8_t encoding)
{
    uintptr_t field = cursor->at;
    uintptr_t value = read_number(cursor, encoding);
    unsigned relation = encoding & ~ENCODING_FORMAT;
    cursor->failed |= relation && relation != ENCODING_PC_RELATIVE;
    return value && relation ? value + field : value;
}

/* Ends the cursor `bytes` from where it is. */
static void limit(struct cursor *cursor, uintptr_t bytes)
{
    cursor->failed |= cursor->end - cursor->at < bytes;
    cursor->end = cursor->at + bytes;
}

/* Finds how its functions' addresses are encoded. */
static bool read_cie(const struct eh_index *index, uintptr_t address, uint8_t *encoding)
{
    struct cursor cursor = cursor_at(index, address);
    limit(&cursor, read_fixed(&cursor, 4));
    read_fixed(&cursor, 5); /* ID and version */
    struct cursor letters = cursor;
    while (read_fixed(&cursor, 1))
        continue;
    /* Two alignment factors, the return register, and the length of the letters' data. */
    for (int i = 0; i < 4; i++)
        read_uleb128(&cursor);

    *encoding = ENCODING_POINTER;
    if (read_fixed(&letters, 1) != 'z')
        return false;
    for (unsigned letter; (letter = read_fixed(&letters, 1));) {
        if (letter == 'R')
            *encoding = read_fixed(&cursor, 1);
        else if (letter == 'L')
            read_fixed(&cursor, 1);
        else if (letter == 'P')
            read_number(&cursor, read_fixed(&cursor, 1));
        else if (letter != 'S' && letter != 'B') /* a signal's frame, AArch64's B key: no data */
            return false;
    }
    return !cursor.failed;
}

static bool read_fde(const struct eh_index *index, uintptr_t address, struct eh_function *function)
{
    struct cursor cursor = cursor_at(index, address);
    limit(&cursor, read_fixed(&cursor, 4));
    uintptr_t cie_field = cursor.at;
    uint8_t encoding;
    if (!read_cie(index, cie_field - read_fixed(&cursor, 4), &encoding))
        return false;

    *function = (struct eh_function){ .start = read_address(&cursor, encoding) };
    function->bytes = read_number(&cursor, encoding);
    for (uint32_t extra_bytes = read_uleb128(&cursor); extra_bytes && !cursor.failed; extra_bytes--)
        read_fixed(&cursor, 1);
    if (cursor.failed)
        return false;
    unsigned first_rule = read_fixed(&cursor, 1);
    function->is_fragment = first_rule == CFA_DEF_CFA || first_rule == CFA_DEF_CFA_OFFSET;
    return true;
}

struct eh_index eh_index_open(const uint8_t *memory, size_t memory_bytes, const uint8_t *header)
{
    struct eh_index index = { .memory = memory, .memory_bytes = memory_bytes, .header = header };
    struct cursor cursor = cursor_at(&index, (uintptr_t)header);
    unsigned version = read_fixed(&cursor, 1);
    uint8_t pointer_encoding = read_fixed(&cursor, 1);
    uint8_t count_encoding = read_fixed(&cursor, 1);
    uint8_t entry_encoding = read_fixed(&cursor, 1);
    read_number(&cursor, pointer_encoding);
    size_t count = read_number(&cursor, count_encoding);
    if (!cursor.failed && version == 1 &&
        entry_encoding == (ENCODING_DATA_RELATIVE | ENCODING_SDATA4) &&
        count <= (cursor.end - cursor.at) / INDEX_ENTRY_BYTES) {
        index.entries = (const uint8_t *)cursor.at;
        index.count = count;
    }
    return index;
}

static uintptr_t entry_field(const struct eh_index *index, size_t position, unsigned field)
{
    typedef int32_t unaligned_int32 __attribute__((aligned(1), may_alias));
    const uint8_t *entry = index->entries + position * INDEX_ENTRY_BYTES;
    return (uintptr_t)index->header + ((const unaligned_int32 *)entry)[field];
}

uintptr_t eh_function_start(const struct eh_index *index, size_t position)
{
    return entry_field(index, position, 0);
}

bool eh_find_function(const struct eh_index *index, uintptr_t address, struct eh_function *function)
{
    size_t low = 0;
    size_t high = index->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((intptr_t)(address - eh_function_start(index, middle)) >= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low && read_fde(index, entry_field(index, low - 1, 1), function) &&
           address - function->start < function->bytes;
}
