#include "symbols/split_dwarf.h"

#include "symbols/die.h"
#include "symbols/elf_file.h"

#include <dirent.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define FIRST_ELFUTILS_WITH_PACKAGES "0.191"

enum { MAX_SKELETONS_TRIED = 8 };

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool reads_packages(void)
{
    return strverscmp(dwfl_version(NULL), FIRST_ELFUTILS_WITH_PACKAGES) >= 0;
}

/* The binary's file or its debug file, whichever has a package named after it; or NULL. */
static const char *owner_of_package(struct binary *binary)
{
    const char *paths[] = { binary->elf_path, binary->debug_path };
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        const char *real = paths[i] ? store_take(binary->store, realpath(paths[i], NULL)) : NULL;
        if (real && is_file(store_format(binary->store, "%s.dwp", real)))
            return real;
    }
    return NULL;
}

static const char *split_file_name(const Dwarf_Die *skeleton)
{
    const char *name = die_text(skeleton, DW_AT_dwo_name);
    name = name ? name : die_text(skeleton, DW_AT_GNU_dwo_name);
    return name ? name : "";
}

static const char *joined(struct store *store, const char *folder, const char *path)
{
    return *path == '/' || !folder ? path : store_format(store, "%s/%s", folder, path);
}

/* The skeleton's .dwo file, where libdw would look for it from `folder`; or NULL. */
static const char *split_file_from(struct store *store, const char *folder,
                                   const Dwarf_Die *skeleton)
{
    const char *name = split_file_name(skeleton);
    const char *path = joined(store, folder, name);
    if (!is_file(path))
        path = joined(store, folder, joined(store, die_text(skeleton, DW_AT_comp_dir), name));
    return is_file(path) ? path : NULL;
}

/* -ffile-prefix-map hides where the build ran. It was often at or above the binary. */
static const char *find_build_folder(struct binary *binary, const Dwarf_Die *skeleton)
{
    struct store *store = binary->store;
    const struct search_paths *paths = &binary->finder->paths;
    ARRAY(const char *) folders = { 0 };
    for (size_t i = 0; i < paths->debug_dir_count; i++)
        ARRAY_PUSH(folders, paths->debug_dirs[i]);
    if (binary->debug_path)
        ARRAY_PUSH(folders, real_folder_of(store, binary->debug_path));
    for (const char *above = binary->elf_path ? real_folder_of(store, binary->elf_path) : "";
         *above == '/'; above = folder_of(store, above))
        ARRAY_PUSH(folders, above);
    ARRAY_PUSH(folders, ".");
    const char *found = NULL;
    for (size_t i = 0; i < folders.count && !found; i++)
        if (split_file_from(store, folders.items[i], skeleton))
            found = folders.items[i];
    ARRAY_FREE(folders);
    return found;
}

static const char *any_entry_of(struct store *store, const char *folder)
{
    DIR *entries = opendir(folder);
    const char *found = NULL;
    for (struct dirent *entry; entries && !found && (entry = readdir(entries));) {
        const char *path = joined(store, folder, entry->d_name);
        struct stat status;
        if (*entry->d_name != '.' && lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
            found = path;
    }
    if (entries)
        closedir(entries);
    return found;
}

/* A file beside which the split files are, or NULL. */
static const char *find_neighbour(struct binary *binary, Dwarf *dwarf)
{
    const char *folder = NULL;
    Dwarf_Die die;
    uint8_t type;
    Dwarf_CU *unit = NULL;
    for (int tried = 0; tried < MAX_SKELETONS_TRIED && !folder &&
                        dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;) {
        if (type != DW_UT_skeleton)
            continue;
        const char *owner = !tried++ && reads_packages() ? owner_of_package(binary) : NULL;
        if (owner)
            return owner;
        /* A file that was found by its absolute path says nothing of the others. */
        const char *absolute = split_file_from(binary->store, "/dev/null", &die);
        folder = absolute ? NULL : find_build_folder(binary, &die);
    }
    return folder ? any_entry_of(binary->store, folder) : NULL;
}

static bool is_same_file(Elf *a, Elf *b)
{
    size_t a_bytes = 0, b_bytes = 0;
    elf_rawfile(a, &a_bytes);
    elf_rawfile(b, &b_bytes);
    return a_bytes == b_bytes && build_ids_match(elf_file_build_id(a), elf_file_build_id(b));
}

/* libdw has no setting for this. It looks beside whatever file the ELF's descriptor names when the
   DWARF is opened, and by then the ELF is mapped and needs the descriptor no more. */
Dwarf *split_dwarf_reopen(struct binary *binary, Dwarf *dwarf, const char *path)
{
    const char *neighbour = find_neighbour(binary, dwarf);
    if (!neighbour)
        return NULL;
    struct stat status;
    int fd = open_regular_file(NULL, path, &status), other = open(neighbour, O_PATH | O_CLOEXEC);
    Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    Dwarf *reopened = NULL;
    if (elf) {
        elf_file_keep(binary->store, elf);
        if (is_same_file(elf, dwarf_getelf(dwarf)) && dup3(other, fd, O_CLOEXEC) >= 0 &&
            !elf_file_inflate_dwarf(binary->store, elf))
            reopened = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        elf_cntl(elf, ELF_C_FDDONE);
    }
    if (fd >= 0)
        close(fd);
    if (other >= 0)
        close(other);
    return reopened;
}

static const char *explain_missing_unit(struct binary *binary, const Dwarf_Die *skeleton)
{
    struct store *store = binary->store;
    const char *owner = owner_of_package(binary);
    if (owner && !reads_packages())
        return store_format(store,
                            "%s.dwp is a DWARF package, which this elfutils (%s) cannot read. Use "
                            "elfutils " FIRST_ELFUTILS_WITH_PACKAGES
                            " or later, or keep the .dwo files",
                            owner, dwfl_version(NULL));
    if (owner)
        return store_format(store, "%s.dwp lacks %s, is from another build or cannot be read",
                            owner, split_file_name(skeleton));
    const char *folder = find_build_folder(binary, skeleton);
    if (!folder)
        return store_format(store,
                            "%s was not found. Name the folder where the compiler ran with "
                            "--debug-dir",
                            split_file_name(skeleton));
    const char *path = split_file_from(store, folder, skeleton);
    struct stat status;
    Elf *elf = elf_file_open(open_regular_file(NULL, path, &status));
    const char *problem = elf_file_inflate_dwarf(store, elf);
    elf_end(elf);
    if (problem)
        return store_format(store, "%s cannot be read: %s", path, problem);
    return store_format(store, "%s is from another build, or was not beside the other .dwo files",
                        path);
}

Dwarf_Die split_dwarf_unit(struct binary *binary, Dwarf_Die *unit)
{
    uint8_t type;
    Dwarf_Die split;
    if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
        type != DW_UT_skeleton)
        return *unit;
    if (split.addr)
        return split;
    /* One notice will do for a thousand files. */
    if (!binary->lacks_split_unit)
        binary->problem = finder_add_notice(
            binary->finder,
            "In %s, calls from inlined functions are put down to the functions around "
            "them: %s.",
            binary_file_name(binary), explain_missing_unit(binary, unit));
    binary->lacks_split_unit = true;
    return *unit;
}
