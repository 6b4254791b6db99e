#include "record/image.h"

#include "base/text.h"

static struct image *images;

void image_add(struct image *image)
{
    push_atomically(&images, &image->next, image);
}

/* A closed object keeps its addresses until then: at exit, closed objects still run. */
void image_place(struct image *image, uintptr_t start, uintptr_t end, uintptr_t bias)
{
    for (struct image *other = images; other; other = other->next)
        if (other == image || (other->start < end && start < other->end))
            store_relaxed(&other->end, 0);
    image->bias = bias;
    store_release(&image->start, start);
    store_release(&image->end, end);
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
    struct image *image = image_list();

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
