#include "store/store.h"

#include "base/clock.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "base/trie.h"
#include "base/warn.h"
#include "store/extent.h"
#include "store/folder.h"
#include "store/identity.h"
#include "store/rate.h"
#include "store/room.h"
#include "store/sweep.h"

#include <sys/resource.h>
#include <time.h>

enum {
    HEADROOM_BYTES = 256 << 10, /* for the names of the functions that a process will call */
    FIRST_BYTES = 20 << 10,
    FIRST_PLANNED_BYTES = 64 << 10,
    DEFAULT_LIMIT_BYTES = sizeof(void *) == 8 ? 128 << 20 : 32 << 20,
};

static struct store_description description;
static uint32_t file_number;
static struct trie_node *later_links;

/* What must remain after a record that ends at `end`, for those that matter more. */
static size_t spare_bytes(size_t end, enum store_need need)
{
    size_t bytes = 4096 + end / 16;
    return need == STORE_ESSENTIAL ? 0 : need == STORE_FOLDED ? bytes / 2 : bytes;
}

void *store_allocate(size_t bytes, enum store_need need)
{
    size_t alignment = bytes % CACHE_LINE_BYTES ? sizeof(uint64_t) : CACHE_LINE_BYTES;
    uint32_t used = load_relaxed(&store_header->used_bytes);

    if (need == STORE_PATH && used > description.limit_bytes / 4 * 3) {
        store_set_flag(REC_LIMIT_REACHED);
        return NULL;
    }
    for (;;) {
        size_t start = align_up(used, alignment), end = start + bytes;
        size_t wanted = end + spare_bytes(end, STORE_DETAIL);
        bool is_urgent = need == STORE_ESSENTIAL && end > extent_usable_bytes();
        if (wanted > extent_usable_bytes())
            extent_reach(is_urgent ? end : wanted, is_urgent);
        if (end + spare_bytes(end, need) > extent_usable_bytes())
            break;
        if (compare_and_swap(&store_header->used_bytes, &used, end))
            return store_at(start);
    }
    bool at_limit = extent_usable_bytes() >= description.limit_bytes;
    store_set_flag(at_limit ? REC_LIMIT_REACHED : REC_STORAGE_FULL);
    return NULL;
}

rec_offset store_text(const char *text, enum store_need need)
{
    if (!text)
        return 0;
    size_t length = text_length(text);
    length = MINIMUM(length, RECORDING_MAX_TEXT_BYTES - 1);
    char *copy = store_allocate(length + 1, need);
    return copy ? store_offset(memcpy(copy, text, length)) : 0;
}

bool store_is_mapped(rec_offset offset)
{
    return offset && offset + sizeof(struct rec_object) <= extent_usable_bytes();
}

/* A forked child would copy a page for each link that it changed, so it keeps its own apart. */
struct later_link {
    struct trie_node node; /* by the link that an ancestor set, and the file's number */
    rec_offset offset;
};

rec_offset store_recall(const struct store_link *link)
{
    uint32_t number = load_acquire(&link->file_number);
    if (number == file_number)
        return load_acquire(&link->offset);
    const struct later_link *later = number ? trie_find(&later_links, link, file_number) : NULL;
    return later ? load_acquire(&later->offset) : 0;
}

void store_remember(struct store_link *link, rec_offset offset)
{
    uint32_t number = load_acquire(&link->file_number);
    struct later_link *later = number && number != file_number
                                   ? trie_intern(&later_links, link, file_number, sizeof *later)
                                   : NULL;
    if (later) {
        store_release(&later->offset, offset);
        return;
    }
    store_release(&link->offset, offset);
    store_release(&link->file_number, file_number);
}

static void describe(struct rec_header *header, const struct rec_header *parent,
                     struct rec_clock_pair start)
{
    header->version = RECORDING_VERSION;
    header->machine = ARCH_ELF_MACHINE;
    header->mode = description.mode;
    header->engine = description.engine;
    header->clock = clock_kind;
    identity_fill(header, parent);
    header->rate_from = parent ? parent->rate_from : start;
    header->start_ticks = header->end_ticks = start.ticks;
    header->clock_step_ticks = parent ? parent->clock_step_ticks : clock_measure_step();
    if (parent) {
        header->flags = REC_FORKED | (parent->flags & REC_TIMING_STOPPED);
        header->rate_to[0] = parent->rate_to[parent->rate_index & 1];
        header->lost_bindings = parent->lost_bindings;
    }
    header->program = store_text(description.program, STORE_ESSENTIAL);
    header->include = store_text(description.include, STORE_ESSENTIAL);
    header->exclude = store_text(description.exclude, STORE_ESSENTIAL);
    header->from = store_text(description.from, STORE_ESSENTIAL);
    header->planned = store_text(description.planned, STORE_ESSENTIAL);
}

static void publish(const struct rec_header *parent, struct rec_clock_pair start)
{
    uint64_t magic;

    store_is_borrowed = false;
    extent_start();
    describe(store_header, parent, start);
    rate_measure();
    memcpy(&magic, RECORDING_MAGIC, sizeof magic);
    store_release((uint64_t *)store_header, magic);
}

/* With the part of its header that its name is made of. */
static long create(struct mapped_file *file, size_t mapped_bytes, size_t first_bytes)
{
    uint32_t pid = SYSTEM_CALL(SYS_getpid);
    uint64_t unix_ns = system_time_ns(CLOCK_REALTIME);
    char name[FILE_NAME_BYTES];

    file_name(name, "", pid, unix_ns);
    sweep_sometimes(pid, unix_ns, !room_take_file(HEADROOM_BYTES));
    long result = file_create(file, name, mapped_bytes, first_bytes);
    if (!result)
        *(struct rec_header *)file->start = (struct rec_header){
            .is_locked = file->is_locked,
            .used_bytes = sizeof(struct rec_header),
            .reserved_bytes = first_bytes,
            .process.pid = pid,
            .start_unix_ns = unix_ns,
        };
    return result;
}

/* When room is short, one page: counts alone hardly differ between processes, and pack to almost
   nothing. */
static long create_empty(struct mapped_file *file, size_t most_bytes)
{
    size_t bytes =
        align_up(description.planned ? FIRST_PLANNED_BYTES : FIRST_BYTES, startup.page_bytes);

    return create(file, extent_mappable_bytes(most_bytes, system_limit(RLIMIT_AS)),
                  room_take(bytes, false) == bytes ? bytes : startup.page_bytes);
}

/* Of the parent's records, only objects, functions and launches are still listed. */
static long create_copy(struct mapped_file *file)
{
    struct rec_header parent = *store_header;
    size_t bytes = extent_usable_bytes();
    long result = create(file, extent_file.mapped_bytes, bytes);

    if (result)
        return result;
    struct rec_header *header = (void *)file->start;
    header->used_bytes = MINIMUM(load_acquire(&store_header->used_bytes), bytes);
    memcpy(header + 1, store_header + 1, header->used_bytes - sizeof *header);
    header->objects = parent.objects;
    header->functions = parent.functions;
    header->launches = parent.launches;
    for (rec_offset offset = header->functions; offset;) {
        struct rec_function *function = (void *)(file->start + offset);
        function->loose_calls = 0;
        offset = function->next;
    }
    for (rec_offset offset = header->launches; offset;) {
        struct rec_launch *launch = (void *)(file->start + offset);
        launch->count = 0;
        offset = launch->next;
    }
    return 0;
}

static void adopt(const struct mapped_file *file)
{
    extent_file = *file;
    store_release(&store_header, (struct rec_header *)file->start);
    file_number++;
    later_links = NULL;
}

bool store_open(const struct store_description *wanted)
{
    description = *wanted;
    if (!description.limit_bytes)
        description.limit_bytes = DEFAULT_LIMIT_BYTES;
    struct rec_clock_pair start = clock_pair();
    struct mapped_file file;
    long result = create_empty(&file, description.limit_bytes);
    if (result == -ENOSPC) {
        room_mark_shortage();
        return false;
    }
    if (result) {
        WARN("not recording: cannot make a file in ", folder_path(), ": ", warn_reason(result),
             "; set AUDITPROF_OUTPUT to another folder");
        return false;
    }
    adopt(&file);
    publish(NULL, start);
    return true;
}

void store_discard(void)
{
    if (store_header)
        file_remove(&extent_file);
}

/* store_header is readable at every moment. */
void store_fork(bool recorder_was_interrupted)
{
    struct mapped_file fresh;

    store_is_borrowed = true;
    if (system_is_sealed() || clock_is_stopped)
        return;
    struct rec_header parent = *store_header;
    struct rec_clock_pair start = clock_pair();
    if (recorder_was_interrupted) {
        if (create_copy(&fresh) || !file_replace(&extent_file, &fresh))
            return;
    } else {
        if (create_empty(&fresh, extent_file.mapped_bytes))
            return;
        struct mapped_file parents = extent_file;
        adopt(&fresh);
        file_leave_zeros(&parents);
    }
    publish(&parent, start);
}
