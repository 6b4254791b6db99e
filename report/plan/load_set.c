#include "plan/load_set.h"

#include "common/filter.h"
#include "plan/dynamic.h"
#include "symbols/elf_file.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

/* A library's name, and what looks for it. */
struct need {
    const char *name;
    struct binary *by;
    unsigned machine;
};

static void read_configuration(struct load_set *set, const char *pattern, unsigned nesting)
{
    enum { MAX_NESTING = 4 };
    char *whole = format_text("%s%s%s", set->sysroot ? set->sysroot : "",
                              *pattern == '/' ? "" : "/etc/", pattern);
    glob_t files = { 0 };
    if (nesting <= MAX_NESTING)
        glob(whole, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "re");
        for (char line[4096], word[sizeof line]; file && fgets(line, sizeof line, file);) {
            if (sscanf(line, " include %4095s", word) == 1)
                read_configuration(set, word, nesting + 1);
            else if (sscanf(line, " %4095[^# \t\n]", word) == 1 && *word == '/')
                ARRAY_PUSH(set->system_folders, format_text("%s", word));
        }
        if (file)
            fclose(file);
    }
    globfree(&files);
    free(whole);
}

void load_set_init(struct load_set *set, const struct search_paths *paths)
{
    static const char *const usual[] = { "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu",
                                         "lib/arm-linux-gnueabihf", "lib64", "lib" };
    struct search_paths host_paths = *paths;
    host_paths.sysroot = NULL;
    *set = (struct load_set){ .sysroot = paths->sysroot, .host = finder_new(&host_paths) };
    set->target = set->sysroot ? finder_new(paths) : set->host;
    read_configuration(set, "/etc/ld.so.conf", 0);
    for (size_t i = 0; i < LENGTH_OF(usual); i++) {
        ARRAY_PUSH(set->system_folders, format_text("/%s", usual[i]));
        ARRAY_PUSH(set->system_folders, format_text("/usr/%s", usual[i]));
    }
}

void load_set_free(struct load_set *set)
{
    if (set->target != set->host)
        finder_free(set->target);
    finder_free(set->host);
    ARRAY_EACH (folder, set->system_folders)
        free(*folder);
    ARRAY_FREE(set->system_folders);
    ARRAY_FREE(set->binaries);
    ARRAY_FREE(set->missing);
    ARRAY_FREE(set->sought);
}

/* NULL unless it can be loaded. EM_NONE stands for any machine. */
static struct binary *loadable(struct finder *finder, const char *path, unsigned machine)
{
    struct binary *binary = finder_current(finder, path);
    GElf_Ehdr header;
    bool fits = binary_elf(binary) && gelf_getehdr(binary_elf(binary), &header) &&
                (header.e_type == ET_EXEC || header.e_type == ET_DYN) &&
                (machine == EM_NONE || header.e_machine == machine);
    return fits ? binary : NULL;
}

/* Text to free. The loader follows the links to a program. */
static char *origin_of(const struct load_set *set, struct binary *binary)
{
    const char *path = binary_path(binary);
    bool is_host_program = binary == set->binaries.items[0] && binary->finder == set->host;
    char *real = is_host_program ? realpath(path, NULL) : NULL;
    char *copy = real ? real : format_text("%s", path);
    char *origin = format_text("%s", dirname(copy));
    free(copy);
    return origin;
}

static struct binary *find_in_folder(const struct load_set *set, const char *folder,
                                     struct binary *origin_owner, const struct need *need)
{
    const char *rest = NULL;
    if (strncmp(folder, "$ORIGIN", strlen("$ORIGIN")) == 0)
        rest = folder + strlen("$ORIGIN");
    else if (strncmp(folder, "${ORIGIN}", strlen("${ORIGIN}")) == 0)
        rest = folder + strlen("${ORIGIN}");
    char *origin = rest ? origin_of(set, origin_owner) : NULL;
    char *path = format_text("%s%s/%s", origin ? origin : folder, rest ? rest : "", need->name);
    struct binary *found = loadable(rest ? origin_owner->finder : set->target, path, need->machine);
    free(path);
    free(origin);
    return found;
}

/* `folders` may be NULL. */
static struct binary *find_in_list(const struct load_set *set, const char *folders,
                                   struct binary *origin_owner, const struct need *need)
{
    struct binary *found = NULL;
    char *copy = format_text("%s", folders ? folders : ""), *next;
    for (char *folder = strtok_r(copy, ":", &next); folder && !found;
         folder = strtok_r(NULL, ":", &next))
        found = find_in_folder(set, folder, origin_owner, need);
    free(copy);
    return found;
}

/* In ld.so(8)'s order. Of the objects that led to `need->by`, only the first lends its RPATH. */
static struct binary *find_library(const struct load_set *set, const struct need *need)
{
    if (strchr(need->name, '/'))
        return loadable(set->target, need->name, need->machine);
    struct binary *program = set->binaries.items[0], *found = NULL;
    struct dynamic own = dynamic_of(need->by), inherited = dynamic_of(program);
    if (!own.runpath)
        found = find_in_list(set, own.rpath, need->by, need);
    if (!found && !own.runpath && !inherited.runpath)
        found = find_in_list(set, inherited.rpath, program, need);
    if (!found && !set->sysroot)
        found = find_in_list(set, getenv("LD_LIBRARY_PATH"), program, need);
    if (!found)
        found = find_in_list(set, own.runpath, need->by, need);
    for (size_t i = 0; !found && i < set->system_folders.count; i++)
        found = find_in_folder(set, set->system_folders.items[i], program, need);
    dynamic_free(&own);
    dynamic_free(&inherited);
    return found;
}

/* Returns whether the name is new. */
static bool note_sought(struct load_set *set, const char *name)
{
    ARRAY_EACH (sought, set->sought)
        if (strcmp(*sought, name) == 0)
            return false;
    ARRAY_PUSH(set->sought, name);
    return true;
}

static void add_needs(struct load_set *set, struct binary *binary)
{
    struct dynamic dynamic = dynamic_of(binary);
    if (dynamic.soname)
        note_sought(set, dynamic.soname);
    ARRAY_EACH (name, dynamic.needed) {
        if (!note_sought(set, *name))
            continue;
        struct binary *library =
            find_library(set, &(struct need){ *name, binary, binary_machine(binary) });
        if (library)
            ARRAY_PUSH(set->binaries, library);
        else
            ARRAY_PUSH(set->missing, *name);
    }
    dynamic_free(&dynamic);
}

bool load_set_add(struct load_set *set, const char *path)
{
    struct binary *binary = *path == '/' ? loadable(set->target, path, EM_NONE) : NULL;
    binary = binary ? binary : loadable(set->host, path, EM_NONE);
    if (!binary)
        return false;
    ARRAY_PUSH(set->binaries, binary);
    for (size_t i = set->binaries.count - 1; i < set->binaries.count; i++)
        add_needs(set, set->binaries.items[i]);
    return true;
}

static void note_loading_import(void *may_grow, const struct elf_symbol *symbol)
{
    static const char loaders[] =
        "dlopen,dlmopen,dlsym,exec[lv]*,fexecve,posix_spawn*,system,popen";
    if (symbol->entry.st_shndx == SHN_UNDEF && filter_matches(loaders, symbol->name, NULL))
        *(bool *)may_grow = true;
}

bool load_set_may_grow(const struct load_set *set)
{
    bool may_grow = !set->binaries.count || set->missing.count || getenv("LD_PRELOAD");
    /* A program with no interpreter is the loader itself, or is static and so lists no imports. */
    GElf_Phdr interpreter;
    may_grow = may_grow || !binary_program_header(set->binaries.items[0], PT_INTERP, &interpreter);
    ARRAY_EACH (binary, set->binaries)
        elf_file_visit_symbols(binary_elf(*binary), SHT_DYNSYM, note_loading_import, &may_grow);
    return may_grow;
}
