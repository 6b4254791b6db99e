/* A pack: the recordings of many small processes that have ended, in one file. A header is followed
   by entries, each with its code. Nothing is aligned, and only is_removed ever changes.

   A code gives a recording's 64-bit words, each XORed with the next word of the entry's base, or
   with 0 past its end. A word is a byte whose bits say which of its bytes are not 0, and then those
   bytes. After a byte of 0 comes a count of words that are all zeros. A count of 0 is followed by
   two bytes instead, which say at what word the base goes on. */
#ifndef AUDITPROF_COMMON_PACK_H
#define AUDITPROF_COMMON_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACK_MAGIC "AUDPACK\n"
/* Its name ends as a recording's does, so that no copy of *.rec leaves it behind. */
#define PACK_PREFIX "pack-"

enum { PACK_MAX_WORDS = 32 << 10, PACK_MAX_WORD_BYTES = 9 };
enum { PACK_MAX_CODE_BYTES = PACK_MAX_WORD_BYTES * PACK_MAX_WORDS };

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

/* The encoder's: for each hash, a word of the base that has it. Any content will do. */
struct pack_index {
    uint16_t places[4096];
};

/* Returns the length of the code. `base` may be empty. */
size_t pack_encode(struct pack_words words, struct pack_words base, struct pack_index *index,
                   uint8_t *code);

/* Returns false unless the code has just as many words as `words`. */
bool pack_decode(const uint8_t *code, size_t code_bytes, struct pack_words base,
                 struct pack_words words);

#endif
