#include "stubs/unwinders.h"

#include "base/startup.h"
#include "base/text.h"
#include "patch/planned_unwind.h"

/* Unwinders keep the address that they seek near the start of a structure on their stack. */
enum { SEARCHED_WORDS = 3, NEAR_STACK_BYTES = 16 << 10 };
/* The header and its one entry. */
enum { PLAIN_TABLE_BYTES = 20 };
enum { LEAST_CURSOR_WORDS = 127 };

typedef int object_visitor(struct dl_phdr_info *info, size_t size, void *data);

INTERNAL char _end[];

static bool is_in_module(uintptr_t address)
{
    return address >= (uintptr_t)&__ehdr_start && address < (uintptr_t)_end;
}

static bool is_imported_by(const struct callee *callee, const char *file_names)
{
    return text_is_among(text_file_name(callee->importer->path), file_names);
}

/* A stack is littered with old addresses in the module, but not with one just before a return
   point: only an unwinder computes that. */
static bool is_sought_address(uintptr_t word, bool is_unwinder)
{
    uintptr_t offset = word - (uintptr_t)arch_return_area;

    if (is_unwinder)
        return is_in_module(word);
    return offset < ARCH_RETURN_AREA_BYTES &&
           offset % ARCH_RETURN_STUB_BYTES == ARCH_RETURN_POINT - 1;
}

/* Returns where the caller keeps an address in the module, or NULL. Everyone but an unwinder must
   see the same objects as without the module. */
static const uintptr_t *sought_address(const struct callee *callee, const uintptr_t *data,
                                       uintptr_t sp)
{
    bool is_unwinder = is_imported_by(callee, "libgcc_s* libunwind* ");

    if ((uintptr_t)data - sp > NEAR_STACK_BYTES || (uintptr_t)data % sizeof *data)
        return NULL;
    for (int i = 0; i < SEARCHED_WORDS; i++)
        if (is_sought_address(data[i], is_unwinder))
            return &data[i];
    return NULL;
}

ARCH_CALLS_PROGRAM static int visit_module(const struct callee *callee, object_visitor *visitor,
                                           uintptr_t *data, const uintptr_t *sought)
{
    uintptr_t base = (uintptr_t)&__ehdr_start, plain_table = (uintptr_t)ARCH_PLAIN_UNWIND_TABLE;
    const ElfW(Phdr) plain_headers[] = {
        { .p_type = PT_LOAD, .p_memsz = (uintptr_t)_end - base },
        { .p_type = PT_GNU_EH_FRAME, .p_vaddr = plain_table - base, .p_memsz = PLAIN_TABLE_BYTES },
    };
    struct dl_phdr_info info = {
        .dlpi_addr = base,
        .dlpi_name = "libaudprof.so",
        .dlpi_phdr = (const void *)(base + __ehdr_start.e_phoff),
        .dlpi_phnum = __ehdr_start.e_phnum,
    };
    /* libgcc's structure starts with the address, as only libunwind.so.8's does too. */
    bool is_libgcc = sought == data && !is_imported_by(callee, "libunwind* ");

    if (plain_table && !is_libgcc &&
        *sought - (uintptr_t)arch_return_area < ARCH_RETURN_AREA_BYTES) {
        info.dlpi_phdr = plain_headers;
        info.dlpi_phnum = COUNT_OF(plain_headers);
    }
    /* Without the load counts, unwinders neither consult nor disturb their caches. */
    return visitor(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
}

static int return_argument(int result)
{
    return result;
}

uintptr_t unwinders_show_module(const struct callee *callee, struct arch_call *call,
                                uintptr_t resume)
{
    if (planned_unwind_answer(callee, call))
        return (uintptr_t)return_argument;
    if (text_equals(callee->name, "_dl_find_object"))
        return resume;
    if (text_is_among(callee->name, ARCH_TABLE_FINDER_NAME))
        return is_in_module(*arch_call_argument(call, 0)) ? (uintptr_t)ARCH_OWN_TABLE_FINDER
                                                          : resume;

    uintptr_t *visitor = arch_call_argument(call, 0);
    uintptr_t *data = (uintptr_t *)*arch_call_argument(call, 1);
    const uintptr_t *sought = sought_address(callee, data, arch_call_sp(call));
    int result = sought ? visit_module(callee, (object_visitor *)*visitor, data, sought) : 0;

    if (!result)
        return resume;
    *visitor = result;
    return (uintptr_t)return_argument;
}

void unwinders_protect_cells(uintptr_t *cursor)
{
    static __thread uintptr_t copy;

    for (int i = 0; i < LEAST_CURSOR_WORDS; i++) {
        uintptr_t offset = cursor[i] - (uintptr_t)arch_return_area;
        if (offset < ARCH_RETURN_AREA_BYTES && offset / ARCH_STUB_BLOCK_BYTES % 2 &&
            offset % ARCH_RETURN_STUB_BYTES == offsetof(struct return_cell, return_address)) {
            copy = *(const uintptr_t *)cursor[i];
            cursor[i] = (uintptr_t)&copy;
        }
    }
}
