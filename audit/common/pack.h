/* A pack: the recordings of many small processes that have ended, in one file. A header is followed
   by entries, each with its code. Nothing is aligned, and only is_removed ever changes.

   A packed recording has its records sorted by kind, so that each kind is a table. The code gives
   the tables' lengths, and then their 16-bit columns, by arithmetic coding. Processes of one
   program differ mostly in their times, so each value is first guessed from an earlier entry, its
   base. pack.c defines the guesses. */
#ifndef AUDITPROF_COMMON_PACK_H
#define AUDITPROF_COMMON_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACK_MAGIC "AUDPACK\n"
/* Its name ends as a recording's does, so that no copy of *.rec leaves it behind. */
#define PACK_PREFIX "pack-"

enum { PACK_MAX_WORDS = 32 << 10, PACK_MAX_CODE_BYTES = 8 * PACK_MAX_WORDS };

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

/* Those whose number depends on chance come last, so that they move no others. */
enum pack_kind {
    PACK_HEADER,
    PACK_TEXT, /* a word of it */
    PACK_OBJECT,
    PACK_FUNCTION,
    PACK_SITE,
    PACK_THREAD,
    PACK_CONTEXT,
    PACK_SIZES,
    PACK_FILE_USE,
    PACK_NOTE,
    PACK_LAUNCH,
    PACK_FRAME,
    PACK_ROW,
    PACK_TALLY,
    PACK_CALLER,
    PACK_SLOW_CALL,
    PACK_KINDS,
};

/* A recording in 64-bit words. */
struct pack_words {
    uint64_t *items;
    size_t count;
    uint16_t records[PACK_KINDS]; /* how many of each kind, if they are sorted */
};

size_t pack_record_words(enum pack_kind kind);

/* Returns the length of the code, or 0 if it would exceed PACK_MAX_CODE_BYTES. `base` may be empty.
 */
size_t pack_encode(const struct pack_words *words, const struct pack_words *base, uint8_t *code);

/* Returns false unless the code has just `words->count` words. */
bool pack_decode(const uint8_t *code, size_t code_bytes, const struct pack_words *base,
                 struct pack_words *words);
/* The same for the header and the texts alone, which is far quicker. */
bool pack_decode_head(const uint8_t *code, size_t code_bytes, const struct pack_words *base,
                      struct pack_words *words);

#endif
