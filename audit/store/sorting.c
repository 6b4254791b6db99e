#include "store/sorting.h"

#include "base/memory.h"
#include "common/recording.h"

enum { WORD_BYTES = sizeof(uint64_t), MOST_LINKS = 14 };

/* A field that holds an offset. */
struct link {
    uint16_t at;
    uint8_t kind_plus_1;
};

#define LINK(record, field, kind)                             \
    {                                                         \
        offsetof(struct rec_##record, field), PACK_##kind + 1 \
    }

/* A tally's link may be to an object or a context, and either is reached in another way too. */
enum { PACK_ANY = PACK_KINDS };

static const struct link links[PACK_KINDS][MOST_LINKS] = {
    [PACK_HEADER] = { LINK(header, program, TEXT), LINK(header, include, TEXT),
                      LINK(header, exclude, TEXT), LINK(header, from, TEXT),
                      LINK(header, planned, TEXT), LINK(header, objects, OBJECT),
                      LINK(header, functions, FUNCTION), LINK(header, threads, THREAD),
                      LINK(header, notes, NOTE), LINK(header, launches, LAUNCH),
                      LINK(header, sites, SITE), LINK(header, slow_calls, SLOW_CALL),
                      LINK(header, callers, CALLER) },
    [PACK_OBJECT] = { LINK(object, next, OBJECT), LINK(object, path, TEXT) },
    [PACK_FUNCTION] = { LINK(function, next, FUNCTION), LINK(function, name, TEXT),
                        LINK(function, object, OBJECT) },
    [PACK_SITE] = { LINK(site, next, SITE), LINK(site, function, FUNCTION),
                    LINK(site, object, OBJECT), LINK(site, from_object, OBJECT) },
    [PACK_THREAD] = { LINK(thread, next, THREAD), LINK(thread, contexts, CONTEXT),
                      LINK(thread, frames, FRAME), LINK(thread, sizes, SIZES) },
    [PACK_CONTEXT] = { LINK(context, next, CONTEXT), LINK(context, parent, CONTEXT),
                       LINK(context, site, SITE), LINK(context, rows, ROW),
                       LINK(context, tallies, TALLY), LINK(context, file_uses, FILE_USE) },
    [PACK_SIZES] = { LINK(sizes, next, SIZES), LINK(sizes, site, SITE) },
    [PACK_FILE_USE] = { LINK(file_use, next, FILE_USE), LINK(file_use, name, TEXT) },
    [PACK_NOTE] = { LINK(note, next, NOTE), LINK(note, object, OBJECT), LINK(note, names, TEXT) },
    [PACK_LAUNCH] = { LINK(launch, next, LAUNCH), LINK(launch, path, TEXT) },
    [PACK_FRAME] = { LINK(frame, context, CONTEXT) },
    [PACK_ROW] = { LINK(histogram_row, next, ROW) },
    [PACK_TALLY] = { LINK(tally, next, TALLY), LINK(tally, link, ANY) },
    [PACK_CALLER] = { LINK(caller, next, CALLER), LINK(caller, inner, CALLER),
                      LINK(caller, context, CONTEXT), LINK(caller, object, OBJECT) },
    [PACK_SLOW_CALL] = { LINK(slow_call, next, SLOW_CALL), LINK(slow_call, context, CONTEXT),
                         LINK(slow_call, caller, CALLER) },
};

#define FOR_EACH_LINK(link, kind) \
    for (const struct link *(link) = links[kind]; (link)->kind_plus_1; (link)++)

static rec_offset *field_of(uint64_t *record, const struct link *link)
{
    return (rec_offset *)((char *)record + link->at);
}

static bool mark(struct sorting *sorting, size_t word, enum pack_kind kind)
{
    if (word + pack_record_words(kind) > sorting->recording->count)
        return false;
    if (!sorting->kinds[word]) {
        sorting->kinds[word] = kind + 1;
        sorting->waiting[sorting->waiting_count++] = word;
    }
    return sorting->kinds[word] == kind + 1;
}

/* Text, and a thread's frames, are several records in a row. Text is padded with zeros. */
static bool mark_target(struct sorting *sorting, uint64_t *record, const struct link *link)
{
    enum pack_kind kind = link->kind_plus_1 - 1;
    size_t word = *field_of(record, link) / WORD_BYTES;
    uint32_t more_frames = kind == PACK_FRAME ? ((const struct rec_thread *)record)->depth : 0;

    if (!word || link->kind_plus_1 == PACK_ANY + 1)
        return true;
    for (; mark(sorting, word, kind); word += pack_record_words(kind))
        if (kind == PACK_TEXT ? !(sorting->recording->items[word] >> 56) : !more_frames--)
            return true;
    return false;
}

static bool mark_all(struct sorting *sorting)
{
    bool is_sound = mark(sorting, 0, PACK_HEADER);

    while (is_sound && sorting->waiting_count) {
        size_t word = sorting->waiting[--sorting->waiting_count];
        FOR_EACH_LINK (link, sorting->kinds[word] - 1)
            is_sound &= mark_target(sorting, sorting->recording->items + word, link);
    }
    return is_sound;
}

/* Each kind keeps its order. Returns false if records overlap. */
static bool give_places(struct sorting *sorting, struct pack_words *sorted)
{
    size_t next[PACK_KINDS], count = sorting->recording->count;

    *sorted = (struct pack_words){ .items = sorted->items };
    for (size_t word = 0; word < count; word++)
        if (sorting->kinds[word])
            sorted->records[sorting->kinds[word] - 1]++;
    for (enum pack_kind kind = 0; kind < PACK_KINDS; kind++) {
        next[kind] = sorted->count;
        sorted->count += sorted->records[kind] * pack_record_words(kind);
    }
    for (size_t word = 0; word < count; word++) {
        if (sorting->kinds[word]) {
            sorting->places[word] = next[sorting->kinds[word] - 1];
            next[sorting->kinds[word] - 1] += pack_record_words(sorting->kinds[word] - 1);
        }
    }
    return sorted->count <= count;
}

static bool move(const struct sorting *sorting, size_t word, struct pack_words *sorted)
{
    enum pack_kind kind = sorting->kinds[word] - 1;
    uint64_t *record =
        memcpy(sorted->items + sorting->places[word], sorting->recording->items + word,
               pack_record_words(kind) * WORD_BYTES);

    FOR_EACH_LINK (link, kind) {
        rec_offset *field = field_of(record, link);
        size_t target = *field / WORD_BYTES;
        if (*field % WORD_BYTES || target >= sorting->recording->count || !sorting->kinds[target])
            return false;
        *field = sorting->places[target] * WORD_BYTES;
    }
    return true;
}

/* These differ in each process. A reader needs a path only to find the call in progress. */
static void clear_addresses(struct pack_words *sorted)
{
    uint64_t *table = sorted->items;

    for (enum pack_kind kind = 0; kind < PACK_THREAD; kind++)
        table += sorted->records[kind] * pack_record_words(kind);
    _Static_assert(PACK_CONTEXT == PACK_THREAD + 1, "their tables are neighbours");
    const struct rec_thread *threads = (const void *)table;
    struct rec_context *context = (void *)(threads + sorted->records[PACK_THREAD]);
    for (size_t left = sorted->records[PACK_CONTEXT]; left; left--, context++) {
        bool is_current = false;
        for (size_t i = 0; i < sorted->records[PACK_THREAD]; i++)
            is_current |= threads[i].path == context->path;
        context->path = is_current ? context->path : 0;
        context->sp = 0;
    }
}

bool sorting_run(struct sorting *sorting, const struct pack_words *recording,
                 struct pack_words *sorted)
{
    struct rec_header *header = (void *)sorted->items;

    sorting->recording = recording;
    sorting->waiting_count = 0;
    memset(sorting->kinds, 0, recording->count);
    if (!mark_all(sorting) || !give_places(sorting, sorted))
        return false;
    for (size_t word = 0; word < recording->count; word++)
        if (sorting->kinds[word] && !move(sorting, word, sorted))
            return false;
    clear_addresses(sorted);
    header->used_bytes = header->reserved_bytes = sorted->count * WORD_BYTES;
    return true;
}
