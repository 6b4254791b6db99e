/* Sorts an ended process's records by kind, as a pack holds them. The result is a recording that
   reads the same, without the gaps and what only its writer needed. */
#ifndef AUDITPROF_STORE_SORTING_H
#define AUDITPROF_STORE_SORTING_H

#include "common/pack.h"

/* Scratch space, by the words of the recording. Any content will do. */
struct sorting {
    const struct pack_words *recording;
    uint8_t kinds[PACK_MAX_WORDS];   /* of the record that starts there, plus 1; else 0 */
    uint16_t places[PACK_MAX_WORDS]; /* where that goes */
    uint16_t waiting[PACK_MAX_WORDS];
    size_t waiting_count;
};

/* `sorted->items` has room for PACK_MAX_WORDS. Returns false if the recording is damaged. */
bool sorting_run(struct sorting *sorting, const struct pack_words *recording,
                 struct pack_words *sorted);

#endif
