#include "record/image.h"

#include "base/heap.h"
#include "base/text.h"

/* Those that have addresses, highest first, which is the order in which the kernel places them. */
struct by_address {
    size_t count, capacity;
    struct image *items[];
};

static struct image *images;
static struct by_address *sorted = &(struct by_address){ 0 };
/* Odd while `sorted` is changing, or for good if it has run out of memory. */
static uintptr_t sorted_version;

void image_add(struct image *image)
{
    push_atomically(&images, &image->next, image);
}

/* The position of the first image that starts at or below the address. */
static size_t position_of(const struct by_address *table, uintptr_t address)
{
    size_t low = 0, high = load_acquire(&table->count);

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (load_relaxed(&load_relaxed(&table->items[middle])->start) > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void take_addresses(uintptr_t start, uintptr_t end)
{
    size_t first = position_of(sorted, end - 1), past = first;

    for (; past < sorted->count && sorted->items[past]->end > start; past++)
        store_relaxed(&sorted->items[past]->end, 0);
    for (size_t i = past; past > first && i < sorted->count; i++)
        store_relaxed(&sorted->items[i - (past - first)], sorted->items[i]);
    store_release(&sorted->count, sorted->count - (past - first));
}

static bool insert(struct image *image)
{
    if (sorted->count == sorted->capacity) {
        size_t capacity = 2 * sorted->capacity + 32;
        struct by_address *larger = heap_allocate(sizeof *larger + capacity * sizeof(void *));
        if (!larger)
            return false;
        *larger = (struct by_address){ sorted->count, capacity };
        memcpy(larger->items, sorted->items, sorted->count * sizeof(void *));
        store_release(&sorted, larger);
    }
    size_t position = position_of(sorted, image->start);
    for (size_t i = sorted->count; i > position; i--)
        store_relaxed(&sorted->items[i], sorted->items[i - 1]);
    store_release(&sorted->items[position], image);
    store_release(&sorted->count, sorted->count + 1);
    return true;
}

/* A closed object keeps its addresses until then: at exit, closed objects still run. */
void image_place(struct image *image, uintptr_t start, uintptr_t end, uintptr_t bias)
{
    bool is_complete = sorted_version % 2 == 0;

    __atomic_fetch_or(&sorted_version, 1, __ATOMIC_ACQ_REL);
    if (image->start < image->end)
        take_addresses(image->start, image->end);
    store_relaxed(&image->end, 0);
    if (start < end)
        take_addresses(start, end);
    image->bias = bias;
    store_release(&image->start, start);
    store_release(&image->end, end);
    if ((start >= end || insert(image)) && is_complete)
        store_release(&sorted_version, sorted_version + 1);
}

struct image *image_list(void)
{
    return load_acquire(&images);
}

static bool holds(const struct image *image, uintptr_t address)
{
    uintptr_t end = load_acquire(&image->end);

    /* The second look rules out an old end beside a new start. */
    return address < end && address >= load_acquire(&image->start) &&
           end == load_relaxed(&image->end);
}

struct image *image_at(uintptr_t address)
{
    uintptr_t version = load_acquire(&sorted_version);
    const struct by_address *table = load_acquire(&sorted);
    size_t position = position_of(table, address);
    struct image *image =
        position < load_acquire(&table->count) ? load_acquire(&table->items[position]) : NULL;

    if (image && holds(image, address))
        return image;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (version % 2 == 0 && version == load_relaxed(&sorted_version))
        return NULL;
    image = image_list();
    while (image && !holds(image, address))
        image = image->next;
    return image;
}

struct image *image_near(struct image *guess, uintptr_t address)
{
    return guess && holds(guess, address) ? guess : image_at(address);
}

static rec_offset find_record(const struct image *image)
{
    for (rec_offset offset = load_acquire(&store_header->objects); store_is_mapped(offset);) {
        const struct rec_object *record = store_at(offset);
        if (text_equals(store_at(record->path), image->path) &&
            !memcmp(record->build_id, image->build_id, image->build_id_bytes))
            return offset;
        offset = record->next;
    }
    return 0;
}

static rec_offset add_record(const struct image *image)
{
    rec_offset path = store_text(image->path, STORE_ESSENTIAL);
    struct rec_object *record = path ? store_allocate(sizeof *record, STORE_ESSENTIAL) : NULL;
    if (!record)
        return 0;
    record->path = path;
    record->build_id_bytes = image->build_id_bytes;
    memcpy(record->build_id, image->build_id, image->build_id_bytes);
    push_atomically(&store_header->objects, &record->next, store_offset(record));
    return store_offset(record);
}

rec_offset image_record(struct image *image)
{
    rec_offset offset = image ? store_recall(&image->record) : 0;

    if (offset || !image)
        return offset;
    if ((store_is_borrowed && (offset = find_record(image))) || (offset = add_record(image)))
        store_remember(&image->record, offset);
    return offset;
}
