#include "base/startup.h"

#include "base/heap.h"
#include "base/system.h"
#include "base/text.h"

#include <linux/limits.h>

struct startup startup;

static const char *next_word(const char *word)
{
    return word + text_length(word) + 1;
}

/* In `ld.so [OPTION...] PROGRAM`, the loader drops its own words from the arguments, but their text
   stays in memory, in order. The first argument is then PROGRAM, or the value of --argv0.
   AT_EXECFN is of no help: before glibc 2.36 it names the loader. */
static const char *program_given_to_loader(const char *first_argument)
{
    if (!text_equals(first_argument - sizeof "--argv0", "--argv0"))
        return first_argument;
    const char *word = next_word(first_argument);
    for (; text_after(word, "--"); word = next_word(word))
        if (!text_is_among(word, "-- --inhibit-cache "))
            word = next_word(word); /* the option's value */
    return word;
}

/* glibc passes these to constructors. */
__attribute__((constructor)) static void read_startup(int count, char **arguments,
                                                      char **environment)
{
    (void)count;
    startup.arguments = arguments;
    startup.environment = environment;
    startup.auditors = (char *)startup_variable("LD_AUDIT");
    while (*environment)
        environment++;
    ElfW(auxv_t) *entry = (void *)(environment + 1);
    for (; entry->a_type; entry++) {
        uintptr_t value = entry->a_un.a_val;
        if (entry->a_type == AT_PAGESZ)
            startup.page_bytes = value;
        else if (entry->a_type == AT_EXECFN)
            startup.executed_path = (const char *)value;
        else if (entry->a_type == AT_SYSINFO_EHDR)
            startup.vdso = value;
        else if (entry->a_type == AT_BASE)
            startup.loader_base = value;
        else if (entry->a_type == AT_PHDR)
            startup.program_headers = (const ElfW(Phdr) *)value;
        else if (entry->a_type == AT_PHNUM)
            startup.program_header_count = value;
    }
    startup.unused_word = (uintptr_t *)&entry->a_un;
    if (!startup.loader_base)
        startup.executed_path = program_given_to_loader(arguments[0]);
}

char **startup_entry(const char *name)
{
    for (char **entry = startup.environment; *entry; entry++) {
        const char *rest = text_after(*entry, name);
        if (rest && *rest == '=')
            return entry;
    }
    return NULL;
}

const char *startup_variable(const char *name)
{
    char **entry = startup_entry(name);
    const char *value = entry ? *entry + text_length(name) + 1 : NULL;

    return value && *value ? value : NULL;
}

char *startup_absolute_path(const char *prefix, const char *path)
{
    static char folder[PATH_MAX];

    if (*path == '/' || SYSTEM_CALL(SYS_getcwd, folder, sizeof folder) < 0)
        return heap_join((const char *const[]){ prefix, path, NULL });
    const char *without_dot = text_after(path, "./");
    return heap_join(
        (const char *const[]){ prefix, folder, "/", without_dot ? without_dot : path, NULL });
}

const char *startup_path_variable(const char *name)
{
    const char *path = startup_variable(name);

    if (!path || *path == '/')
        return path;
    char *prefix = heap_join((const char *const[]){ name, "=", NULL });
    char *entry = prefix ? startup_absolute_path(prefix, path) : NULL;
    if (entry)
        *startup_entry(name) = entry;
    return startup_variable(name);
}
