#include "symbols/imports.h"

#include "symbols/elf_file.h"
#include "symbols/function_table.h"

#include <string.h>

enum slot_kind { SLOT_OTHER, SLOT_NAMED, SLOT_IFUNC, SLOT_OWN };

static enum slot_kind slot_kind(unsigned machine, unsigned relocation)
{
    static const struct {
        unsigned machine, plt, data, ifunc, relative;
    } types[] = {
        { EM_X86_64, R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_IRELATIVE, R_X86_64_RELATIVE },
        { EM_AARCH64, R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_IRELATIVE,
          R_AARCH64_RELATIVE },
        { EM_ARM, R_ARM_JUMP_SLOT, R_ARM_GLOB_DAT, R_ARM_IRELATIVE, R_ARM_RELATIVE },
    };
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        if (types[i].machine != machine)
            continue;
        if (relocation == types[i].plt || relocation == types[i].data)
            return SLOT_NAMED;
        if (relocation == types[i].ifunc || relocation == types[i].relative)
            return relocation == types[i].ifunc ? SLOT_IFUNC : SLOT_OWN;
    }
    return SLOT_OTHER;
}

/* The dynamic segment is read, as the loader does, because section headers may have been cut off.
 */
struct reader {
    struct binary *binary;
    size_t word_bytes;
    uint64_t dynamic[DT_NUM];
    uint64_t got_address, got_bytes;
    ARRAY(struct import) imports;
};

static uint64_t read_word(const struct reader *reader, uint64_t address, size_t index)
{
    uint64_t word;
    size_t bytes = reader->word_bytes;
    return binary_read(reader->binary, address + index * bytes, bytes, &word) ? word : 0;
}

static void read_symbol(const struct reader *reader, uint64_t index, struct import *import)
{
    uint64_t symbol = reader->dynamic[DT_SYMTAB] + index * reader->dynamic[DT_SYMENT];
    size_t section_at =
        reader->word_bytes == 8 ? offsetof(Elf64_Sym, st_shndx) : offsetof(Elf32_Sym, st_shndx);
    uint64_t name_at, section;
    if (!binary_read(reader->binary, symbol, 4, &name_at) ||
        !binary_read(reader->binary, symbol + section_at, 2, &section))
        return;
    size_t available;
    const uint8_t *name =
        binary_bytes(reader->binary, reader->dynamic[DT_STRTAB] + name_at, &available);
    if (name && *name && memchr(name, '\0', available))
        import->name = (const char *)name;
    import->pointers_use_plt = section == SHN_UNDEF && read_word(reader, symbol, 1) != 0;
}

static void read_relocations(struct reader *reader, uint64_t table, uint64_t bytes, bool addends)
{
    size_t available, stride = reader->word_bytes * (addends ? 3 : 2);
    binary_bytes(reader->binary, table, &available);
    for (uint64_t at = 0; at + stride <= bytes && at + stride <= available; at += stride) {
        uint64_t info = read_word(reader, table + at, 1);
        bool wide = reader->word_bytes == 8;
        enum slot_kind kind =
            slot_kind(reader->binary->machine, wide ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info));
        uint64_t slot = read_word(reader, table + at, 0);
        /* Outside the GOT a pointer is a variable, which may change. */
        if (kind == SLOT_OTHER ||
            (kind == SLOT_OWN && slot - reader->got_address >= reader->got_bytes))
            continue;
        struct import import = { .slot = slot, .ifunc = kind == SLOT_IFUNC };
        if (kind == SLOT_NAMED)
            read_symbol(reader, wide ? ELF64_R_SYM(info) : ELF32_R_SYM(info), &import);
        else if (addends)
            import.own_target = read_word(reader, table + at, 2);
        else
            import.own_target = read_word(reader, import.slot, 0) & ~(uint64_t)1;
        ARRAY_PUSH(reader->imports, import);
    }
}

static void find_got(struct reader *reader)
{
    GElf_Shdr header;
    if (elf_file_section(reader->binary->elf, ".got", &header)) {
        reader->got_address = header.sh_addr;
        reader->got_bytes = header.sh_size;
    }
}

static void **pointer_answer(struct binary *binary, const char *name)
{
    return store_answer(binary->store, QUESTION_POINTER_TO_IMPORT, binary,
                        (uintptr_t)store_intern(binary->store, name));
}

static const struct address_list *imports_of(struct binary *binary)
{
    void **answer = store_answer(binary->store, QUESTION_IMPORTS, binary, 0);
    if (*answer)
        return *answer;
    struct reader reader = { .binary = binary };
    GElf_Phdr header;
    if (binary_program_header(binary, PT_DYNAMIC, &header)) {
        reader.word_bytes = gelf_getclass(binary->elf) == ELFCLASS64 ? 8 : 4;
        find_got(&reader);
        uint64_t *dynamic = reader.dynamic, tag;
        for (size_t i = 0; (tag = read_word(&reader, header.p_vaddr, i)) != DT_NULL; i += 2)
            if (tag < DT_NUM)
                dynamic[tag] = read_word(&reader, header.p_vaddr, i + 1);
        read_relocations(&reader, dynamic[DT_RELA], dynamic[DT_RELASZ], true);
        read_relocations(&reader, dynamic[DT_REL], dynamic[DT_RELSZ], false);
        read_relocations(&reader, dynamic[DT_JMPREL], dynamic[DT_PLTRELSZ],
                         dynamic[DT_PLTREL] == DT_RELA);
    }
    ARRAY_EACH (import, reader.imports)
        if (import->name && import->pointers_use_plt)
            *pointer_answer(binary, import->name) = binary;
    return *answer = STORE_SORTED(binary->store, reader.imports, compare_addresses);
}

bool import_has_pointer(struct binary *binary, const char *name)
{
    imports_of(binary);
    return *pointer_answer(binary, name) != NULL;
}

const struct import *import_at_slot(struct binary *binary, uint64_t slot)
{
    const struct import *import = slot ? address_list_floor(imports_of(binary), slot) : NULL;
    return import && import->slot == slot ? import : NULL;
}

const struct import *import_of_branch(struct binary *binary, const struct branch *branch)
{
    uint64_t slot = branch->slot;
    /* A function that only tail-calls an import can look just like a PLT entry. */
    if (branch->target &&
        (binary_is_plt(binary, branch->target) || binary_code_sections(binary)->count == 0))
        slot = branch_plt_slot(binary, branch->target_set, branch->target);
    return import_at_slot(binary, slot);
}

uint64_t branch_destination(struct binary *binary, const struct branch *branch)
{
    const struct import *import = import_of_branch(binary, branch);
    if (import)
        return import->ifunc ? 0 : import->own_target;
    const struct function_symbol *stub = function_stub_at(binary, branch->target);
    if (!stub)
        return branch->target;
    return *stub->stub_target ? function_that_ran(binary, stub->stub_target, 0) : 0;
}

struct jumps {
    struct branch jump;
    bool in_doubt; /* there are others, or the address is loaded and may be jumped to */
};

static void **jumps_answer(struct binary *binary, const char *name)
{
    return store_answer(binary->store, QUESTION_IMPORT_JUMPS, binary,
                        (uintptr_t)store_intern(binary->store, name));
}

static void note_jump(struct binary *binary, const struct code_section *section,
                      enum instruction_set set, uint64_t address)
{
    struct branch branch;
    if (!branch_decode(binary, set, address, &branch) ||
        (branch.target && branch.target - section->address < section->size))
        return;
    const struct import *import = branch.kind == BRANCH_JUMP
                                      ? import_of_branch(binary, &branch)
                                      : import_at_slot(binary, branch.loaded);
    if (!import || !import->name)
        return;
    struct jumps **jumps = (struct jumps **)jumps_answer(binary, import->name);
    bool in_doubt = *jumps || branch.loaded;
    if (!*jumps)
        *jumps = store_alloc(binary->store, sizeof **jumps);
    **jumps = (struct jumps){ branch, in_doubt };
}

/* The bytes before the displacement of a jmp, a jcc, a jmp *slot or a mov from a slot; else 0. */
static size_t x86_opcode_bytes(const uint8_t *code)
{
    if (code[0] == 0xe9)
        return 1;
    if ((code[0] == 0x0f && code[1] >> 4 == 8) || (code[0] == 0xff && code[1] == 0x25))
        return 2;
    return code[1] == 0x8b && (code[0] & 0xfb) == 0x48 && (code[2] & 0xc7) == 5 ? 3 : 0;
}

struct span {
    uint64_t start, size;
};

static struct span span_of_plt(struct binary *binary)
{
    const struct address_list *list = binary_code_sections(binary);
    const struct code_section *sections = list->items;
    struct span span = { 0 };
    for (size_t i = 0; i < list->count; i++) {
        if (!sections[i].is_plt)
            continue;
        span.start = span.size ? span.start : sections[i].address;
        span.size = sections[i].address + sections[i].size - span.start;
    }
    return span;
}

static struct span span_of_slots(struct binary *binary)
{
    const struct address_list *list = imports_of(binary);
    const struct import *imports = list->items;
    if (!list->count)
        return (struct span){ 0 };
    return (struct span){ imports[0].slot, imports[list->count - 1].slot + 1 - imports[0].slot };
}

/* Such opcodes are everywhere, but few runs of four bytes lead to the PLT or to a slot. */
static void note_x86_jumps(struct binary *binary, const struct code_section *section,
                           const uint8_t *code, size_t size)
{
    enum { MAX_OPCODE_BYTES = 3 };
    struct span plt = span_of_plt(binary), slots = span_of_slots(binary);
    int32_t displacement;
    for (size_t at = 1; at + sizeof displacement <= size; at++) {
        memcpy(&displacement, code + at, sizeof displacement);
        uint64_t target = section->address + at + sizeof displacement + displacement;
        if (__builtin_expect(target - plt.start >= plt.size && target - slots.start >= slots.size,
                             1))
            continue;
        for (size_t bytes = 1; bytes <= MAX_OPCODE_BYTES && bytes <= at; bytes++)
            if (x86_opcode_bytes(code + at - bytes) == bytes)
                note_jump(binary, section, SET_X86_64, section->address + at - bytes);
    }
}

/* Tries every address, so that no jump is missed. A false one only adds doubt. */
static void note_jumps_in(struct binary *binary, const struct code_section *section)
{
    size_t size;
    const uint8_t *code = binary_bytes(binary, section->address, &size);
    if (size > section->size)
        size = section->size;
    enum instruction_set set = instruction_set_of(binary, false);
    if (set == SET_X86_64)
        note_x86_jumps(binary, section, code, size);
    for (size_t at = 0; set != SET_X86_64 && at + 2 < size; at++) {
        uint64_t address = section->address + at;
        if (address % 4 == 0)
            note_jump(binary, section, set, address);
        if (set == SET_ARM && address % 2 == 0)
            note_jump(binary, section, SET_THUMB, address);
    }
}

static const struct jumps *jumps_to(struct binary *binary, const char *name)
{
    void **scanned = jumps_answer(binary, NULL);
    const struct address_list *list = binary_code_sections(binary);
    const struct code_section *sections = list->items;
    for (size_t i = 0; !*scanned && i < list->count; i++)
        if (!sections[i].is_plt)
            note_jumps_in(binary, &sections[i]);
    *scanned = binary;
    return *jumps_answer(binary, name);
}

bool import_is_jumped_to(struct binary *binary, const char *name)
{
    return jumps_to(binary, name);
}

const struct branch *import_only_jump(struct binary *binary, const char *name)
{
    const struct jumps *jumps = jumps_to(binary, name);
    return jumps && !jumps->in_doubt && !import_has_pointer(binary, name) ? &jumps->jump : NULL;
}
