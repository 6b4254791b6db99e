/* Loaded objects, as far as the recorder knows them. */
#ifndef AUDITPROF_RECORD_IMAGE_H
#define AUDITPROF_RECORD_IMAGE_H

#include "base/trie.h"
#include "store/store.h"

/* Outlives the object, and serves again if the same file is loaded again. */
struct image {
    struct image *next;
    uintptr_t start, end;
    uintptr_t bias; /* added to ELF addresses */
    const char *path;
    struct trie_node *functions;
    struct store_link record;
    uint32_t build_id_bytes;
    uint8_t build_id[RECORDING_MAX_BUILD_ID_BYTES];
};

/* Under the loader's lock. `image_place` takes the addresses away from whatever had them. */
void image_add(struct image *image);
void image_place(struct image *image, uintptr_t start, uintptr_t end, uintptr_t bias);

/* The rest is signal-safe. */
struct image *image_list(void);
/* NULL for generated code. */
struct image *image_at(uintptr_t address);
/* The same, and quick if the answer is `guess`, which may be NULL. */
struct image *image_near(struct image *guess, uintptr_t address);
/* Lists the image in the recording if it is not there yet. 0 for NULL, or if there is no room. */
rec_offset image_record(struct image *image);

#endif
