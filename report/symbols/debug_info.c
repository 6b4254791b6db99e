#include "symbols/debug_info.h"

#include "symbols/elf_file.h"
#include "symbols/file_search.h"
#include "symbols/split_dwarf.h"

#include <elfutils/libdwelf.h>

#define NO_LINES "%s has no source lines, and its inlined functions are not named: "

static void close_dwarf(void *dwarf)
{
    dwarf_end(dwarf);
}

static Dwarf *open_dwarf(struct binary *binary, Elf *elf, const char *path)
{
    const char *problem = elf_file_inflate_dwarf(binary->store, elf);
    Dwarf *dwarf = problem ? NULL : dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (dwarf)
        store_defer(binary->store, close_dwarf, dwarf);
    else
        binary->problem = finder_add_notice(
            binary->finder, NO_LINES "the debug information in %s cannot be read: %s.",
            binary_file_name(binary), path, problem ? problem : dwarf_errmsg(-1));
    return dwarf;
}

/* dwz moves what several debug files share into another. Left to itself, libdw would take any file
   of the right name, and would not look for the one that `dwz -5` makes. */
static bool attach_shared_file(struct binary *binary, Dwarf *dwarf, const char *dwarf_path)
{
    struct shared_file wanted = elf_file_supplement(dwarf_getelf(dwarf));
    const void *id;
    ssize_t id_bytes = dwelf_dwarf_gnu_debugaltlink(dwarf, &wanted.name, &id);
    if (id_bytes > 0)
        wanted.id = (struct build_id){ id, id_bytes };
    if (!wanted.name)
        return true;
    const char *path;
    Elf *elf = search_shared_debug_file(binary, dwarf_path, wanted, &path);
    if (!elf)
        binary->problem = finder_add_notice(
            binary->finder,
            NO_LINES "part of its debug information is in %s, which is missing or "
                     "from another build. Name its folder with --debug-dir.",
            binary_file_name(binary), wanted.name);
    Dwarf *shared = elf ? open_dwarf(binary, elf, path) : NULL;
    if (shared)
        dwarf_setalt(dwarf, shared);
    return shared;
}

static Elf *dwarf_file(struct binary *binary, const char **path)
{
    Elf *separate = binary_debug_elf(binary);
    *path = separate ? binary->debug_path : binary->elf_path;
    return separate ? separate : binary->elf;
}

Dwarf *debug_info_of(struct binary *binary)
{
    if (binary->dwarf_sought)
        return binary->dwarf;
    binary->dwarf_sought = true;
    const char *path;
    Elf *elf = dwarf_file(binary, &path);
    Dwarf *dwarf = elf_file_has_dwarf(elf) ? open_dwarf(binary, elf, path) : NULL;
    Dwarf *linked = dwarf ? split_dwarf_reopen(binary, dwarf, path) : NULL;
    if (linked)
        store_defer(binary->store, close_dwarf, dwarf = linked);
    if (dwarf && attach_shared_file(binary, dwarf, path))
        binary->dwarf = dwarf;
    return binary->dwarf;
}

bool debug_info_is_unreadable(struct binary *binary)
{
    const char *path;
    return elf_file_has_dwarf(dwarf_file(binary, &path)) && !debug_info_of(binary);
}
