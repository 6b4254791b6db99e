/* Reads and removes the recordings in a pack: see common/pack.h. */
#ifndef AUDITPROF_FILES_PACKED_H
#define AUDITPROF_FILES_PACKED_H

#include "base/error.h"
#include "base/memory.h"
#include "common/pack.h"

struct packed_recording {
    uint32_t offset; /* of its entry */
    uint32_t stored_bytes;
};

typedef ARRAY(struct packed_recording) packed_recordings;

bool packed_has_magic(const void *start);
struct error *packed_damage(void);

/* Leaves out those that are removed. Free the array after an error too. */
struct error *packed_list(int descriptor, packed_recordings *recordings);

/* The bases that were used last, each of which serves dozens of entries. Empty when zeroed. */
struct packed_bases {
    struct packed_base {
        uint8_t *code;
        uint32_t code_bytes;
        struct pack_words words;
    } items[8];
    size_t added;
};

enum packed_part { PACKED_HEAD, PACKED_WHOLE }; /* the head is the header and the texts */

/* Free `words->items` after an error too. */
struct error *packed_read(int descriptor, uint32_t offset, enum packed_part part,
                          struct packed_bases *bases, struct pack_words *words);
void packed_bases_free(struct packed_bases *bases);

/* Removes the pack itself with its last recording. */
struct error *packed_remove(const char *path, uint32_t offset);

#endif
