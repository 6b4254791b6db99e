#include "record/object.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"

#include <linux/limits.h>

static const struct object *program;

const ElfW(Phdr) * object_segment(const struct object *object, uint32_t type)
{
    for (size_t i = 0; i < object->header_count; i++)
        if (object->headers[i].p_type == type)
            return &object->headers[i];
    return NULL;
}

const ElfW(Phdr) * object_segment_at(const struct object *object, uintptr_t address)
{
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        if (segment->p_type == PT_LOAD &&
            address - object->image.bias - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

uintptr_t object_dynamic(const struct object *object, long tag)
{
    for (const ElfW(Dyn) *entry = object->map->l_ld; entry && entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader relocates some entries in place, depending on the tag, the object and its version. */
const void *object_dynamic_address(const struct object *object, long tag)
{
    uintptr_t value = object_dynamic(object, tag);

    if (!value || (value >= object->image.start && value < object->image.end))
        return (const void *)value;
    return (const void *)(value + object->image.bias);
}

ElfW(Dyn) * *object_dynamic_index(const struct object *object)
{
    enum { WORDS_SEARCHED = 16 };
    ElfW(Dyn) *strings = object->map->l_ld, **words = (void *)(object->map + 1);

    while (strings && strings->d_tag && strings->d_tag != DT_STRTAB)
        strings++;
    for (size_t i = 0; strings && i < WORDS_SEARCHED; i++)
        if (words[i + DT_STRTAB] == strings)
            return words + i;
    return NULL;
}

uint32_t object_name_hash(const char *name)
{
    uint32_t hash = 5381;

    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    return hash;
}

static bool is_named(const struct object *object, uint32_t index, const char *name)
{
    return text_equals(object->strings + object->symbols[index].st_name, name);
}

static uint32_t next_by_gnu_hash(const struct object *object, const char *name, uint32_t hash,
                                 uint32_t after)
{
    enum { WORD_BITS = 8 * sizeof(uintptr_t) };
    const struct {
        uint32_t bucket_count, first_symbol, bloom_words, bloom_shift;
        uintptr_t bloom[];
    } *table = object->gnu_hash;

    if (!table->bucket_count)
        return 0;
    uintptr_t bloom = table->bloom[hash / WORD_BITS & (table->bloom_words - 1)];
    if (!(bloom >> hash % WORD_BITS & bloom >> (hash >> table->bloom_shift) % WORD_BITS & 1))
        return 0;
    const uint32_t *buckets = (const void *)(table->bloom + table->bloom_words);
    const uint32_t *hashes = buckets + table->bucket_count;
    for (uint32_t i = buckets[hash % table->bucket_count]; i; i++) {
        uint32_t entry = hashes[i - table->first_symbol]; /* odd at the end of a chain */
        if (i > after && (entry | 1) == (hash | 1) && is_named(object, i, name))
            return i;
        if (entry & 1)
            break;
    }
    return 0;
}

static uint32_t next_by_elf_hash(const struct object *object, const char *name, uint32_t after)
{
    const uint32_t *table = object->elf_hash, *buckets = table + 2, *chain = buckets + table[0];
    uint32_t hash = 0, i;

    for (const char *letter = name; *letter; letter++) {
        hash = (hash << 4) + (unsigned char)*letter;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    i = after ? chain[after] : table[0] ? buckets[hash % table[0]] : 0;
    while (i && !is_named(object, i, name))
        i = chain[i];
    return i;
}

const ElfW(Sym) * object_next_symbol(const struct object *object, const char *name, uint32_t hash,
                                     const ElfW(Sym) * previous)
{
    uint32_t after = previous ? previous - object->symbols : 0;
    uint32_t index = object->gnu_hash   ? next_by_gnu_hash(object, name, hash, after)
                     : object->elf_hash ? next_by_elf_hash(object, name, after)
                                        : 0;

    return index ? &object->symbols[index] : NULL;
}

bool object_exports(const struct object *object, const char *name)
{
    FOR_EACH_SYMBOL (symbol, object, name, object_name_hash(name))
        if (symbol->st_shndx != SHN_UNDEF)
            return true;
    return false;
}

const ElfW(Nhdr) * object_note(const struct object *object, const char *owner, uint32_t type)
{
    size_t owner_bytes = text_length(owner) + 1;

    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        uintptr_t cursor = object->image.bias + segment->p_vaddr, end = cursor + segment->p_memsz;
        uintptr_t alignment = segment->p_align == 8 ? 8 : 4;
        if (segment->p_type != PT_NOTE || cursor < object->image.start || end > object->image.end)
            continue;
        while (cursor + sizeof(ElfW(Nhdr)) <= end) {
            const ElfW(Nhdr) *note = (const void *)cursor;
            cursor = align_up(cursor + sizeof *note + note->n_namesz, alignment);
            cursor = align_up(cursor + note->n_descsz, alignment);
            if (cursor <= end && note->n_type == type && note->n_namesz >= owner_bytes &&
                !memcmp(note + 1, owner, owner_bytes))
                return note;
        }
    }
    return NULL;
}

struct eh_index object_functions(const struct object *object)
{
    uintptr_t bias = object->image.bias;
    const ElfW(Phdr) *header = object_segment(object, PT_GNU_EH_FRAME);
    const ElfW(Phdr) *holder = header ? object_segment_at(object, bias + header->p_vaddr) : 0;

    if (!holder || !(holder->p_flags & PF_R))
        return (struct eh_index){ 0 };
    return eh_index_open((const uint8_t *)(bias + holder->p_vaddr), holder->p_filesz,
                         (const uint8_t *)(bias + header->p_vaddr));
}

static bool try_headers(struct object *object, const ElfW(Phdr) * headers, size_t count)
{
    object->headers = headers;
    object->header_count = count;
    const ElfW(Phdr) *dynamic = object_segment(object, PT_DYNAMIC);
    if (dynamic && object->map->l_addr + dynamic->p_vaddr == (uintptr_t)object->map->l_ld)
        return true;
    object->header_count = 0;
    return false;
}

static bool find_headers_in_memory(struct object *object)
{
    const ElfW(Ehdr) *elf = (const void *)object->map->l_addr;

    return system_can_read(elf) && !memcmp(elf->e_ident, ELFMAG, SELFMAG) &&
           elf->e_phoff + elf->e_phnum * sizeof(ElfW(Phdr)) <= startup.page_bytes &&
           try_headers(object, (const void *)((const char *)elf + elf->e_phoff), elf->e_phnum);
}

/* For objects linked at a fixed address, or whose headers a tool has moved. */
static void find_headers_in_file(struct object *object, const char *path)
{
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    ElfW(Ehdr) elf = { 0 };

    SYSTEM_CALL(SYS_read, fd, &elf, sizeof elf);
    ElfW(Phdr) *headers = heap_allocate(elf.e_phnum * sizeof *headers);
    if (headers && SYSTEM_CALL(SYS_lseek, fd, elf.e_phoff, SEEK_SET) > 0 &&
        SYSTEM_CALL(SYS_read, fd, headers, elf.e_phnum * sizeof *headers) > 0)
        try_headers(object, headers, elf.e_phnum);
    SYSTEM_CALL(SYS_close, fd);
}

static const char *program_path(void)
{
    static char path[PATH_MAX];

    if (!startup.loader_base)
        return startup.executed_path;
    return SYSTEM_CALL(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path - 1) > 0
               ? path
               : startup.executed_path;
}

static void find_range(struct object *object)
{
    struct image *image = &object->image;

    image->bias = object->map->l_addr;
    image->start = UINTPTR_MAX;
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        if (segment->p_type != PT_LOAD)
            continue;
        image->start = MINIMUM(image->start, image->bias + segment->p_vaddr);
        image->end = MAXIMUM(image->end, image->bias + segment->p_vaddr + segment->p_memsz);
    }
}

static struct relocations relocations_at(const struct object *object, long address_tag,
                                         long size_tag, bool has_addends, size_t skipped)
{
    const char *start = object_dynamic_address(object, address_tag);
    size_t stride = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));

    if (!start)
        return (struct relocations){ 0 };
    return (struct relocations){ start + skipped * stride, start + object_dynamic(object, size_tag),
                                 stride };
}

static void read_tables(struct object *object)
{
    object->symbols = object_dynamic_address(object, DT_SYMTAB);
    object->strings = object_dynamic_address(object, DT_STRTAB);
    object->gnu_hash = object_dynamic_address(object, DT_GNU_HASH);
    object->elf_hash = object->gnu_hash ? NULL : object_dynamic_address(object, DT_HASH);
    object->data_relocations =
        object_dynamic(object, DT_RELA)
            ? relocations_at(object, DT_RELA, DT_RELASZ, true, object_dynamic(object, DT_RELACOUNT))
            : relocations_at(object, DT_REL, DT_RELSZ, false, object_dynamic(object, DT_RELCOUNT));
    object->slot_relocations = relocations_at(object, DT_JMPREL, DT_PLTRELSZ,
                                              object_dynamic(object, DT_PLTREL) == DT_RELA, 0);
}

static void identify(struct object *object, const char *path)
{
    struct image *image = &object->image;
    const ElfW(Nhdr) *note = object_note(object, "GNU", NT_GNU_BUILD_ID);
    uint64_t contents = 0;

    if (note) {
        image->build_id_bytes = MINIMUM(note->n_descsz, sizeof image->build_id);
        memcpy(image->build_id, (const char *)(note + 1) + sizeof "GNU", image->build_id_bytes);
        contents = text_hash(image->build_id, image->build_id_bytes);
    } else if (program && program->is_ready && object->strings) {
        /* This can take milliseconds, and what came with the program is never loaded again. */
        contents = text_hash(object->strings, object_dynamic(object, DT_STRSZ));
    }
    object->identity = text_hash(path, text_length(path)) ^ contents ^ (image->end - image->start);
}

/* The closed objects with this identity, as a list. NULL when there is no memory. */
static struct object **closed_twins(uint64_t identity)
{
    static struct trie_node *identities;
    struct {
        struct trie_node node;
        struct object *first;
    } *twins = trie_intern(&identities, NULL, identity, sizeof *twins);

    return twins ? &twins->first : NULL;
}

static struct object *take_closed_twin(uint64_t identity)
{
    struct object **twins = closed_twins(identity), *twin = twins ? *twins : NULL;

    if (twin)
        *twins = twin->next_closed;
    return twin;
}

static struct object *new_object(const struct object *model, const char *path)
{
    struct object *object = heap_allocate(sizeof *object);
    bool is_file = text_file_name(path) != path || model->is_program;
    const char *copy = is_file ? startup_absolute_path("", path) : heap_copy_text(path);

    if (!object || !copy)
        return NULL;
    object->image = model->image;
    object->image.end = 0;
    object->image.path = copy;
    object->identity = model->identity;
    image_add(&object->image);
    return object;
}

const struct object *object_program(void)
{
    return program;
}

struct object *object_open(struct link_map *map, Lmid_t namespace)
{
    struct object found = { .map = map, .is_program = !image_list() };
    const char *path = found.is_program ? program_path() : map->l_name;

    if (!(found.is_program &&
          try_headers(&found, startup.program_headers, startup.program_header_count)) &&
        !find_headers_in_memory(&found))
        find_headers_in_file(&found, path);
    find_range(&found);
    if (found.header_count)
        read_tables(&found);
    identify(&found, path);

    struct object *object = take_closed_twin(found.identity);
    if (!object && !(object = new_object(&found, path)))
        return NULL;
    image_place(&object->image, found.image.start, found.image.end, found.image.bias);
    program = program ? program : object;
    object->map = map;
    object->load_count++;
    object->is_audited = object->is_ready = object->is_hooked = false;
    object->namespace = namespace;
    object->is_program = found.is_program;
    object->is_loader = text_is_among(text_file_name(path), "ld-linux* ld.so* ld-2.* ");
    object->headers = found.headers;
    object->header_count = found.header_count;
    object->symbols = found.symbols;
    object->strings = found.strings;
    object->gnu_hash = found.gnu_hash;
    object->elf_hash = found.elf_hash;
    object->data_relocations = found.data_relocations;
    object->slot_relocations = found.slot_relocations;
    return object;
}

void object_close(struct object *object)
{
    struct object **twins = closed_twins(object->identity);

    object->map = NULL;
    if (twins) {
        object->next_closed = *twins;
        *twins = object;
    }
}
