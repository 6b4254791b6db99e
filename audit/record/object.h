/* A loaded ELF object, read from memory. */
#ifndef AUDITPROF_RECORD_OBJECT_H
#define AUDITPROF_RECORD_OBJECT_H

#include "common/eh_frame.h"
#include "record/image.h"

#include <link.h>

/* REL and RELA entries begin alike. */
struct relocations {
    const char *start, *end;
    size_t stride;
};

struct binding;

struct object {
    struct image image;
    struct link_map *map; /* NULL once it is closed; the pointers below then dangle */
    Lmid_t namespace;
    bool is_program;
    bool is_loader;
    bool is_profiled_caller; /* AUDITPROF_FROM admits it */
    bool is_audited;         /* its PLT slots are known to go through the engine */
    const ElfW(Phdr) * headers;
    size_t header_count;
    const ElfW(Sym) * symbols;
    const char *strings;
    const void *gnu_hash, *elf_hash;     /* either may be NULL */
    struct relocations data_relocations; /* past the relative ones */
    struct relocations slot_relocations;
    bool has_static_tls;
    bool is_hooked;  /* the program has made some of its code writable */
    bool is_ready;   /* it is relocated, and its code may have run */
    bool is_pending; /* it is listed as waiting for that */
    uint32_t load_count;
    struct object *next_pending;
    ElfW(Dyn) ready_hook;
    struct binding *called_imports; /* of functions that it defines */
    uint64_t identity;
    struct object *next_closed; /* with the same identity */
    struct trie_node *bindings; /* of its imports */
    struct trie_node *entries;  /* bindings too, by ELF address */
};

#define FOR_EACH_RELOCATION(relocation, table)                         \
    for (const ElfW(Rel) * (relocation) = (const void *)(table).start; \
         (const char *)(relocation) < (table).end;                     \
         (relocation) = (const void *)((const char *)(relocation) + (table).stride))
#define FOR_EACH_SYMBOL(symbol, object, name, hash) \
    for (const ElfW(Sym) * (symbol) = NULL;         \
         ((symbol) = object_next_symbol(object, name, hash, symbol));)
#define SYMBOL_TYPE(symbol) ELF32_ST_TYPE((symbol)->st_info)
#define RELOCATION_TYPE(relocation) _ElfW(ELF, __ELF_NATIVE_CLASS, R_TYPE)((relocation)->r_info)
#define RELOCATION_SYMBOL(relocation) _ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)((relocation)->r_info)

/* Under the loader's lock. A file that was loaded and closed before gets its old object back, so
   that a dlopen loop takes no more memory. Returns NULL when there is none. */
struct object *object_open(struct link_map *map, Lmid_t namespace);
void object_close(struct object *object);

/* The first object that was opened. */
const struct object *object_program(void);

/* The first program header of this type, or NULL. */
const ElfW(Phdr) * object_segment(const struct object *object, uint32_t type);
/* The loadable segment that holds an address, or NULL. */
const ElfW(Phdr) * object_segment_at(const struct object *object, uintptr_t address);
/* Whether it defines this dynamic symbol. */
bool object_exports(const struct object *object, const char *name);
/* Its next dynamic symbol of this name after `previous`, which starts as NULL: each version has
   one. An import may be among them. NULL at the end. */
const ElfW(Sym) * object_next_symbol(const struct object *object, const char *name, uint32_t hash,
                                     const ElfW(Sym) * previous);
uint32_t object_name_hash(const char *name);
/* The value of a dynamic entry, or 0. */
uintptr_t object_dynamic(const struct object *object, long tag);
/* The same for an entry that holds an address. */
const void *object_dynamic_address(const struct object *object, long tag);
/* The link map's private part has a pointer to each dynamic entry, indexed by tag. NULL if it is
   not where some glibc keeps it. */
ElfW(Dyn) * *object_dynamic_index(const struct object *object);
/* The first note of this owner and type, or NULL. */
const ElfW(Nhdr) * object_note(const struct object *object, const char *owner, uint32_t type);

/* The bounds of its functions. Empty if it has no unwind table. */
struct eh_index object_functions(const struct object *object);

static inline size_t relocations_count(struct relocations table)
{
    return table.start < table.end ? (table.end - table.start) / table.stride : 0;
}

static inline struct object *object_of(struct image *image)
{
    return (struct object *)image;
}

#endif
