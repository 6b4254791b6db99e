#include "common/pack.h"

static uint64_t difference(struct pack_words words, struct pack_words base, size_t i)
{
    return words.items[i] ^ (i < base.count ? base.items[i] : 0);
}

size_t pack_encode(struct pack_words words, struct pack_words base, uint8_t *code)
{
    uint8_t *end = code;

    for (size_t i = 0; i < words.count;) {
        uint64_t word = difference(words, base, i++);
        uint8_t *present = end++;
        *present = 0;
        for (unsigned bit = 1; word; word >>= 8, bit <<= 1) {
            if ((uint8_t)word) {
                *present |= bit;
                *end++ = (uint8_t)word;
            }
        }
        if (*present)
            continue;
        uint8_t more = 0;
        for (; more < UINT8_MAX && i < words.count && !difference(words, base, i); i++)
            more++;
        *end++ = more;
    }
    return end - code;
}

bool pack_decode(const uint8_t *code, size_t code_bytes, struct pack_words words)
{
    const uint8_t *end = code + code_bytes;
    size_t i = 0;

    for (; code < end && i < words.count; i++) {
        unsigned present = *code++;
        if (code == end)
            return false;
        if (!present)
            i += *code++;
        for (; present && code < end; present &= present - 1)
            words.items[i] ^= (uint64_t)*code++ << 8 * __builtin_ctz(present);
        if (present)
            return false;
    }
    return code == end && i == words.count;
}
