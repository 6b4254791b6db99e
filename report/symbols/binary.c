#include "symbols/binary.h"

#include "base/text.h"
#include "symbols/elf_file.h"
#include "symbols/file_search.h"

#include <fnmatch.h>
#include <string.h>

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

/* Fedora and RHEL keep the names of unexported functions in a compressed file inside the binary. */
static Elf *open_mini_debug_info(struct binary *binary)
{
    struct byte_range packed = elf_file_section_bytes(binary->elf, ".gnu_debugdata");
    Elf *elf = packed.size ? elf_file_unpack(packed) : NULL;
    if (elf)
        elf_file_keep(binary->store, elf);
    if (packed.size && !elf_file_has_symbol_table(elf))
        binary->problem = finder_add_notice(
            binary->finder,
            "The names in the MiniDebugInfo of %s were not read: its .gnu_debugdata "
            "section is damaged, or this elfutils was built without xz.",
            binary->elf_path);
    return elf;
}

Elf *binary_symbol_elf(struct binary *binary)
{
    if (binary->symbol_elf_sought)
        return binary->symbol_elf;
    binary->symbol_elf_sought = true;
    if (elf_file_has_symbol_table(binary_debug_elf(binary)))
        return binary->symbol_elf = binary->debug_elf;
    Elf *mini = elf_file_has_symbol_table(binary->elf) ? NULL : open_mini_debug_info(binary);
    return binary->symbol_elf = elf_file_has_symbol_table(mini) ? mini : binary->elf;
}

bool binary_is_stripped(struct binary *binary)
{
    return binary_elf(binary) && !elf_file_has_symbol_table(binary_symbol_elf(binary));
}

bool binary_is_program(struct binary *binary)
{
    GElf_Phdr header;
    const char *name = binary_file_name(binary);
    return binary_program_header(binary, PT_INTERP, &header) && fnmatch("*.so", name, 0) != 0 &&
           fnmatch("*.so.*", name, 0) != 0;
}

struct binary_shortfall binary_shortfall(const struct binary *binary)
{
    return (struct binary_shortfall){ binary->elf, binary->lacks_names, binary->problem };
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

const struct address_list *binary_code_sections(struct binary *binary)
{
    if (binary->code_sections)
        return binary->code_sections;
    Elf *elf = elf_nextscn(binary_elf(binary), NULL) ? binary->elf : binary_debug_elf(binary);
    ARRAY(struct code_section) sections = { 0 };
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        bool is_plt = text_starts_with(name, ".plt") || strcmp(name, ".iplt") == 0;
        if (header.sh_flags & SHF_EXECINSTR && header.sh_size)
            ARRAY_PUSH(sections, (struct code_section){ header.sh_addr, header.sh_size, is_plt });
    }
    return binary->code_sections = STORE_SORTED(binary->store, sections, compare_addresses);
}

const struct code_section *binary_code_section(struct binary *binary, uint64_t address)
{
    const struct code_section *section = address_list_floor(binary_code_sections(binary), address);
    return section && address - section->address < section->size ? section : NULL;
}

bool binary_is_plt(struct binary *binary, uint64_t address)
{
    const struct code_section *section = binary_code_section(binary, address);
    return section && section->is_plt;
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
    *value = byte_range_number(&(struct byte_range){ (uint8_t *)at, available }, bytes);
    return true;
}

bool binary_program_header(struct binary *binary, unsigned type, GElf_Phdr *header)
{
    for (int i = 0; binary_elf(binary) && gelf_getphdr(binary->elf, i, header); i++)
        if (header->p_type == type)
            return true;
    return false;
}
