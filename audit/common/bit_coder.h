/* Binary arithmetic coding. Each function both encodes and decodes, so that a format is described
   once: it takes the value to encode, and returns the value that was coded. Freestanding. */
#ifndef AUDITPROF_COMMON_BIT_CODER_H
#define AUDITPROF_COMMON_BIT_CODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bit_coder {
    const uint8_t *input; /* one of these two is NULL */
    uint8_t *output;
    size_t bytes, capacity; /* past the capacity, bytes are only counted */
    uint32_t low, high, point;
};

/* Learns how often a bit is 1. Zeroed, it knows nothing. */
struct bit_model {
    int16_t lean; /* the probability less a half, in 65,536ths */
    uint16_t seen;
};

static inline void bit_coder_shift(struct bit_coder *coder)
{
    bool has_room = coder->bytes < coder->capacity;

    if (coder->output && has_room)
        coder->output[coder->bytes] = coder->high >> 24;
    coder->point = coder->point << 8 | (coder->input && has_room ? coder->input[coder->bytes] : 0);
    coder->bytes++;
    coder->low <<= 8;
    coder->high = coder->high << 8 | UINT8_MAX;
}

static inline void bit_coder_start(struct bit_coder *coder)
{
    coder->high = UINT32_MAX;
    while (coder->input && coder->bytes < sizeof coder->point)
        bit_coder_shift(coder);
}

/* Returns the length of the code. */
static inline size_t bit_coder_finish(struct bit_coder *coder)
{
    for (size_t i = 0; coder->output && i < sizeof coder->point; i++)
        bit_coder_shift(coder);
    return coder->bytes;
}

static inline bool bit_coder_code(struct bit_coder *coder, struct bit_model *model, bool bit)
{
    enum { HALF = 1 << 15, SUREST = HALF - 64, SLOWEST_RATE = 5 };
    uint64_t range = coder->high - coder->low;
    uint32_t middle = coder->low + (uint32_t)(range * (uint32_t)(HALF + model->lean) >> 16);

    if (coder->input)
        bit = coder->point <= middle;
    coder->high = bit ? middle : coder->high;
    coder->low = bit ? coder->low : middle + 1;
    while (!((coder->low ^ coder->high) >> 24))
        bit_coder_shift(coder);

    /* At first about the mean of all bits so far, and then that of the latest few dozen. */
    int rate = 31 - __builtin_clz(model->seen + 2U);
    model->lean = (int16_t)(model->lean + (((bit ? SUREST : -SUREST) - model->lean) >> rate));
    model->seen += rate < SLOWEST_RATE;
    return bit;
}

/* Of bits that cannot be guessed. */
static inline unsigned bit_coder_code_plain(struct bit_coder *coder, unsigned bits, unsigned value)
{
    unsigned coded = 0;

    while (bits--)
        coded = coded << 1 | bit_coder_code(coder, &(struct bit_model){ 0 }, value >> bits & 1);
    return coded;
}

/* With 2^bits models: one for each way that the value can begin. */
static inline unsigned bit_coder_code_symbol(struct bit_coder *coder, struct bit_model *models,
                                             unsigned bits, unsigned value)
{
    unsigned node = 1;

    for (unsigned left = bits; left--;)
        node = node << 1 | bit_coder_code(coder, &models[node], value >> left & 1);
    return node - (1U << bits);
}

#endif
