#include "store/sweep.h"

#include "base/system.h"
#include "base/text.h"
#include "common/pack.h"
#include "common/recording.h"
#include "store/file.h"
#include "store/folder.h"
#include "store/sorting.h"

#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    STARTS_PER_SWEEP = 32,
    /* A sweep looks at every file, so a large folder gets fewer. This is about ten names. */
    FOLDER_BYTES_PER_START = 256,
    FOLDER_BYTES_PER_START_WHEN_SHORT = 16 << 10,
    /* Packing costs a process as much as making its file did, so a few megabytes are let be. */
    FEWEST_BYTES = 6 << 20,
    FEWEST_FILES = 4, /* when room is short, or the sweep is under way */
    MOST_FILES = 256, /* in a pack */
    /* A folder that has once been large is swept seldom, so a sweep must be able to catch up. */
    MOST_PACKS = 16,
    BASES = 8,
    MOST_MISFITS = 3,
    OPEN_FLAGS = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
};

/* Processes of one program leave much the same bytes, so one serves as the others' base. */
struct base {
    uint64_t kind;
    uint32_t offset;
    unsigned misfits; /* in a row, with another number of contexts */
    struct pack_words words;
};

/* Only the pages that are used take memory. */
struct sweep {
    int folder, pack;
    uint32_t pack_bytes;
    size_t file_count, file_bytes, base_count;
    struct base bases[BASES];
    struct pack_words recording, sorted;
    struct sorting sorting;
    struct {
        char name[FILE_NAME_BYTES];
        uint32_t entry; /* its offset in the pack; 0 if the file was not packed */
    } files[MOST_FILES];
    _Alignas(uint64_t) char listing[4096];
    struct {
        struct pack_entry entry;
        uint8_t code[PACK_MAX_CODE_BYTES];
    } packed;
    uint64_t buffers[BASES + 2][PACK_MAX_WORDS];
};

static void consider(struct sweep *sweep, const char *name, uint32_t user)
{
    struct file_status status;
    size_t length = text_length(name);

    if (*name >= '0' && *name <= '9' && length < FILE_NAME_BYTES &&
        !system_status_at(sweep->folder, name, AT_SYMLINK_NOFOLLOW, &status) &&
        S_ISREG(status.mode) && status.owner == user && status.bytes <= sizeof *sweep->buffers) {
        memcpy(sweep->files[sweep->file_count++].name, name, length);
        sweep->file_bytes += status.bytes;
    }
}

static void list_small_files(struct sweep *sweep)
{
    const struct {
        uint64_t inode, position;
        uint16_t bytes;
        uint8_t type;
        char name[];
    } * item;
    uint32_t user = system_user();

    for (long bytes; (bytes = SYSTEM_CALL(SYS_getdents64, sweep->folder, sweep->listing,
                                          sizeof sweep->listing)) > 0;) {
        for (long done = 0; done < bytes; done += item->bytes) {
            if (sweep->file_count == MOST_FILES)
                return;
            item = (const void *)(sweep->listing + done);
            consider(sweep, item->name, user);
        }
    }
}

/* A file that its user has renamed stays where it is. */
static bool is_packable(const struct rec_header *header, long file_bytes, const char *name)
{
    char given_name[FILE_NAME_BYTES];

    if (file_bytes < (long)sizeof *header)
        return false;
    file_name(given_name, "", header->process.pid, header->start_unix_ns);
    return !memcmp(header->magic, RECORDING_MAGIC, sizeof header->magic) &&
           header->version == RECORDING_VERSION && header->is_locked &&
           header->used_bytes <= (unsigned long)file_bytes &&
           header->program < header->used_bytes && text_equals(name, given_name);
}

static bool load_if_ended(struct sweep *sweep, const char *name)
{
    const struct rec_header *header = (const void *)sweep->recording.items;
    long fd = SYSTEM_CALL(SYS_openat, sweep->folder, name, O_RDONLY | OPEN_FLAGS), bytes = 0;
    uint64_t magic = 0;

    if (fd < 0)
        return false;
    /* A new file is not locked at once, but it is before it gets its magic. */
    if (SYSTEM_CALL(SYS_read, fd, &magic, sizeof magic) > 0 && magic && !file_is_in_use((int)fd) &&
        !SYSTEM_CALL(SYS_lseek, fd, 0, SEEK_SET))
        bytes = SYSTEM_CALL(SYS_read, fd, header, sizeof *sweep->buffers);
    SYSTEM_CALL(SYS_close, fd);
    if (!is_packable(header, bytes, name))
        return false;
    sweep->recording.count = align_up(header->used_bytes, sizeof(uint64_t)) / sizeof(uint64_t);
    return sorting_run(&sweep->sorting, &sweep->recording, &sweep->sorted);
}

/* The base for the loaded recording's program, or else a slot to make one in. */
static struct base *find_base(struct sweep *sweep)
{
    const struct rec_header *header = (const void *)sweep->recording.items;
    const char *program = (const char *)header + header->program;
    size_t length = 0;

    while (header->program + length < header->used_bytes && program[length])
        length++;
    uint64_t kind = text_hash(program, length) + (header->flags & REC_FORKED);
    for (size_t i = 0; i < BASES; i++)
        if (sweep->bases[i].kind == kind)
            return &sweep->bases[i];
    struct base *base = &sweep->bases[sweep->base_count++ % BASES];
    base->kind = kind;
    base->offset = 0;
    return base;
}

static bool write_all(int fd, const void *bytes, size_t count)
{
    return SYSTEM_CALL(SYS_write, fd, bytes, count) == (long)count;
}

static bool write_at(int fd, uint32_t offset, const void *bytes, size_t count)
{
    return SYSTEM_CALL(SYS_lseek, fd, offset, SEEK_SET) >= 0 && write_all(fd, bytes, count);
}

/* The recording becomes the base if there is none, or if that has proved to be an odd one. */
static bool make_entry(struct sweep *sweep)
{
    struct pack_words words = sweep->sorted, none = { 0 };
    struct pack_entry *entry = &sweep->packed.entry;
    struct base *base = find_base(sweep);
    bool fits = words.records[PACK_CONTEXT] == base->words.records[PACK_CONTEXT];

    base->misfits = fits ? 0 : base->misfits + 1;
    *entry = (struct pack_entry){ .words = words.count,
                                  .base = base->misfits > MOST_MISFITS ? 0 : base->offset };
    entry->code_bytes = pack_encode(&words, entry->base ? &base->words : &none, sweep->packed.code);
    if (entry->code_bytes && !entry->base) {
        sweep->sorted = base->words;
        *base = (struct base){ base->kind, sweep->pack_bytes, 0, words };
    }
    return entry->code_bytes;
}

static bool fill_pack(struct sweep *sweep)
{
    struct pack_header header = { 0 };

    sweep->recording.items = sweep->buffers[BASES];
    sweep->sorted.items = sweep->buffers[BASES + 1];
    for (size_t i = 0; i < BASES; i++)
        sweep->bases[i].words.items = sweep->buffers[i];
    sweep->pack_bytes = sizeof header;
    if (!write_all(sweep->pack, &header, sizeof header))
        return false;
    for (size_t i = 0; i < sweep->file_count; i++) {
        if (!load_if_ended(sweep, sweep->files[i].name) || !make_entry(sweep))
            continue;
        size_t bytes = sizeof sweep->packed.entry + sweep->packed.entry.code_bytes;
        if (!write_all(sweep->pack, &sweep->packed, bytes))
            return false;
        sweep->files[i].entry = sweep->pack_bytes;
        sweep->pack_bytes += bytes;
    }
    header = (struct pack_header){ .version = RECORDING_VERSION, .bytes = sweep->pack_bytes };
    return sweep->pack_bytes > sizeof header && write_at(sweep->pack, 0, &header, sizeof header) &&
           write_at(sweep->pack, 0, PACK_MAGIC, sizeof header.magic);
}

/* A file that has gone meanwhile was removed by its user, and must not come back. */
static void remove_packed_files(const struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->file_count; i++) {
        uint32_t entry = sweep->files[i].entry;
        if (entry && SYSTEM_CALL(SYS_unlinkat, sweep->folder, sweep->files[i].name, 0) == -ENOENT)
            write_at(sweep->pack, entry + offsetof(struct pack_entry, is_removed), "\1", 1);
    }
}

static void make_pack(struct sweep *sweep, const char *name)
{
    sweep->pack = (int)SYSTEM_CALL(SYS_openat, sweep->folder, name,
                                   O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, 0600);
    if (sweep->pack < 0)
        return;
    SYSTEM_CALL(SYS_fchmod, sweep->pack, 0600);
    if (fill_pack(sweep))
        remove_packed_files(sweep);
    else
        SYSTEM_CALL(SYS_unlinkat, sweep->folder, name, 0);
    SYSTEM_CALL(SYS_close, sweep->pack);
}

/* Goes on from where the last listing stopped. Returns whether there may be more to pack. */
static bool sweep_folder(int folder, const char *pack_name, size_t fewest_files)
{
    struct sweep *sweep = system_map_zeros(sizeof *sweep);

    if (!sweep)
        return false;
    sweep->folder = folder;
    list_small_files(sweep);
    if (sweep->file_count >= fewest_files || sweep->file_bytes >= FEWEST_BYTES)
        make_pack(sweep, pack_name);
    bool is_full = sweep->file_count == MOST_FILES;
    SYSTEM_CALL(SYS_munmap, sweep, sizeof *sweep);
    return is_full;
}

void sweep_sometimes(uint32_t pid, uint64_t unix_ns, bool is_short_of_room)
{
    uint32_t lot = text_hash(&unix_ns, sizeof unix_ns) >> 32;
    uint32_t period = is_short_of_room ? 1 : STARTS_PER_SWEEP;
    uint32_t share = is_short_of_room ? FOLDER_BYTES_PER_START_WHEN_SHORT : FOLDER_BYTES_PER_START;
    struct file_status status;
    char name[FILE_NAME_BYTES];

    /* Writing past a limit on file sizes would raise SIGXFSZ. */
    if (lot % period || system_status(folder_path(), 0, &status) ||
        lot / period % (1 + (uint32_t)status.bytes / share / period) ||
        system_limit(RLIMIT_FSIZE) < MOST_FILES * sizeof((struct sweep *)0)->packed)
        return;
    long folder =
        SYSTEM_CALL(SYS_openat, AT_FDCWD, folder_path(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    /* Two sweeps at once would do no harm, but the same work twice. */
    bool goes_on = SYSTEM_CALL(SYS_flock, folder, LOCK_EX | LOCK_NB) != -EWOULDBLOCK;
    for (unsigned i = 0; goes_on && i < MOST_PACKS; i++) {
        file_name(name, PACK_PREFIX, pid, unix_ns + i);
        goes_on =
            sweep_folder((int)folder, name, is_short_of_room || i ? FEWEST_FILES : MOST_FILES);
    }
    SYSTEM_CALL(SYS_close, folder);
}
