#include "files/listing.h"

#include "base/clock.h"
#include "base/text.h"
#include "files/liveness.h"
#include "files/packed.h"
#include "files/recording.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct packed_index {
    ARRAY(struct packed_place) places;
    struct index_map by_recording;
    struct string_pool names;
    struct index_map packs; /* those that have been listed whole */
    struct packed_bases bases;
};

/* A recording in an open file, or in memory. */
struct source {
    int descriptor;
    struct pack_words words;
};

/* What lies past the end reads as zeros. */
static void read_part(const struct source *source, uint32_t offset, void *part, size_t bytes)
{
    size_t size = source->words.count * sizeof *source->words.items;
    ssize_t got = offset < size ? (ssize_t)(size - offset < bytes ? size - offset : bytes) : 0;
    if (!source->words.items)
        got = pread(source->descriptor, part, bytes, offset);
    else if (got)
        memcpy(part, (const char *)source->words.items + offset, got);
    got = got < 0 ? 0 : got;
    memset((char *)part + got, 0, bytes - got);
}

static const char *read_path(struct folder *folder, const struct source *source, rec_offset offset)
{
    char path[PATH_MAX + 1] = "";
    if (offset)
        read_part(source, offset, path, PATH_MAX);
    return string_pool_intern(&folder->strings, path);
}

/* A damaged list may run in a cycle, which reading the recording will report. */
static void list_launches(struct folder *folder, const struct source *source,
                          struct folder_file *file)
{
    struct rec_launch launch = { .next = file->header.launches };
    file->first_launch = folder->launches.count;
    for (; launch.next && file->launch_count < file->header.used_bytes / sizeof launch;
         file->launch_count++) {
        read_part(source, launch.next, &launch, sizeof launch);
        /* An image that reached its exit was not replaced, so its last exec failed. */
        if (launch.count && launch.pid == file->header.process.pid &&
            file->header.flags & REC_EXITED)
            launch.count--;
        ARRAY_PUSH(folder->launches,
                   (struct folder_launch){ read_path(folder, source, launch.path), launch.count,
                                           launch.pid, launch.unix_ns });
    }
}

/* A file that cannot be read is listed all the same, so that reading its run says why. */
static void add_recording(struct folder *folder, const struct source *source,
                          struct folder_file *file, const struct stat *status)
{
    struct error *error = recording_check(&file->header, status->st_size);
    if (error)
        file->header = (struct rec_header){ 0 };
    file->start_unix_ns = error ? clock_ns_of(status->st_mtim) : file->header.start_unix_ns;
    file->name = string_pool_intern(&folder->strings, file->name);
    file->program = read_path(folder, source, file->header.program);
    file->is_live =
        !error && !file->pack_offset && liveness_of_file(&file->header, source->descriptor);
    list_launches(folder, source, file);
    ARRAY_PUSH(folder->files, *file);
    error_free(error);
}

static struct index_key recording_key(const struct rec_header *header, uint32_t copy)
{
    return (struct index_key){ header->start_unix_ns, header->process.pid, copy };
}

/* Returns whether this is the recording's first copy. */
static bool add_place(struct packed_index *index, const struct folder_file *file)
{
    uint32_t place = index->places.count, copy = 0;
    ARRAY_PUSH(index->places, (struct packed_place){ file->name, file->pack_offset });
    while (index_map_intern(&index->by_recording, recording_key(&file->header, copy), place) !=
           place)
        copy++;
    return !copy;
}

/* Gets the header, and as much else as a listing needs. */
static struct error *unpack(struct folder *folder, int descriptor, struct folder_file *file,
                            struct source *source)
{
    struct packed_bases *bases = &folder->packed->bases;
    TRY(packed_read(descriptor, file->pack_offset, PACKED_HEAD, bases, &source->words));
    read_part(source, 0, &file->header, sizeof file->header);
    if (!file->header.launches)
        return NULL;
    free(source->words.items);
    return packed_read(descriptor, file->pack_offset, PACKED_WHOLE, bases, &source->words);
}

/* Returns false if the pack is damaged. */
static bool add_pack(struct folder *folder, int descriptor, const char *name, struct stat status)
{
    packed_recordings recordings = { 0 };
    struct error *error = packed_list(descriptor, &recordings);
    name = string_pool_intern(&folder->packed->names, name);
    index_map_intern(&folder->packed->packs, index_key_of(name), 0);
    for (size_t i = 0; !error && i < recordings.count; i++) {
        struct folder_file file = { .name = name,
                                    .pack_offset = recordings.items[i].offset,
                                    .stored_bytes = recordings.items[i].stored_bytes };
        struct source source = { 0 };
        if (!(error = unpack(folder, descriptor, &file, &source))) {
            status.st_size = (off_t)(source.words.count * sizeof *source.words.items);
            if (add_place(folder->packed, &file))
                add_recording(folder, &source, &file, &status);
        }
        free(source.words.items);
    }
    ARRAY_FREE(recordings);
    error_free(error);
    return !error;
}

static int open_file(const struct folder *folder, const char *name)
{
    char *path = folder_path_of(folder, name);
    int descriptor = open(path, FOLDER_OPEN_FLAGS), reason = errno;
    free(path);
    errno = reason;
    return descriptor;
}

void listing_add_file(struct folder *folder, const char *name)
{
    struct folder_file file = { .name = name };
    struct stat status = { 0 };
    struct source source = { .descriptor = open_file(folder, name) };
    if (source.descriptor < 0 && errno == ENOENT)
        return;
    /* In this order, since a file grows before its used_bytes does. */
    ssize_t bytes = pread(source.descriptor, &file.header, sizeof file.header, 0);
    fstat(source.descriptor, &status);
    file.stored_bytes = (uint64_t)status.st_blocks * 512;
    if (strcmp(text_file_name(name), RECORDING_NO_ROOM_NAME) == 0)
        ARRAY_PUSH(folder->shortages,
                   (struct folder_shortage){ string_pool_intern(&folder->strings, name),
                                             clock_ns_of(status.st_mtim), NO_INDEX });
    else if (bytes >= 0 && recording_is_unready(&file.header, bytes))
        folder->unready_count++;
    else if (!packed_has_magic(&file.header) || !add_pack(folder, source.descriptor, name, status))
        add_recording(folder, &source, &file, &status);
    if (source.descriptor >= 0)
        close(source.descriptor);
}

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool is_recording_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return name[0] != '.' && suffix && strcmp(suffix, RECORDING_SUFFIX) == 0;
}

typedef ARRAY(char *) names;

/* `prefix` is "" or a subfolder with its slash. */
static struct error *find_names(const char *folder_path, const char *prefix, bool of_packs,
                                names *found)
{
    char *path = format_text("%s/%s", folder_path, prefix);
    DIR *directory = opendir(path);
    struct error *error = NULL;
    if (!directory && errno != ENOENT && !(*prefix && errno == ENOTDIR))
        error = error_from_errno("cannot read %s", path);
    free(path);
    for (struct dirent *entry; directory && !error && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        if (is_recording_name(name)) {
            if (has_prefix(name, PACK_PREFIX) == of_packs)
                ARRAY_PUSH(*found, format_text("%s%s", prefix, name));
        } else if (!*prefix && has_prefix(name, FOLDER_LAUNCH_PREFIX)) {
            char *subfolder = format_text("%s/", name);
            error = find_names(folder_path, subfolder, of_packs, found);
            free(subfolder);
        }
    }
    if (directory)
        closedir(directory);
    return error;
}

static struct error *add_files(struct folder *folder, bool packs)
{
    names found = { 0 };
    struct error *error = find_names(folder->path, "", packs, &found);
    ARRAY_EACH (name, found) {
        const char *known = string_pool_intern(&folder->packed->names, *name);
        if (index_map_find(&folder->packed->packs, index_key_of(known)) == NO_INDEX)
            listing_add_file(folder, *name);
        free(*name);
    }
    ARRAY_FREE(found);
    return error;
}

struct folder listing_new(const char *path)
{
    return (struct folder){ .path = format_text("%s", path),
                            .packed = allocate(1, sizeof(struct packed_index)) };
}

/* A file goes only once its pack is whole, so in this order a recording may be seen twice, but is
   never missed. */
struct error *listing_add_all(struct folder *folder)
{
    folder->is_whole = true;
    TRY(add_files(folder, false));
    TRY(add_files(folder, true));
    /* Then not even the mark of a shortage can be made. */
    struct statvfs system;
    if (statvfs(folder->path, &system) == 0 && system.f_files && !system.f_favail &&
        !(system.f_flag & ST_RDONLY))
        ARRAY_PUSH(folder->shortages,
                   (struct folder_shortage){ RECORDING_NO_ROOM_NAME, UINT64_MAX, NO_INDEX });
    struct index_map own_files = { 0 };
    size_t kept = 0;
    ARRAY_EACH (file, folder->files) {
        struct index_key key = recording_key(&file->header, 0);
        if (!file->pack_offset)
            index_map_intern(&own_files, key, 0);
        if (!file->pack_offset || !key.b || index_map_find(&own_files, key) == NO_INDEX)
            folder->files.items[kept++] = *file;
    }
    folder->files.count = kept;
    index_map_free(&own_files);
    return NULL;
}

static void free_lists(struct folder *folder)
{
    ARRAY_FREE(folder->files);
    ARRAY_FREE(folder->launches);
    ARRAY_FREE(folder->shortages);
    string_pool_free(&folder->strings);
}

const struct packed_place *listing_find_packed(const struct folder *folder,
                                               const struct folder_file *file, uint32_t n,
                                               bool look_again)
{
    struct packed_index *index = folder->packed;
    struct index_key key = recording_key(&file->header, n);
    if (look_again && index_map_find(&index->by_recording, key) == NO_INDEX) {
        struct folder later = { .path = folder->path, .packed = index };
        error_free(add_files(&later, true));
        free_lists(&later);
    }
    uint32_t place = file->header.version ? index_map_find(&index->by_recording, key) : NO_INDEX;
    return place == NO_INDEX ? NULL : &index->places.items[place];
}

struct packed_bases *listing_bases(const struct folder *folder)
{
    return &folder->packed->bases;
}

void listing_free(struct folder *folder)
{
    free_lists(folder);
    if (folder->packed) {
        ARRAY_FREE(folder->packed->places);
        index_map_free(&folder->packed->by_recording);
        index_map_free(&folder->packed->packs);
        string_pool_free(&folder->packed->names);
        packed_bases_free(&folder->packed->bases);
    }
    free(folder->packed);
    free(folder->path);
    *folder = (struct folder){ 0 };
}
