#include "patch/unwind.h"

#include "base/startup.h"
#include "base/text.h"
#include "patch/added_code.h"
#include "patch/entry_proof.h"
#include "patch/planned.h"

enum {
    DW_EH_PE_absptr = 0x00,
    DW_EH_PE_omit = 0xff,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_expression = 0x10,
    DW_OP_addr = 0x03,
};

enum { STRAY_JUMP_REACH = 8 };

/* An .eh_frame_hdr with no index, and the .eh_frame that it points to. */
struct __attribute__((packed)) table {
    struct __attribute__((packed)) {
        uint8_t version, frame_encoding, count_encoding, index_encoding;
        const void *frame;
        uint32_t padding;
    } header;
    struct __attribute__((packed)) cie {
        uint32_t length, id;
        uint8_t version, augmentation, code_alignment, data_alignment, return_column;
        uint8_t padding[3];
    } cie;
    struct __attribute__((packed)) fde {
        uint32_t length, cie_distance;
        uintptr_t start, bytes;
        uint8_t define_frame[3], locate_return[4];
        const uintptr_t *return_cell;
        uint8_t padding;
    } fde;
    uint32_t end;
};

struct answer {
    struct trie_node node;
    uintptr_t return_address;
    struct table table;
};

/* The start of glibc's struct dl_find_object, which older headers lack. */
struct found_object {
    uint64_t flags;
    uintptr_t start, end;
    const void *link_map, *unwind_table;
};

static struct origin entry_of(const struct planned_object *planned, uint32_t index)
{
    return (struct origin){ planned->object->image.bias + planned->functions[index].entry, 0 };
}

static struct origin origin_in_block(const struct planned_object *planned, uint32_t at)
{
    const struct plan_origin *origins = plan_at(planned->plan.file, planned->plan.object->origins);
    uint32_t low = 0, high = planned->plan.object->origin_count;

    if (at / PLAN_ISLAND_BYTES < planned->function_count)
        return entry_of(planned, at / PLAN_ISLAND_BYTES);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(origins[middle].at <= at ? &low : &high) = middle;
    }
    return (struct origin){ entry_of(planned, 0).address + origins[low].address,
                            origins[low].pushed_bytes };
}

static struct origin origin_in_object(const struct planned_object *planned, uint64_t address)
{
    for (uint32_t i = planned_function_from(planned, address - STRAY_JUMP_REACH);
         i < planned->function_count && planned->functions[i].entry <= address + STRAY_JUMP_REACH;
         i++) {
        const struct plan_function *function = &planned->functions[i];
        if (function->stray_jump_at && function->entry + function->stray_jump_at == address &&
            planned->entries[i])
            return entry_of(planned, i);
    }
    return (struct origin){ 0 };
}

/* For entry stubs that did not fit in the module, whose tables therefore miss them. */
static struct origin origin_in_stub(const struct planned_object *planned, const uint8_t *block,
                                    uintptr_t address)
{
    for (uint32_t i = 0; i < planned->function_count; i++) {
        uintptr_t stub = *(const uintptr_t *)(block + i * PLAN_ISLAND_BYTES + PLAN_ISLAND_STUB_AT);
        if (address - stub < ARCH_ENTRY_STUB_BYTES)
            return entry_of(planned, i);
    }
    return (struct origin){ 0 };
}

static const struct table *make_table(uintptr_t address, struct origin origin)
{
    static struct trie_node *answers;
    const struct isa *isa = ARCH_ISA_AT(address);
    uint64_t state = (uint64_t)origin.address << 8 | origin.pushed_bytes;
    struct answer *answer = trie_intern(&answers, (const void *)address, state, sizeof *answer);

    if (!answer || !isa->dwarf_spare_register)
        return NULL;
    /* Unwinders look up the byte before a return address. Racing threads write the same bytes. */
    answer->return_address = origin.address + 1;
    const struct table table = {
        .header = { 1, DW_EH_PE_absptr, DW_EH_PE_omit, DW_EH_PE_omit, &answer->table.cie, 0 },
        .cie = { sizeof(struct cie) - 4, 0, 1, 0, 1, 1, isa->dwarf_spare_register, { 0 } },
        .fde = { sizeof(struct fde) - 4,
                 sizeof(struct cie) + 4,
                 address,
                 1,
                 { DW_CFA_def_cfa, isa->dwarf_stack_pointer, origin.pushed_bytes },
                 { DW_CFA_expression, isa->dwarf_spare_register, 1 + sizeof(void *), DW_OP_addr },
                 &answer->return_address,
                 0 },
    };
    return memcpy(&answer->table, &table, sizeof table);
}

/* Our code may lie in a gap between an image's segments, or where a closed image was. */
static struct image *image_holding(uintptr_t address)
{
    struct image *image = image_at(address);

    return image && object_of(image)->map && object_segment_at(object_of(image), address) ? image
                                                                                          : NULL;
}

static const struct table *table_for(uintptr_t address)
{
    if (startup_is_in_module(address))
        return NULL;
    struct image *image = image_holding(address);
    struct origin added =
        image ? (struct origin){ entry_proof_stray_jump(object_of(image), address), 0 }
              : added_code_origin(address);
    if (added.address)
        return make_table(address, added);
    for (const struct planned_object *planned = load_acquire(&planned_objects); planned;
         planned = planned->next) {
        const uint8_t *block = load_acquire(&planned->block);
        struct origin origin = { 0 };
        if (!block || !planned->plan.object->origin_count)
            continue;
        if (address - (uintptr_t)block < planned->plan.object->block_bytes)
            origin = origin_in_block(planned, address - (uintptr_t)block);
        else if (image == &planned->object->image)
            origin = origin_in_object(planned, address - image->bias);
        else if (!image && planned->object->map)
            origin = origin_in_stub(planned, block, address);
        if (origin.address)
            return make_table(address, origin);
    }
    return NULL;
}

ARCH_CALLS_PROGRAM static int visit(uintptr_t visitor, uintptr_t *sought, const struct table *table)
{
    const ElfW(Phdr) headers[] = {
        { .p_type = PT_LOAD, .p_vaddr = *sought, .p_memsz = 1 },
        { .p_type = PT_GNU_EH_FRAME, .p_vaddr = (uintptr_t)table, .p_memsz = sizeof *table },
    };
    struct dl_phdr_info info = { .dlpi_name = "",
                                 .dlpi_phdr = headers,
                                 .dlpi_phnum = COUNT_OF(headers) };

    return ((int (*)(struct dl_phdr_info *, size_t, void *))visitor)(
        &info, offsetof(struct dl_phdr_info, dlpi_adds), sought);
}

bool unwind_answer(const struct callee *callee, struct arch_call *call)
{
    uintptr_t *first = arch_call_argument(call, 0), second = *arch_call_argument(call, 1);
    const struct table *table = NULL;

    if (text_equals(callee->name, "_dl_find_object")) {
        if ((table = table_for(*first))) {
            *(struct found_object *)second =
                (struct found_object){ 0, *first, *first + 1, NULL, table };
            *first = 0;
        }
    } else if (text_equals(callee->name, "dl_iterate_phdr") &&
               text_after(callee_caller_name(callee, call), "libgcc_s")) {
        /* An older libgcc. Its structure starts with the address. */
        if ((table = table_for(*(uintptr_t *)second)))
            *first = visit(*first, (uintptr_t *)second, table);
    }
    return table;
}
