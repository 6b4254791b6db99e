#include "store/store.h"

#include "base/clock.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "store/extent.h"
#include "store/folder.h"
#include "store/identity.h"
#include "store/rate.h"

#include <sys/resource.h>
#include <time.h>

enum {
    FIRST_BYTES = 12 << 10,
    FIRST_PLANNED_BYTES = 64 << 10,
    LEAST_DEFAULT_LIMIT_BYTES = 16 << 20,
    MOST_DEFAULT_LIMIT_BYTES = sizeof(void *) == 8 ? 128 << 20 : 32 << 20,
};

static struct store_description description;
static uint32_t file_number;

/* What must remain after a record that ends at `end`, for those that matter more. */
static size_t spare_bytes(size_t end, enum store_need need)
{
    size_t bytes = 4096 + end / 8;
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
        if (wanted > extent_usable_bytes())
            extent_reach(wanted, need == STORE_ESSENTIAL && end > extent_usable_bytes());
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

rec_offset store_recall(const struct store_link *link)
{
    return load_acquire(&link->file_number) == file_number ? load_acquire(&link->offset) : 0;
}

void store_remember(struct store_link *link, rec_offset offset)
{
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
    header->start_unix_ns = system_time_ns(CLOCK_REALTIME);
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

static long create_empty(struct mapped_file *file, size_t most_bytes)
{
    size_t bytes =
        align_up(description.planned ? FIRST_PLANNED_BYTES : FIRST_BYTES, startup.page_bytes);
    long result =
        file_create(file, extent_mappable_bytes(most_bytes, system_limit(RLIMIT_AS)), bytes);

    if (!result)
        *(struct rec_header *)file->start =
            (struct rec_header){ .used_bytes = sizeof(struct rec_header), .reserved_bytes = bytes };
    return result;
}

/* Of the parent's records, only objects and functions are still listed. */
static long create_copy(struct mapped_file *file)
{
    rec_offset functions = load_acquire(&store_header->functions);
    rec_offset objects = load_acquire(&store_header->objects);
    size_t used_bytes = load_acquire(&store_header->used_bytes), bytes = extent_usable_bytes();
    long result = file_create(file, extent_file.mapped_bytes, bytes);

    if (result)
        return result;
    used_bytes = MINIMUM(used_bytes, bytes);
    memcpy(file->start + sizeof *store_header, store_header + 1, used_bytes - sizeof *store_header);
    *(struct rec_header *)file->start = (struct rec_header){ .used_bytes = used_bytes,
                                                             .reserved_bytes = bytes,
                                                             .objects = objects,
                                                             .functions = functions };
    while (functions) {
        struct rec_function *function = (void *)(file->start + functions);
        function->loose_calls = 0;
        functions = function->next;
    }
    return 0;
}

/* The program may need shared memory too, and a container has little. */
static size_t default_limit_bytes(void)
{
    struct {
        unsigned long type, block_bytes, blocks, rest[13];
    } system = { .block_bytes = 2, .blocks = MOST_DEFAULT_LIMIT_BYTES };

    SYSTEM_CALL(SYS_statfs, folder_path(), &system);
    uint64_t half_bytes = (uint64_t)system.block_bytes * system.blocks / 2;
    return MAXIMUM(MINIMUM(half_bytes, MOST_DEFAULT_LIMIT_BYTES), LEAST_DEFAULT_LIMIT_BYTES);
}

static void adopt(const struct mapped_file *file)
{
    extent_file = *file;
    store_release(&store_header, (struct rec_header *)file->start);
    file_number++;
}

bool store_open(const struct store_description *wanted)
{
    description = *wanted;
    if (!description.limit_bytes)
        description.limit_bytes = default_limit_bytes();
    struct rec_clock_pair start = clock_pair();
    struct mapped_file file;
    long result = create_empty(&file, description.limit_bytes);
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
