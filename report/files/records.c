#include "files/records.h"

#include "base/memory.h"

#include <string.h>

/* Each record is visited about once, and a text a few times. */
enum { VISITS_PER_BYTE = 4, SPARE_VISITS = 1 << 20 };

void records_fail(struct records *records, const char *fault)
{
    if (!records->fault)
        records->fault = fault;
}

/* Read anew each time, since a record that was just linked may lie beyond an older value. */
static size_t used_bytes(const struct records *records)
{
    const struct rec_header *header = (const void *)records->bytes;
    uint32_t used = __atomic_load_n(&header->used_bytes, __ATOMIC_ACQUIRE);
    return used < records->size ? used : records->size;
}

static bool visit(struct records *records, uint64_t offset, size_t bytes)
{
    uint64_t used = used_bytes(records);
    records->visited_bytes += bytes;
    if (offset + bytes > used)
        records_fail(records, "a record lies beyond its end");
    else if (records->visited_bytes > VISITS_PER_BYTE * used + SPARE_VISITS)
        records_fail(records, "its records overlap");
    return !records->fault;
}

bool records_fetch(struct records *records, uint64_t offset, void *record, size_t bytes)
{
    if (offset % 8)
        records_fail(records, "a record is misaligned");
    if (!visit(records, offset, bytes)) {
        memset(record, 0, bytes);
        return false;
    }
    /* Whole words, so that no counter is torn on a 32-bit machine. */
    const uint64_t *words = __builtin_assume_aligned(records->bytes + offset, 8);
    for (size_t i = 0; i < bytes / 8; i++) {
        uint64_t word = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
        memcpy((char *)record + 8 * i, &word, 8);
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return true;
}

bool records_step(struct records *records, struct record_list *list, void *record, size_t bytes)
{
    list->offset = list->next;
    if (!list->offset)
        return false;
    if (list->offset < records->header_bytes)
        records_fail(records, "a record lies in its header");
    /* Brent's method: the marker moves up at each power of two, until a cycle comes round to it. */
    if (list->offset == list->marker)
        records_fail(records, "a list runs in a cycle");
    list->steps++;
    if (!(list->steps & (list->steps - 1)))
        list->marker = list->offset;
    return records_fetch(records, list->offset, record, bytes);
}

char *records_text(struct records *records, rec_offset offset)
{
    if (!records->text)
        records->text = reallocate(NULL, RECORDING_MAX_TEXT_BYTES, 1);
    size_t length = 0;
    if (offset && visit(records, offset, 1)) {
        size_t room = records->size - offset;
        room = room < RECORDING_MAX_TEXT_BYTES ? room : RECORDING_MAX_TEXT_BYTES;
        length = strnlen(records->bytes + offset, room);
        if (length == RECORDING_MAX_TEXT_BYTES)
            records_fail(records, "a name is longer than 65,535 bytes");
        if (!visit(records, offset, length + 1))
            length = 0;
        memcpy(records->text, records->bytes + offset, length);
    }
    records->text[length] = '\0';
    return records->text;
}
