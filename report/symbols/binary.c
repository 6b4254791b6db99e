#include "base/text.h"
#include "symbols/binary_private.h"
#include "symbols/elf_file.h"
#include "symbols/file_search.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

struct finder *finder_new(const struct search_paths *paths)
{
    elf_version(EV_CURRENT);
    struct store *store = store_new();
    struct finder *finder = store_alloc(store, sizeof *finder);
    finder->store = store;
    if (paths)
        finder->paths = *paths;
    return finder;
}

void finder_free(struct finder *finder)
{
    if (!finder)
        return;
    ARRAY_FREE(finder->notices);
    store_free(finder->store);
}

static struct binary *binary_for(struct finder *finder, const char *path, struct build_id id,
                                 bool recorded)
{
    struct store *store = finder->store;
    path = store_intern(store, path);
    const char *id_text = recorded ? build_id_text(store, id) : NULL;
    void **answer = store_answer(store, QUESTION_BINARY, path, (uintptr_t)id_text);
    if (!*answer) {
        struct binary *binary = store_alloc(store, sizeof *binary);
        *binary =
            (struct binary){ .finder = finder, .store = store, .path = path, .recorded = recorded };
        if (id.length)
            binary->build_id =
                (struct build_id){ memcpy(store_alloc(store, id.length), id.bytes, id.length),
                                   id.length };
        *answer = binary;
    }
    return *answer;
}

struct binary *finder_recorded(struct finder *finder, const char *path, const uint8_t *build_id,
                               size_t build_id_bytes, uint64_t recorded_unix_ns)
{
    struct build_id id = { build_id, build_id_bytes };
    struct binary *binary = binary_for(finder, path, id, true);
    if (recorded_unix_ns &&
        (!binary->recorded_unix_ns || recorded_unix_ns < binary->recorded_unix_ns))
        binary->recorded_unix_ns = recorded_unix_ns;
    return binary;
}

struct binary *finder_current(struct finder *finder, const char *path)
{
    return binary_for(finder, path, (struct build_id){ 0 }, false);
}

void finder_add_notice(struct finder *finder, const char *sentence)
{
    sentence = store_intern(finder->store, sentence);
    void **said = store_answer(finder->store, QUESTION_NOTICE, sentence, 0);
    if (!*said)
        ARRAY_PUSH(finder->notices, sentence);
    *said = finder;
}

const char *finder_notice(const struct finder *finder, size_t index)
{
    return index < finder->notices.count ? finder->notices.items[index] : NULL;
}

const char *binary_path(const struct binary *binary)
{
    return binary->path;
}

const char *binary_file_name(const struct binary *binary)
{
    return text_file_name(binary->path);
}

static const struct address_list *read_segments(struct binary *binary)
{
    size_t file_bytes = 0;
    const uint8_t *file = (const uint8_t *)elf_rawfile(binary->elf, &file_bytes);
    ARRAY(struct segment) segments = { 0 };
    GElf_Phdr header;
    for (int i = 0; file && gelf_getphdr(binary->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD || header.p_offset > file_bytes ||
            header.p_filesz > file_bytes - header.p_offset)
            continue;
        ARRAY_PUSH(segments, (struct segment){ header.p_vaddr, file + header.p_offset,
                                               header.p_filesz, header.p_flags & PF_X });
    }
    return STORE_SORTED(binary->store, segments, compare_addresses);
}

Elf *binary_elf(struct binary *binary)
{
    if (binary->elf_sought)
        return binary->elf;
    binary->elf_sought = true;
    binary->elf = search_code_file(binary, &binary->elf_path);
    if (binary->elf) {
        binary->build_id = elf_file_build_id(binary->elf);
        binary->machine = elf_file_machine(binary->elf);
        binary->segments = read_segments(binary);
    }
    return binary->elf;
}

Elf *binary_debug_elf(struct binary *binary)
{
    if (binary->debug_elf_sought)
        return binary->debug_elf;
    binary->debug_elf_sought = true;
    if (!binary_elf(binary) || !elf_file_has_dwarf(binary->elf))
        binary->debug_elf = search_debug_file(binary, &binary->debug_path);
    if (!binary->elf)
        binary->machine = elf_file_machine(binary->debug_elf);
    return binary->debug_elf;
}

Elf *binary_symbol_elf(struct binary *binary)
{
    Elf *separate = binary_debug_elf(binary);
    return elf_file_has_symbol_table(separate) ? separate : binary->elf;
}

static void close_dwarf(void *dwarf)
{
    dwarf_end(dwarf);
}

static Dwarf *open_dwarf(struct store *store, Elf *elf)
{
    if (!elf || !elf_file_has_dwarf(elf))
        return NULL;
    elf_file_hide_unused_dwarf(elf);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (dwarf)
        store_defer(store, close_dwarf, dwarf);
    return dwarf;
}

/* dwz moves what several debug files share into another. Left to itself, libdw would take any file
   of the right name. */
static bool attach_shared_dwarf(struct binary *binary, Dwarf *dwarf, const char *dwarf_path)
{
    const char *name;
    const void *id;
    ssize_t id_bytes = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &id);
    if (id_bytes <= 0)
        return true;
    Elf *elf =
        search_shared_debug_file(binary, dwarf_path, name, (struct build_id){ id, id_bytes });
    Dwarf *shared = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    if (!shared)
        return false;
    store_defer(binary->store, close_dwarf, shared);
    dwarf_setalt(dwarf, shared);
    return true;
}

Dwarf *binary_dwarf(struct binary *binary)
{
    if (binary->dwarf_sought)
        return binary->dwarf;
    binary->dwarf_sought = true;
    Elf *separate = binary_debug_elf(binary);
    Dwarf *dwarf = open_dwarf(binary->store, separate ? separate : binary->elf);
    const char *path = separate ? binary->debug_path : binary->elf_path;
    if (dwarf && attach_shared_dwarf(binary, dwarf, path))
        binary->dwarf = dwarf;
    return binary->dwarf;
}

size_t binary_build_id(struct binary *binary, const uint8_t **bytes)
{
    if (!binary->recorded)
        binary_elf(binary);
    *bytes = binary->build_id.bytes;
    return binary->build_id.length;
}

unsigned binary_machine(struct binary *binary)
{
    if (!binary_elf(binary))
        binary_debug_elf(binary);
    return binary->machine;
}

const struct segment *binary_segment(struct binary *binary, uint64_t address)
{
    if (!binary_elf(binary))
        return NULL;
    const struct segment *segment = address_list_floor(binary->segments, address);
    return segment && address - segment->address < segment->size ? segment : NULL;
}

const uint8_t *binary_bytes(struct binary *binary, uint64_t address, size_t *available)
{
    const struct segment *segment = binary_segment(binary, address);
    *available = segment ? segment->size - (address - segment->address) : 0;
    return segment ? segment->bytes + (address - segment->address) : NULL;
}

bool binary_read(struct binary *binary, uint64_t address, size_t bytes, uint64_t *value)
{
    size_t available;
    const uint8_t *at = binary_bytes(binary, address, &available);
    if (!at || available < bytes)
        return false;
    for (*value = 0; bytes > 0; bytes--)
        *value = *value << 8 | at[bytes - 1];
    return true;
}

bool binary_program_header(struct binary *binary, unsigned type, GElf_Phdr *header)
{
    for (int i = 0; binary_elf(binary) && gelf_getphdr(binary->elf, i, header); i++)
        if (header->p_type == type)
            return true;
    return false;
}
