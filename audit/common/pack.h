/* A pack: the recordings of many small processes that have ended, in one file. A header is followed
   by entries, each with its code. Nothing is aligned, and only is_removed ever changes.

   A code gives a recording's 64-bit words, each XORed with the same word of the entry's base, if it
   has one. A word is a byte whose bits say which of its bytes are not 0, and then those bytes. A
   word of zeros is a 0, and then a byte that says how many more such words follow. */
#ifndef AUDITPROF_COMMON_PACK_H
#define AUDITPROF_COMMON_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACK_MAGIC "AUDPACK\n"
/* Its name ends as a recording's does, so that no copy of *.rec leaves it behind. */
#define PACK_PREFIX "pack-"

enum { PACK_MAX_WORDS = 32 << 10, PACK_MAX_CODE_BYTES = 9 * PACK_MAX_WORDS };

struct pack_header {
    char magic[8]; /* written last: with zeros here, the recordings are still in their own files */
    uint32_t version; /* of the recording format */
    uint32_t bytes;   /* of the whole file */
};

struct pack_entry {
    uint32_t code_bytes;
    uint32_t words;
    uint32_t base; /* the offset of an entry that has no base itself; 0 for none */
    uint32_t is_removed;
};

struct pack_words {
    uint64_t *items;
    size_t count;
};

/* Returns the length of the code, which is at most 9 bytes for each word. `base` may be empty. */
size_t pack_encode(struct pack_words words, struct pack_words base, uint8_t *code);

/* XORs the code into `words`. Returns false unless it has just as many words. */
bool pack_decode(const uint8_t *code, size_t code_bytes, struct pack_words words);

#endif
