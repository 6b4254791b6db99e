#include "symbols/location.h"

#include "base/text.h"
#include "symbols/binary_private.h"
#include "symbols/die.h"
#include "symbols/function_table.h"
#include "symbols/scope.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Removes "./" and doubled slashes. ".." stays, since what precedes it may be a link. */
static void tidy_path(char *path)
{
    char *out = path;
    for (const char *in = path; *in;) {
        bool starts_name = out == path || out[-1] == '/';
        if (starts_name && in[0] == '.' && in[1] == '/')
            in += 1 + strspn(in + 1, "/");
        else if (starts_name && out != path && *in == '/')
            in++;
        else
            *out++ = *in++;
    }
    *out = '\0';
}

static bool is_inside(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

/* `file` is libdw's, and has one address for each file of a unit. */
static const char *source_path(struct store *store, struct scope *unit, const char *file)
{
    if (!file)
        return NULL;
    void **answer = store_answer(store, QUESTION_SOURCE_PATH, file, (uintptr_t)unit);
    if (!*answer) {
        const char *folder = die_text(&unit->skeleton, DW_AT_comp_dir);
        /* libdw has already joined some files to the folder, which may itself be relative. */
        bool relative = *file != '/' && folder && *folder && !is_inside(file, folder);
        char *path = format_text("%s%s%s", relative ? folder : "", relative ? "/" : "", file);
        tidy_path(path);
        *answer = (void *)store_take(store, path);
    }
    return *answer;
}

static void read_line_table(struct store *store, struct scope *unit, uint64_t address,
                            struct location *location)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->skeleton, address);
    int line;
    if (row && dwarf_lineno(row, &line) == 0) {
        location->file = source_path(store, unit, dwarf_linesrc(row, NULL, NULL));
        location->line = line;
    }
}

static void read_inlining_place(struct store *store, struct scope *inlined,
                                struct location *location)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(&inlined->die, DW_AT_call_file, &attribute), &number) != 0 ||
        dwarf_getsrcfiles(&inlined->unit->die, &files, NULL) != 0)
        return;
    location->file = source_path(store, inlined->unit, dwarf_filesrc(files, number, NULL, NULL));
    if (dwarf_formudata(dwarf_attr(&inlined->die, DW_AT_call_line, &attribute), &number) == 0)
        location->line = (unsigned)number;
}

const char *location_source_name(struct binary *binary, const char *name)
{
    static const char *const suffixes[] = { ".cold",       ".part.",        ".__part.",  ".isra.",
                                            ".constprop.", ".specialized.", ".lto_priv", ".llvm.",
                                            ".__uniq.",    ".localalias" };
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < LENGTH_OF(suffixes); i++)
            if (text_starts_with(dot, suffixes[i]))
                return store_format(binary->store, "%.*s", (int)(dot - name), name);
    return name;
}

/* The symbol's name is the one that recordings have; DWARF may know an internal alias. */
static const char *outer_function_name(struct binary *binary, uint64_t address, struct scope *scope)
{
    struct function_symbol symbol;
    if (function_at(binary, address, &symbol) && symbol.name)
        return location_source_name(binary, symbol.name);
    return scope && scope != scope->unit ? scope_name(binary->store, scope) : NULL;
}

const struct location *location_at(struct binary *binary, uint64_t address)
{
    struct store *store = binary->store;
    struct location *innermost = store_alloc(store, sizeof *innermost), *location = innermost;
    struct scope *scope = scope_at(binary, address);
    if (scope)
        read_line_table(store, scope->unit, address, location);
    for (; scope && dwarf_tag(&scope->die) == DW_TAG_inlined_subroutine; scope = scope->parent) {
        if (scope_is_wrapper(scope)) {
            *location = (struct location){ 0 };
        } else {
            struct location *outer = store_alloc(store, sizeof *outer);
            location->function = scope_name(store, scope);
            location->inlined_at = outer;
            location = outer;
        }
        read_inlining_place(store, scope, location);
    }
    location->function = outer_function_name(binary, address, scope);
    return innermost;
}

bool location_is_system_header(const char *file)
{
    static const char *const folders[] = { "*/usr/include/*", "*/include/c++/*",
                                           "/usr/*-linux-*/include/*", "/rustc/*", "/rust/deps/*" };
    for (size_t i = 0; file && i < LENGTH_OF(folders); i++)
        if (fnmatch(folders[i], file, 0) == 0)
            return true;
    return false;
}

const struct location *location_outside_system_headers(const struct location *location)
{
    while (location->inlined_at && location_is_system_header(location->file))
        location = location->inlined_at;
    return location;
}
