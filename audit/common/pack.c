#include "common/pack.h"

enum { COMPARED_WORDS = 24 };

static uint64_t word_at(struct pack_words words, size_t i)
{
    return i < words.count ? words.items[i] : 0;
}

static uint16_t *place_of(struct pack_index *index, uint64_t word)
{
    return &index->places[word * UINT64_C(0x9e3779b97f4a7c15) >> 52];
}

static unsigned count_equal(struct pack_words words, size_t i, struct pack_words base, size_t k)
{
    unsigned count = 0;

    for (size_t ahead = 0; ahead < COMPARED_WORDS; ahead++)
        count += word_at(words, i + ahead) == word_at(base, k + ahead);
    return count;
}

static uint8_t *put_word(uint8_t *end, uint64_t word)
{
    uint8_t *present = end++;

    *present = 0;
    for (unsigned bit = 1; word; word >>= 8, bit <<= 1) {
        if ((uint8_t)word) {
            *present |= bit;
            *end++ = (uint8_t)word;
        }
    }
    return end;
}

/* A record that only one of the two has, such as that of a slow call, shifts all later ones. So a
   word that differs is sought elsewhere in the base. */
size_t pack_encode(struct pack_words words, struct pack_words base, struct pack_index *index,
                   uint8_t *code)
{
    uint8_t *end = code;

    for (size_t k = 0; k < base.count; k++)
        *place_of(index, base.items[k]) = (uint16_t)k;
    for (size_t i = 0, k = 0; i < words.count;) {
        uint64_t word = words.items[i];
        size_t other = *place_of(index, word);
        if (word && word != word_at(base, k) && word == word_at(base, other) &&
            count_equal(words, i, base, other) > count_equal(words, i, base, k) + 2) {
            k = other;
            *end++ = 0;
            *end++ = 0;
            *end++ = (uint8_t)k;
            *end++ = (uint8_t)(k >> 8);
        }
        uint8_t equal = 0;
        for (; equal < UINT8_MAX && i < words.count && words.items[i] == word_at(base, k); i++, k++)
            equal++;
        if (equal) {
            *end++ = 0;
            *end++ = equal;
        } else {
            end = put_word(end, words.items[i++] ^ word_at(base, k++));
        }
    }
    return end - code;
}

/* The compiler's own would bring in code of libgcc's that lacks AArch64's marks. */
static int count_bits(unsigned bits)
{
    return bits ? (int)(bits & 1) + count_bits(bits >> 1) : 0;
}

bool pack_decode(const uint8_t *code, size_t code_bytes, struct pack_words base,
                 struct pack_words words)
{
    const uint8_t *end = code + code_bytes;
    size_t i = 0, k = 0;

    while (end - code >= 2 && i < words.count) {
        unsigned present = *code++;
        size_t count = present ? 1 : *code++;
        if (end - code < (count ? count_bits(present) : 2) || count > words.count - i)
            return false;
        if (!count) {
            k = code[0] | code[1] << 8;
            code += 2;
        }
        while (count--)
            words.items[i++] = word_at(base, k++);
        for (; present; present &= present - 1)
            words.items[i - 1] ^= (uint64_t)*code++ << 8 * __builtin_ctz(present);
    }
    return code == end && i == words.count;
}
