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

static uint32_t read_leb128(struct cursor *cursor, bool is_signed)
{
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = read_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && (byte & 0x40) ? value | ~UINT32_C(0x7f) << shift : value;
    }
    cursor->failed = true;
    return 0;
}

static uint32_t read_uleb128(struct cursor *cursor)
{
    return read_leb128(cursor, false);
}

static void skip_block(struct cursor *cursor)
{
    for (uint32_t bytes = read_uleb128(cursor); bytes && !cursor->failed; bytes--)
        read_fixed(cursor, 1);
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

struct cie {
    uint8_t encoding; /* of its functions' addresses */
    uint32_t code_factor, data_factor, return_register;
    struct cursor instructions;
};

struct fde {
    struct eh_function function;
    struct cie cie;
    struct cursor instructions;
};

static bool read_cie(const struct eh_index *index, uintptr_t address, struct cie *cie)
{
    struct cursor cursor = cursor_at(index, address);
    limit(&cursor, read_fixed(&cursor, 4));
    read_fixed(&cursor, 5); /* ID and version */
    struct cursor letters = cursor;
    while (read_fixed(&cursor, 1))
        continue;
    cie->code_factor = read_uleb128(&cursor);
    cie->data_factor = read_leb128(&cursor, true);
    cie->return_register = read_uleb128(&cursor);
    cie->instructions = cursor;
    skip_block(&cie->instructions);
    read_uleb128(&cursor); /* the length of the letters' data */

    cie->encoding = ENCODING_POINTER;
    if (read_fixed(&letters, 1) != 'z')
        return false;
    for (unsigned letter; (letter = read_fixed(&letters, 1));) {
        if (letter == 'R')
            cie->encoding = read_fixed(&cursor, 1);
        else if (letter == 'L')
            read_fixed(&cursor, 1);
        else if (letter == 'P')
            read_number(&cursor, read_fixed(&cursor, 1));
        else if (letter != 'S' && letter != 'B') /* a signal's frame, AArch64's B key: no data */
            return false;
    }
    return !cursor.failed;
}

static bool read_fde(const struct eh_index *index, uintptr_t address, struct fde *fde)
{
    struct eh_function *function = &fde->function;
    struct cursor cursor = cursor_at(index, address);
    limit(&cursor, read_fixed(&cursor, 4));
    uintptr_t cie_field = cursor.at;
    if (!read_cie(index, cie_field - read_fixed(&cursor, 4), &fde->cie))
        return false;

    *function = (struct eh_function){ .start = read_address(&cursor, fde->cie.encoding) };
    function->bytes = read_number(&cursor, fde->cie.encoding);
    skip_block(&cursor);
    fde->instructions = cursor;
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

static bool find_fde(const struct eh_index *index, uintptr_t address, struct fde *fde)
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
    return low && read_fde(index, entry_field(index, low - 1, 1), fde) &&
           address - fde->function.start < fde->function.bytes;
}

bool eh_find_function(const struct eh_index *index, uintptr_t address, struct eh_function *function)
{
    struct fde fde;
    if (!find_fde(index, address, &fde))
        return false;
    *function = fde.function;
    return true;
}

/* DW_CFA_*. The first three have an operand in their low six bits. */
enum {
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_NOP = 0x00,
    CFA_ADVANCE_1 = 0x02,
    CFA_ADVANCE_2 = 0x03,
    CFA_ADVANCE_4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SIGNED = 0x11,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_NEGATE_RETURN_STATE = 0x2d,
    CFA_ARGUMENTS_SIZE = 0x2e,
};

/* As a register's number or its offset. */
enum { UNFOLLOWED = INT32_MAX, MOST_REMEMBERED = 4 };

struct row {
    uint32_t cfa_register;
    int32_t cfa_offset, return_offset, fp_offset;
};

struct table_reader {
    const struct cie *cie;
    unsigned fp_register;
    uintptr_t bytes_left; /* to the address that the row is wanted for */
    struct row row, first_row, remembered[MOST_REMEMBERED];
    unsigned remembered_count;
};

static void set_offset(struct table_reader *reader, uint32_t number, int32_t offset)
{
    if (number == reader->cie->return_register)
        reader->row.return_offset = offset;
    else if (number == reader->fp_register)
        reader->row.fp_offset = offset;
}

static void set_factored(struct table_reader *reader, uint32_t number, uint32_t factor)
{
    set_offset(reader, number, (int32_t)(factor * reader->cie->data_factor));
}

static void restore(struct table_reader *reader, uint32_t number)
{
    set_offset(reader, number,
               number == reader->fp_register ? reader->first_row.fp_offset
                                             : reader->first_row.return_offset);
}

static void follow_register_rule(struct table_reader *reader, struct cursor *cursor, unsigned code)
{
    uint32_t number = read_uleb128(cursor);

    if (code == CFA_OFFSET_EXTENDED)
        set_factored(reader, number, read_uleb128(cursor));
    else if (code == CFA_OFFSET_EXTENDED_SIGNED)
        set_factored(reader, number, read_leb128(cursor, true));
    else if (code == CFA_RESTORE_EXTENDED)
        restore(reader, number);
    else
        set_offset(reader, number, code == CFA_SAME_VALUE ? 0 : UNFOLLOWED);
    if (code == CFA_REGISTER)
        read_uleb128(cursor);
    else if (code == CFA_EXPRESSION || code == CFA_VAL_EXPRESSION)
        skip_block(cursor);
}

/* Returns how far the instruction advances. */
static uint32_t follow(struct table_reader *reader, struct cursor *cursor)
{
    unsigned code = read_fixed(cursor, 1), operand = code % CFA_ADVANCE;

    switch (code < CFA_ADVANCE ? code : code - operand) {
    case CFA_ADVANCE:
        return operand;
    case CFA_ADVANCE_1:
    case CFA_ADVANCE_2:
    case CFA_ADVANCE_4:
        return read_fixed(cursor, 1U << (code - CFA_ADVANCE_1));
    case CFA_OFFSET:
        set_factored(reader, operand, read_uleb128(cursor));
        break;
    case CFA_RESTORE:
        restore(reader, operand);
        break;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SIGNED:
    case CFA_RESTORE_EXTENDED:
    case CFA_UNDEFINED:
    case CFA_SAME_VALUE:
    case CFA_REGISTER:
    case CFA_EXPRESSION:
    case CFA_VAL_EXPRESSION:
        follow_register_rule(reader, cursor, code);
        break;
    case CFA_REMEMBER_STATE:
        cursor->failed |= reader->remembered_count == MOST_REMEMBERED;
        reader->remembered[reader->remembered_count++ % MOST_REMEMBERED] = reader->row;
        break;
    case CFA_RESTORE_STATE:
        cursor->failed |= !reader->remembered_count;
        reader->row = reader->remembered[--reader->remembered_count % MOST_REMEMBERED];
        break;
    case CFA_DEF_CFA:
        reader->row.cfa_register = read_uleb128(cursor);
        reader->row.cfa_offset = (int32_t)read_uleb128(cursor);
        break;
    case CFA_DEF_CFA_REGISTER:
        reader->row.cfa_register = read_uleb128(cursor);
        break;
    case CFA_DEF_CFA_OFFSET:
        reader->row.cfa_offset = (int32_t)read_uleb128(cursor);
        break;
    case CFA_DEF_CFA_EXPRESSION:
        reader->row.cfa_register = UNFOLLOWED;
        skip_block(cursor);
        break;
    case CFA_ARGUMENTS_SIZE:
        read_uleb128(cursor);
        break;
    default:
        cursor->failed |= code != CFA_NOP && code != CFA_NEGATE_RETURN_STATE;
    }
    return 0;
}

static bool follow_all(struct table_reader *reader, struct cursor cursor)
{
    while (cursor.at < cursor.end && !cursor.failed) {
        uint64_t bytes = (uint64_t)follow(reader, &cursor) * reader->cie->code_factor;
        if (bytes > reader->bytes_left)
            break;
        reader->bytes_left -= bytes;
    }
    return !cursor.failed;
}

struct eh_rule eh_find_rule(const struct eh_index *index, uintptr_t address, unsigned sp_register,
                            unsigned fp_register)
{
    struct fde fde;

    if (!find_fde(index, address, &fde))
        return (struct eh_rule){ 0 };
    struct table_reader reader = { .cie = &fde.cie,
                                   .fp_register = fp_register,
                                   .bytes_left = address - fde.function.start };
    const struct row *row = &reader.row;
    bool is_sound = follow_all(&reader, fde.cie.instructions);
    reader.first_row = *row;
    if (!is_sound || !follow_all(&reader, fde.instructions) || row->return_offset == UNFOLLOWED ||
        row->fp_offset == UNFOLLOWED ||
        (row->cfa_register != sp_register && row->cfa_register != fp_register))
        return (struct eh_rule){ 0 };
    return (struct eh_rule){ row->cfa_offset, row->return_offset, row->fp_offset,
                             row->cfa_register == fp_register };
}
