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

static bool decode(int descriptor, uint64_t offset, const struct pack_entry *entry,
                   struct pack_words base, struct pack_words *words)
{
    uint8_t *code = reallocate(NULL, entry->code_bytes + 1, 1);
    *words =
        (struct pack_words){ reallocate(NULL, entry->words + 1, sizeof(uint64_t)), entry->words };
    bool is_sound = read_at(descriptor, offset + sizeof *entry, code, entry->code_bytes) &&
                    pack_decode(code, entry->code_bytes, base, *words);
    free(code);
    return is_sound;
}

struct error *packed_read(int descriptor, uint32_t offset, struct pack_words *words)
{
    struct pack_entry entry, base_entry;
    struct pack_words none = { 0 }, base = none;
    *words = none;
    bool is_sound =
        read_entry(descriptor, offset, &entry) &&
        (!entry.base || (read_entry(descriptor, entry.base, &base_entry) && !base_entry.base &&
                         decode(descriptor, entry.base, &base_entry, none, &base))) &&
        decode(descriptor, offset, &entry, base, words);
    free(base.items);
    return is_sound ? NULL : packed_damage();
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
