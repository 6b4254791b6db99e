/* Checked access to the records of a recording, which may be damaged, and may be changing. After
   the first fault every record reads as zeros and every list ends, so callers check once. */
#ifndef AUDITPROF_FILES_RECORDS_H
#define AUDITPROF_FILES_RECORDS_H

#include "common/recording.h"

#include <stdbool.h>
#include <stddef.h>

struct records {
    const char *bytes; /* aligned to 8 */
    size_t size, header_bytes;
    uint64_t visited_bytes;
    const char *fault; /* NULL if there is none */
    char *text;        /* a buffer to free */
};

/* Zero it and set `next`. */
struct record_list {
    rec_offset offset; /* of the current record */
    rec_offset next;   /* the caller sets it from each record */
    rec_offset marker;
    uint32_t steps;
};

void records_fail(struct records *records, const char *fault);

/* Copies `bytes`, a multiple of 8, so that what is checked is what is used. */
bool records_fetch(struct records *records, uint64_t offset, void *record, size_t bytes);

/* Fetches the record at list->next; false at the end. */
bool records_step(struct records *records, struct record_list *list, void *record, size_t bytes);

/* "" for offset 0. Valid, and the caller's to change, until the next call. */
char *records_text(struct records *records, rec_offset offset);

#endif
