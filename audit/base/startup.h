/* What the kernel gave the process. Usable from la_version on. */
#ifndef AUDITPROF_BASE_STARTUP_H
#define AUDITPROF_BASE_STARTUP_H

#include "base/compiler.h"

#include <link.h>

struct startup {
    char **arguments;
    char **environment; /* the program may change it once it runs */
    char *auditors;     /* the value of LD_AUDIT in it, or NULL */
    size_t page_bytes;
    const char
        *executed_path; /* as given to exec, or to the loader if that was run as the program */
    uintptr_t vdso;
    uintptr_t loader_base; /* 0 if the loader was run as the program */
    const ElfW(Phdr) * program_headers;
    size_t program_header_count;
    /* The value of the auxiliary vector's last entry, which every auditor can see. */
    uintptr_t *unused_word;
};

INTERNAL struct startup startup;
/* The module's own ELF header, and so its load address. */
INTERNAL const ElfW(Ehdr) __ehdr_start;
INTERNAL char _end[];

static inline bool startup_is_in_module(uintptr_t address)
{
    return address >= (uintptr_t)&__ehdr_start && address < (uintptr_t)_end;
}

/* `prefix`, then the path in a form that does not depend on the working folder. NULL when there is
   no memory. Under the loader's lock. */
char *startup_absolute_path(const char *prefix, const char *path);

/* The environment's entry for a variable, or NULL. */
char **startup_entry(const char *name);
/* NULL if the variable is missing or empty. */
const char *startup_variable(const char *name);
/* The same for a path. A relative one is made absolute, in the environment too, so that it still
   holds for children that start in another folder. */
const char *startup_path_variable(const char *name);

#endif
