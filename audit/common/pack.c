#include "pack.h"

#include "bit_coder.h"
#include "recording.h"

typedef uint16_t __attribute__((may_alias)) cell;

enum { CELL_BITS = 16, SIZE_BITS = 4, WORD_CELLS = 4, GUESSES = 5, SITUATIONS = 4 };

/* `stride` cells apart. Past its end, a column reads as zeros. */
struct column {
    cell *first;
    size_t stride, count;
    size_t number; /* in its table */
};

struct column_models {
    struct bit_model is_usual[SITUATIONS], is_right[GUESSES][SITUATIONS];
    struct bit_model is_negative, sizes[1 << SIZE_BITS];
};

size_t pack_record_words(enum pack_kind kind)
{
    static const uint16_t bytes[PACK_KINDS] = {
        [PACK_HEADER] = sizeof(struct rec_header),
        [PACK_TEXT] = sizeof(uint64_t),
        [PACK_OBJECT] = sizeof(struct rec_object),
        [PACK_FUNCTION] = sizeof(struct rec_function),
        [PACK_SITE] = sizeof(struct rec_site),
        [PACK_THREAD] = sizeof(struct rec_thread),
        [PACK_CONTEXT] = sizeof(struct rec_context),
        [PACK_SIZES] = sizeof(struct rec_sizes),
        [PACK_FILE_USE] = sizeof(struct rec_file_use),
        [PACK_NOTE] = sizeof(struct rec_note),
        [PACK_LAUNCH] = sizeof(struct rec_launch),
        [PACK_FRAME] = sizeof(struct rec_frame),
        [PACK_ROW] = sizeof(struct rec_histogram_row),
        [PACK_TALLY] = sizeof(struct rec_tally),
        [PACK_CALLER] = sizeof(struct rec_caller),
        [PACK_SLOW_CALL] = sizeof(struct rec_slow_call),
    };

    return bytes[kind] / sizeof(uint64_t);
}

static uint16_t value_at(const struct column *column, size_t row)
{
    return row < column->count ? column->first[row * column->stride] : 0;
}

/* The like part of the nearer of the two words to its left that is not 0. With one call, a
   context's own, total, least and greatest times are all the same. */
static uint16_t value_beside(const struct column *column, size_t row)
{
    if (row >= column->count || column->number < WORD_CELLS)
        return 0;
    const cell *left = column->first + row * column->stride - WORD_CELLS;
    uint16_t further = column->number < (size_t)2 * WORD_CELLS ? 0 : left[-WORD_CELLS];
    return *left ? *left : further;
}

/* `difference` is not 0, and is a multiple of 2^shift. */
static uint16_t code_difference(struct bit_coder *coder, struct column_models *models,
                                unsigned shift, int16_t difference)
{
    unsigned amount = (unsigned)(difference < 0 ? -difference : difference) >> shift;
    bool is_negative = bit_coder_code(coder, &models->is_negative, difference < 0);
    unsigned size =
        bit_coder_code_symbol(coder, models->sizes, SIZE_BITS, 31 - __builtin_clz(amount | 1));

    amount = (1U << size | bit_coder_code_plain(coder, size, amount)) << shift;
    return (uint16_t)(is_negative ? -amount : amount);
}

/* As of a column's latest value that was not 0. */
struct trend {
    uint16_t above, step, drift;
};

/* Says which guess is right, or else how far the value is from the base's, `usual`. */
static uint16_t code_unusual(struct bit_coder *coder, struct column_models *models,
                             unsigned situation, unsigned shift, struct trend trend,
                             uint16_t beside, uint16_t usual, uint16_t value)
{
    const uint16_t guesses[GUESSES] = { beside, 0, usual + trend.drift, trend.above + trend.step,
                                        trend.above };

#pragma GCC unroll 8
    for (unsigned i = 0; i < GUESSES; i++)
        if (guesses[i] != usual &&
            bit_coder_code(coder, &models->is_right[i][situation], value == guesses[i]))
            return guesses[i];
    return usual + code_difference(coder, models, shift, (int16_t)(value - usual));
}

/* The copies stay in registers. */
__attribute__((flatten)) static void
code_cells(struct bit_coder *shared_coder, struct column column, struct column base, unsigned shift)
{
    struct bit_coder coder = *shared_coder;
    struct column_models models = { 0 };
    struct trend trend = { 0 };

    for (size_t row = 0; row < column.count; row++) {
        cell *place = &column.first[row * column.stride];
        uint16_t usual = value_at(&base, row), value = usual;
        unsigned situation = (usual == value_beside(&base, row)) | (unsigned)!usual << 1;
        if (!bit_coder_code(&coder, &models.is_usual[situation], *place == usual))
            value = code_unusual(&coder, &models, situation, shift, trend,
                                 value_beside(&column, row), usual, *place);
        if (coder.input)
            *place = value;
        if (value)
            trend = (struct trend){ value, value - trend.above,
                                    value != usual && usual ? value - usual : trend.drift };
    }
    *shared_coder = coder;
}

/* Most columns equal the base's. Times and offsets end in zeros, which are left out. */
static void code_column(struct bit_coder *coder, struct bit_model *differs,
                        const struct column *column, const struct column *base)
{
    unsigned changed_bits = 0;

    for (size_t row = 0; coder->output && row < column->count; row++)
        changed_bits |= value_at(column, row) ^ value_at(base, row);
    if (bit_coder_code(coder, differs, changed_bits)) {
        unsigned shift = __builtin_ctz(changed_bits | 1U << CELL_BITS);
        code_cells(coder, *column, *base, bit_coder_code_plain(coder, SIZE_BITS, shift));
        return;
    }
    for (size_t row = 0; coder->input && row < column->count; row++)
        column->first[row * column->stride] = value_at(base, row);
}

static bool code_tables(struct bit_coder *coder, struct pack_words *words,
                        const struct pack_words *base, enum pack_kind end)
{
    struct bit_model differs[WORD_CELLS] = { 0 };
    size_t done = 0, base_done = 0, count = 0;

    bit_coder_start(coder);
    code_column(coder, differs, &(struct column){ words->records, 1, PACK_KINDS, 0 },
                &(struct column){ (cell *)base->records, 1, PACK_KINDS, 0 });
    for (enum pack_kind kind = 0; kind < PACK_KINDS; kind++)
        count += words->records[kind] * pack_record_words(kind);
    for (enum pack_kind kind = 0; count == words->count && kind < end; kind++) {
        size_t stride = pack_record_words(kind) * WORD_CELLS;
        struct column own = { NULL, stride, words->records[kind], 0 };
        struct column usual = { NULL, stride, base->records[kind], 0 };
        for (; own.count && own.number < stride; usual.number = ++own.number) {
            own.first = (cell *)words->items + done + own.number;
            usual.first = usual.count ? (cell *)base->items + base_done + own.number : NULL;
            code_column(coder, &differs[own.number % WORD_CELLS], &own, &usual);
        }
        done += own.count * stride;
        base_done += usual.count * stride;
    }
    return count == words->count && bit_coder_finish(coder) <= coder->capacity;
}

size_t pack_encode(const struct pack_words *words, const struct pack_words *base, uint8_t *code)
{
    struct bit_coder coder = { .output = code, .capacity = PACK_MAX_CODE_BYTES };
    struct pack_words unchanged = *words;

    return code_tables(&coder, &unchanged, base, PACK_KINDS) ? coder.bytes : 0;
}

bool pack_decode(const uint8_t *code, size_t code_bytes, const struct pack_words *base,
                 struct pack_words *words)
{
    struct bit_coder coder = { .input = code, .capacity = code_bytes };

    return code_tables(&coder, words, base, PACK_KINDS) && coder.bytes == code_bytes;
}

bool pack_decode_head(const uint8_t *code, size_t code_bytes, const struct pack_words *base,
                      struct pack_words *words)
{
    struct bit_coder coder = { .input = code, .capacity = code_bytes };

    return code_tables(&coder, words, base, PACK_TEXT + 1);
}
