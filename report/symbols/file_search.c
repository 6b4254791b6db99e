#include "symbols/file_search.h"

#include "base/clock.h"
#include "base/text.h"
#include "symbols/debuginfod.h"
#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

enum { MAX_INDEXED_ENTRIES = 200000 };

enum proof { PROOF_NONE, PROOF_BUILD_ID, PROOF_CRC, PROOF_AGE };

/* Once a file is found, further tries do nothing, so a search is a plain list of places. */
struct search {
    struct finder *finder;
    struct store *store;
    bool (*is_useful)(Elf *elf);
    enum proof proof;
    struct build_id id;
    uint32_t crc;
    uint64_t not_after_unix_ns;

    Elf *found;
    const char *found_path;
    const char *mismatch; /* the first file that was there but was another build */
};

static struct search search_for(struct binary *binary, struct build_id id, bool (*is_useful)(Elf *))
{
    return (struct search){ .finder = binary->finder,
                            .store = binary->store,
                            .is_useful = is_useful,
                            .proof = PROOF_BUILD_ID,
                            .id = id };
}

static bool matches(const struct search *search, Elf *elf, const struct stat *status)
{
    switch (search->proof) {
    case PROOF_NONE:
        return true;
    case PROOF_BUILD_ID:
        return build_ids_match(elf_file_build_id(elf), search->id);
    case PROOF_CRC: {
        size_t size = 0;
        const unsigned char *bytes = (const unsigned char *)elf_rawfile(elf, &size);
        return crc32_z(0, bytes, size) == search->crc;
    }
    case PROOF_AGE:
        return build_ids_match(elf_file_build_id(elf), search->id) &&
               (uint64_t)status->st_mtim.tv_sec * NS_PER_SECOND + status->st_mtim.tv_nsec <=
                   search->not_after_unix_ns;
    }
    return false;
}

static void try_file(struct search *search, const char *root, const char *path)
{
    if (search->found || !path)
        return;
    struct stat status = { 0 };
    Elf *elf = elf_file_open(open_regular_file(root, path, &status));
    if (!elf)
        return;
    const char *whole_path = store_format(search->store, "%s%s%s", root ? root : "",
                                          root && *path != '/' ? "/" : "", path);
    if (!matches(search, elf, &status)) {
        if (!search->mismatch)
            search->mismatch = whole_path;
    } else if (search->is_useful(elf)) {
        search->found = elf;
        search->found_path = whole_path;
        elf_file_keep(search->store, elf);
        return;
    }
    elf_end(elf);
}

/* A path as the target sees it. The host's file is tried too if it can be told from another. */
static void try_target_path(struct search *search, const char *path)
{
    const char *sysroot = search->finder->paths.sysroot;
    try_file(search, sysroot, path);
    if (sysroot && (search->proof == PROOF_BUILD_ID || search->proof == PROOF_CRC)) {
        const char *mismatch = search->mismatch;
        try_file(search, NULL, path);
        search->mismatch = mismatch;
    }
}

static void try_user_dirs(struct search *search, const char *path)
{
    const struct search_paths *paths = &search->finder->paths;
    for (size_t i = 0; i < paths->debug_dir_count; i++)
        try_file(search, NULL, store_format(search->store, "%s/%s", paths->debug_dirs[i], path));
}

static void try_debug_dirs(struct search *search, const char *path)
{
    try_user_dirs(search, path);
    try_target_path(search, store_format(search->store, SYSTEM_DEBUG_DIR "/%s", path));
}

static void try_build_id_link(struct search *search, const char *suffix)
{
    if (search->id.length < 2)
        return;
    const char *id = build_id_text(search->store, search->id);
    try_debug_dirs(search, store_format(search->store, ".build-id/%.2s/%s%s", id, id + 2, suffix));
}

struct indexed_file {
    struct indexed_file *next;
    const char *path;
};

static struct indexed_file **files_with_build_id(struct store *store, struct build_id id)
{
    const char *text = build_id_text(store, build_id_as_recorded(id));
    return (struct indexed_file **)store_answer(store, QUESTION_FILES_WITH_BUILD_ID, text, 0);
}

static void index_file(struct store *store, const char *path)
{
    struct stat status;
    Elf *elf = elf_file_open(open_regular_file(NULL, path, &status));
    if (!elf)
        return;
    struct build_id id = elf_file_build_id(elf);
    if (id.length) {
        struct indexed_file **list = files_with_build_id(store, id);
        struct indexed_file *file = store_alloc(store, sizeof *file);
        *file = (struct indexed_file){ *list, store_intern(store, path) };
        *list = file;
    }
    elf_end(elf);
}

static void index_folder(struct finder *finder, const char *folder)
{
    char *roots[] = { (char *)folder, NULL };
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    size_t seen = 0;
    for (FTSENT *entry; (entry = fts_read(walk)) && ++seen <= MAX_INDEXED_ENTRIES;)
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            index_file(finder->store, entry->fts_path);
    fts_close(walk);
    if (seen > MAX_INDEXED_ENTRIES)
        finder_add_notice(finder,
                          "Only the first %d files in %s were searched; name "
                          "a smaller folder with --debug-dir.",
                          MAX_INDEXED_ENTRIES, folder);
}

/* Lets the user name a build tree, or a folder of files under any names. */
static void try_anywhere_in_user_dirs(struct search *search)
{
    struct finder *finder = search->finder;
    if (search->found || search->proof != PROOF_BUILD_ID)
        return;
    for (size_t i = 0; !finder->debug_dirs_indexed && i < finder->paths.debug_dir_count; i++)
        index_folder(finder, finder->paths.debug_dirs[i]);
    finder->debug_dirs_indexed = true;
    for (struct indexed_file *file = *files_with_build_id(search->store, search->id); file;
         file = file->next)
        try_file(search, NULL, file->path);
}

static void try_server(struct search *search, enum debuginfod_file kind)
{
    if (search->found || search->proof != PROOF_BUILD_ID)
        return;
    const char *id = build_id_text(search->store, search->id);
    char *path = search->finder->paths.is_offline ? debuginfod_cached(kind, id)
                                                  : debuginfod_fetch(kind, id, NULL);
    try_file(search, NULL, path);
    free(path);
}

static void explain_missing_code(struct binary *binary, const struct search *search)
{
    if (!search->mismatch)
        binary->problem =
            finder_add_notice(binary->finder,
                              "%s was not found. Name a copy of the target's files with "
                              "--sysroot or --debug-dir.",
                              binary->path);
    else if (search->proof == PROOF_AGE)
        binary->problem =
            finder_add_notice(binary->finder,
                              "%s was not used: it has changed since the run, and the recorded "
                              "file had no build ID to match (link with -Wl,--build-id).",
                              search->mismatch);
    else
        binary->problem =
            finder_add_notice(binary->finder,
                              "%s was not used: it was rebuilt since the run, or is another "
                              "machine's (build ID mismatch). Record again, or name a folder "
                              "that holds build %s with --debug-dir or --sysroot.",
                              search->mismatch, build_id_text(binary->store, search->id));
}

Elf *search_code_file(struct binary *binary, const char **found_path)
{
    struct search search = search_for(binary, binary->build_id, elf_file_has_code);
    if (!search.id.length) {
        search.proof = binary->recorded ? PROOF_AGE : PROOF_NONE;
        search.not_after_unix_ns = binary->recorded_unix_ns ? binary->recorded_unix_ns : UINT64_MAX;
    }
    try_target_path(&search, binary->path);
    if (search.proof == PROOF_BUILD_ID) {
        if (binary->finder->paths.sysroot)
            try_file(&search, binary->finder->paths.sysroot, text_file_name(binary->path));
        try_user_dirs(&search, binary->path);
        try_user_dirs(&search, text_file_name(binary->path));
        try_build_id_link(&search, "");
        try_anywhere_in_user_dirs(&search);
        try_server(&search, DEBUGINFOD_EXECUTABLE);
    }
    if (!search.found && binary->recorded && *binary->path)
        explain_missing_code(binary, &search);
    *found_path = search.found_path;
    return search.found;
}

static void try_debug_link(struct search *search, struct binary *binary, const char *link)
{
    struct store *store = search->store;
    const char *folders[] = { folder_of(store, binary->path),
                              real_folder_of(store, binary->elf_path) };
    for (size_t i = 0; i < LENGTH_OF(folders); i++) {
        const char *beside = store_format(store, "%s/%s", folders[i], link);
        try_target_path(search, beside);
        try_target_path(search, store_format(store, "%s/.debug/%s", folders[i], link));
        try_debug_dirs(search, beside);
    }
    try_user_dirs(search, link);
}

static void search_debug_places(struct search *search, struct binary *binary, const char *link)
{
    try_build_id_link(search, ".debug");
    if (link)
        try_debug_link(search, binary, link);
    try_anywhere_in_user_dirs(search);
}

Elf *search_debug_file(struct binary *binary, const char **found_path)
{
    struct search search = search_for(binary, binary->build_id, elf_file_has_dwarf);
    const char *link = binary->elf ? dwelf_elf_gnu_debuglink(binary->elf, &search.crc) : NULL;
    if (!search.id.length && !link)
        return NULL;
    if (!search.id.length)
        search.proof = PROOF_CRC;
    search_debug_places(&search, binary, link);
    bool is_local = search.found;
    try_server(&search, DEBUGINFOD_DEBUG_FILE);
    binary->debug_elf_is_distributed = !is_local || strstr(search.found_path, SYSTEM_DEBUG_DIR "/");
    if (!search.found && !elf_file_has_symbol_table(binary->elf)) {
        search.is_useful = elf_file_has_symbol_table;
        search_debug_places(&search, binary, link);
    }
    if (!search.found && search.mismatch)
        binary->problem = finder_add_notice(binary->finder,
                                            "%s was not used: it does not match this build of %s.",
                                            search.mismatch, binary->path);
    *found_path = search.found_path;
    return search.found;
}

static bool any_file(Elf *elf)
{
    return elf != NULL;
}

Elf *search_shared_debug_file(struct binary *binary, const char *debug_path,
                              struct shared_file wanted, const char **found_path)
{
    const char *name = wanted.name;
    struct store *store = binary->store;
    struct search search = search_for(binary, wanted.id, any_file);
    if (*name == '/')
        try_target_path(&search, name);
    else
        try_file(&search, NULL,
                 store_format(store, "%s/%s", real_folder_of(store, debug_path), name));
    try_build_id_link(&search, ".debug");
    try_anywhere_in_user_dirs(&search);
    try_server(&search, DEBUGINFOD_DEBUG_FILE);
    *found_path = search.found_path;
    return search.found;
}
