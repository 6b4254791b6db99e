#include "sampler/code_file.h"

#include "base/text.h"
#include "symbols/elf_file.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static const char *hexadecimal(struct code_files *files, const uint8_t *bytes, size_t count)
{
    struct build_id id = build_id_as_recorded((struct build_id){ bytes, count });
    return string_pool_take(&files->strings, text_hexadecimal(id.bytes, id.length));
}

static enum code_role role_of(const char *path)
{
    const char *name = text_file_name(path);
    if (*path != '/')
        return CODE_VDSO;
    if (fnmatch("libaudprof*.so*", name, 0) == 0)
        return CODE_MODULE;
    return fnmatch("ld-*.so*", name, 0) == 0 ? CODE_LOADER : CODE_PROGRAM;
}

struct code_file *code_files_get(struct code_files *files, const struct event_map *map)
{
    const char *path = string_pool_intern(&files->strings, map->path);
    const char *build_id = hexadecimal(files, map->build_id, map->build_id_bytes);
    struct index_key key = { (uintptr_t)path, (uintptr_t)build_id, (uint32_t)map->inode };
    uint32_t index = index_map_intern(&files->indexes, key, files->files.count);
    if (index == files->files.count) {
        struct code_file *file = allocate(1, sizeof *file);
        *file = (struct code_file){ .path = path, .build_id = build_id, .role = role_of(path) };
        ARRAY_PUSH(files->files, file);
    }
    return files->files.items[index];
}

void code_files_free(struct code_files *files)
{
    ARRAY_EACH (item, files->files) {
        struct code_file *file = *item;
        ARRAY_EACH (rule, file->rules) {
            free(rule->frame_address.operations);
            ARRAY_EACH (saved, rule->registers)
                free(saved->operations);
            ARRAY_FREE(rule->registers);
        }
        ARRAY_FREE(file->rules);
        index_map_free(&file->rule_indexes);
        dwarf_cfi_end(file->tables);
        elf_end(file->elf);
        free(file);
    }
    ARRAY_FREE(files->files);
    index_map_free(&files->indexes);
    string_pool_free(&files->strings);
}

/* Every process has the same, and its section headers come last. */
static Elf *open_own_vdso(void)
{
    ElfW(Ehdr) *header = (void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    return elf_memory((char *)header,
                      header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
}

static void open_file(struct code_files *files, struct code_file *file)
{
    struct stat status;
    file->was_opened = true;
    elf_version(EV_CURRENT);
    Elf *elf = file->role == CODE_VDSO
                   ? open_own_vdso()
                   : elf_file_open(open_regular_file(NULL, file->path, &status));
    if (!elf)
        return;
    struct build_id id = elf_file_build_id(elf);
    const char *build_id = hexadecimal(files, id.bytes, id.length);
    if (*file->build_id && file->build_id != build_id) {
        elf_end(elf);
        return;
    }
    file->build_id = build_id;
    file->elf = elf;
    file->tables = file->role == CODE_VDSO ? dwarf_getcfi_elf(elf) : elf_file_unwind_rules(elf);
}

bool code_file_address(struct code_files *files, struct code_file *file, uint64_t offset,
                       uint64_t *address)
{
    if (!file->was_opened)
        open_file(files, file);
    GElf_Phdr segment;
    for (int i = 0; file->elf && gelf_getphdr(file->elf, i, &segment); i++) {
        /* A mapping begins at a page, which may be before its segment. */
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            offset < segment.p_offset + segment.p_filesz) {
            *address = segment.p_vaddr + offset - segment.p_offset;
            return true;
        }
    }
    return false;
}

uint64_t code_file_end(const struct code_file *file)
{
    uint64_t end = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            end = segment.p_vaddr + segment.p_memsz;
    return end;
}

static struct register_rule copy_rule(unsigned number, const Dwarf_Op *operations, size_t count)
{
    struct register_rule rule = { number, (uint16_t)count, 0, allocate(count, sizeof *operations) };
    memcpy(rule.operations, operations, count * sizeof *operations);
    return rule;
}

static struct register_rule frame_rule(const Dwarf_Op *operations, size_t count)
{
    if (count == 1 && operations->atom == DW_OP_bregx && operations->number < MAX_REGISTERS)
        return (struct register_rule){ .number = operations->number,
                                       .offset = (int32_t)operations->number2 };
    return copy_rule(0, operations, count);
}

static struct register_rule saved_rule(unsigned number, const Dwarf_Op *operations, size_t count)
{
    if (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
        operations[1].atom == DW_OP_plus_uconst)
        return (struct register_rule){ .number = number, .offset = (int32_t)operations[1].number };
    return copy_rule(number, operations, count);
}

static void read_rule(Dwarf_Frame *frame, struct unwind_rule *rule)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
    if (return_register < 0 || return_register >= MAX_REGISTERS ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return;
    rule->return_register = return_register;
    rule->is_known = true;
    rule->frame_address = frame_rule(operations, count);
    for (int number = 0; number < (int)registers_native()->count; number++) {
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            continue;
        /* libdw also spells out that the stack pointer is the frame address. */
        if (count == 2 && number == (int)registers_native()->sp &&
            operations[1].atom == DW_OP_stack_value && operations[0].atom == DW_OP_call_frame_cfa)
            continue;
        if (count)
            ARRAY_PUSH(rule->registers, saved_rule(number, operations, count));
        else if (number == return_register)
            rule->is_outermost = operations; /* libdw's way to say "undefined" */
    }
}

/* libdw runs a function's whole table for each question, which takes microseconds. */
const struct unwind_rule *code_file_rule(struct code_file *file, uint64_t address)
{
    uint32_t index = index_map_intern(&file->rule_indexes, (struct index_key){ .a = address },
                                      file->rules.count);
    if (index == file->rules.count) {
        struct unwind_rule rule = { 0 };
        Dwarf_Frame *frame;
        if (file->tables && dwarf_cfi_addrframe(file->tables, address, &frame) == 0) {
            read_rule(frame, &rule);
            free(frame);
        }
        ARRAY_PUSH(file->rules, rule);
    }
    const struct unwind_rule *rule = &file->rules.items[index];
    return rule->is_known ? rule : NULL;
}
