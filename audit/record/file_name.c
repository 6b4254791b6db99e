#include "record/file_name.h"

#include "base/heap.h"
#include "base/text.h"

/* Some 30,000 names of the usual length. */
enum { BYTES_PER_SOURCE = 4 << 20 };

struct file_name file_name_other = { .text = RECORDING_OTHER_FILES };
struct file_name file_name_unknown = { .text = "(unknown)" };

static struct {
    struct trie_node *names;
    size_t used_bytes;
} sources[FILE_NAME_SOURCES];

struct file_name *file_name_of(enum file_name_source source, const struct file_name *folder,
                               const char *text, size_t length)
{
    uint64_t hash = text_hash(text, length);
    struct file_name *name = trie_find(&sources[source].names, folder, hash);

    if (likely(name && load_acquire(&name->text)))
        return name;
    if (folder == &file_name_other ||
        (!name && load_relaxed(&sources[source].used_bytes) >= BYTES_PER_SOURCE))
        return &file_name_other;
    const char *whole =
        heap_join((const char *[]){ folder ? folder->text : "", folder ? "/" : "", text, NULL });
    if (!whole || !(name = trie_intern(&sources[source].names, folder, hash, sizeof *name)))
        return &file_name_other;
    add_atomically(&sources[source].used_bytes, sizeof *name + text_length(whole));
    store_release(&name->text, whole);
    return name;
}

rec_offset file_name_record(struct file_name *name, enum store_need need)
{
    rec_offset offset = store_recall(&name->record);

    if (!offset && (offset = store_text(name->text, need)))
        store_remember(&name->record, offset);
    return offset;
}
