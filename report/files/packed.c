#include "files/packed.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct error *packed_damage(void)
{
    return error_new("the pack of recordings is truncated or damaged; copy or record it again");
}

static bool read_at(int descriptor, uint64_t offset, void *bytes, size_t count)
{
    return pread(descriptor, bytes, count, (off_t)offset) == (ssize_t)count;
}

static bool read_entry(int descriptor, uint64_t offset, struct pack_entry *entry)
{
    return read_at(descriptor, offset, entry, sizeof *entry) && entry->words <= PACK_MAX_WORDS &&
           entry->code_bytes <= PACK_MAX_CODE_BYTES;
}

bool packed_has_magic(const void *start)
{
    return memcmp(start, PACK_MAGIC, strlen(PACK_MAGIC)) == 0;
}

/* Stops after `most` recordings. */
static struct error *list_from(int descriptor, uint64_t offset, size_t most,
                               packed_recordings *recordings)
{
    struct pack_header header;
    if (!read_at(descriptor, 0, &header, sizeof header) || header.bytes <= sizeof header)
        return packed_damage();
    while (offset < header.bytes && recordings->count < most) {
        struct pack_entry entry;
        if (!read_entry(descriptor, offset, &entry))
            return packed_damage();
        uint32_t bytes = sizeof entry + entry.code_bytes;
        if (!entry.is_removed)
            ARRAY_PUSH(*recordings, (struct packed_recording){ offset, bytes });
        offset += bytes;
    }
    return offset > header.bytes ? packed_damage() : NULL;
}

struct error *packed_list(int descriptor, packed_recordings *recordings)
{
    return list_from(descriptor, sizeof(struct pack_header), SIZE_MAX, recordings);
}

/* NULL if it is cut. */
static uint8_t *read_code(int descriptor, uint64_t offset, const struct pack_entry *entry)
{
    uint8_t *code = reallocate(NULL, entry->code_bytes + 1, 1);
    if (read_at(descriptor, offset + sizeof *entry, code, entry->code_bytes))
        return code;
    free(code);
    return NULL;
}

static bool decode(const uint8_t *code, const struct pack_entry *entry, enum packed_part part,
                   const struct pack_words *base, struct pack_words *words)
{
    *words = (struct pack_words){ .items = allocate(entry->words + 1, sizeof(uint64_t)),
                                  .count = entry->words };
    return code && (part == PACKED_HEAD ? pack_decode_head : pack_decode)(code, entry->code_bytes,
                                                                          base, words);
}

static void forget_base(struct packed_base *base)
{
    free(base->code);
    free(base->words.items);
    *base = (struct packed_base){ 0 };
}

/* Bases are known by their codes, since a pack's name and place may serve again. NULL for damage.
 */
static const struct pack_words *read_base(int descriptor, uint32_t offset,
                                          struct packed_bases *bases)
{
    static const struct pack_words none;
    struct pack_entry entry;
    if (!offset)
        return &none;
    uint8_t *code = read_entry(descriptor, offset, &entry) && !entry.base
                        ? read_code(descriptor, offset, &entry)
                        : NULL;
    if (!code)
        return NULL;
    struct packed_base *base = bases->items;
    for (; base < bases->items + LENGTH_OF(bases->items); base++) {
        if (base->code && base->code_bytes == entry.code_bytes &&
            !memcmp(base->code, code, entry.code_bytes)) {
            free(code);
            return &base->words;
        }
    }
    base = &bases->items[bases->added++ % LENGTH_OF(bases->items)];
    forget_base(base);
    *base = (struct packed_base){ .code = code, .code_bytes = entry.code_bytes };
    if (decode(code, &entry, PACKED_WHOLE, &none, &base->words))
        return &base->words;
    forget_base(base);
    return NULL;
}

struct error *packed_read(int descriptor, uint32_t offset, enum packed_part part,
                          struct packed_bases *bases, struct pack_words *words)
{
    struct pack_entry entry;
    *words = (struct pack_words){ 0 };
    const struct pack_words *base =
        read_entry(descriptor, offset, &entry) ? read_base(descriptor, entry.base, bases) : NULL;
    if (!base)
        return packed_damage();
    uint8_t *code = read_code(descriptor, offset, &entry);
    bool is_sound = decode(code, &entry, part, base, words);
    free(code);
    return is_sound ? NULL : packed_damage();
}

void packed_bases_free(struct packed_bases *bases)
{
    for (size_t i = 0; i < LENGTH_OF(bases->items); i++)
        forget_base(&bases->items[i]);
}

/* Recordings mostly go in order, so the search starts after the one that just went. */
static struct error *remove_if_empty(const char *path, int descriptor, uint32_t offset)
{
    packed_recordings left = { 0 };
    struct error *error = list_from(descriptor, offset, 1, &left);
    if (!error && !left.count)
        error = list_from(descriptor, sizeof(struct pack_header), 1, &left);
    if (!error && !left.count && unlink(path) != 0 && errno != ENOENT)
        error = error_from_errno("cannot remove it");
    ARRAY_FREE(left);
    return error;
}

struct error *packed_remove(const char *path, uint32_t offset)
{
    const uint32_t is_removed = true;
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (descriptor < 0)
        return errno == ENOENT ? NULL : error_from_errno("cannot change %s", path);
    off_t place = (off_t)offset + (off_t)offsetof(struct pack_entry, is_removed);
    struct error *error = pwrite(descriptor, &is_removed, sizeof is_removed, place) < 0
                              ? error_from_errno("cannot change it")
                              : remove_if_empty(path, descriptor, offset);
    close(descriptor);
    return error_wrap(error, "%s", path);
}
