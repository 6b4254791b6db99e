#include "stubs/unwinders.h"

#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "patch/unwind.h"

/* Unwinders keep the address that they seek near the start of a structure on their stack. */
enum { SEARCHED_WORDS = 3, NEAR_STACK_BYTES = 16 << 10 };
/* The header and its one entry. */
enum { PLAIN_TABLE_BYTES = 20 };
/* From the start of libunwind's cursor to its description of the frame, at most. */
enum { CURSOR_WORDS = 256 };
/* These follow its copy of the return address, and may hold anything. */
enum { UNSET_WORDS = 3 };

typedef int object_visitor(struct dl_phdr_info *info, size_t size, void *data);

static bool is_near_on_stack(uintptr_t address, uintptr_t sp)
{
    return address - sp <= NEAR_STACK_BYTES && address % sizeof(uintptr_t) == 0;
}

/* A stack is littered with old addresses in the module, but not with one just before a return
   point: only an unwinder computes that. */
static bool is_sought_address(uintptr_t word, bool is_unwinder)
{
    uintptr_t offset = word - (uintptr_t)arch_return_area;

    if (is_unwinder)
        return startup_is_in_module(word);
    return offset < ARCH_RETURN_AREA_BYTES &&
           offset % ARCH_RETURN_STUB_BYTES == ARCH_RETURN_POINT - 1;
}

/* Returns where the caller keeps an address in the module, or NULL. Everyone but an unwinder must
   see the same objects as without the module. */
static const uintptr_t *sought_address(const char *caller, const uintptr_t *data)
{
    bool is_unwinder = text_is_among(caller, "libgcc_s* libunwind* ");

    for (int i = 0; i < SEARCHED_WORDS; i++)
        if (is_sought_address(data[i], is_unwinder))
            return &data[i];
    return NULL;
}

/* It starts with the address, as libgcc's does, whose next word may hold anything. But libunwind
   zeroes its result, and gives that the format -1. */
static bool is_libunwinds_search(const uintptr_t *data)
{
    enum { RESULT_WORD = 3, FORMAT_WORD = 8 };

    return data[1] && !data[RESULT_WORD] && data[FORMAT_WORD] == UINT32_MAX;
}

ARCH_CALLS_PROGRAM static int visit_module(object_visitor *visitor, uintptr_t *data,
                                           const uintptr_t *sought)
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
    bool is_libgcc = sought == data && !is_libunwinds_search(data);

    if (plain_table && !is_libgcc &&
        *sought - (uintptr_t)arch_return_area < ARCH_RETURN_AREA_BYTES) {
        info.dlpi_phdr = plain_headers;
        info.dlpi_phnum = COUNT_OF(plain_headers);
    }
    /* Without the load counts, unwinders neither consult nor disturb their caches. */
    return visitor(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
}

static bool is_return_address_cell(uintptr_t word)
{
    uintptr_t offset = word - (uintptr_t)arch_return_area;

    return offset < ARCH_RETURN_AREA_BYTES && offset / ARCH_STUB_BLOCK_BYTES % 2 &&
           offset % ARCH_RETURN_STUB_BYTES == offsetof(struct return_cell, return_address);
}

/* libunwind resumes a frame by writing to where it found the return address. Above a stub that is
   a cell, which all threads share. No unwind rule can name a place that is both writable and the
   thread's own, so this points the cursor at its own copy of the address instead.

   libunwind looks up each frame before it resumes there. It passes the byte before the return
   address, and a pointer into the cursor, past the copy and the places of saved registers. */
static void protect_cells(const uintptr_t *data, uintptr_t sp)
{
    uintptr_t *end = (uintptr_t *)data[1], *copy = NULL, return_address = data[0] + 1;

    if (!is_near_on_stack(data[1], sp) || end <= data || !system_can_read(end))
        return;
    for (uintptr_t *word = end - MINIMUM(end - data, CURSOR_WORDS); word < end; word++)
        if (*word == return_address && (!copy || word > copy + UNSET_WORDS))
            copy = word;
    for (uintptr_t *place = copy; copy && place < end; place++)
        if (is_return_address_cell(*place) && *(const uintptr_t *)*place == return_address)
            *place = (uintptr_t)copy;
}

static int return_argument(int result)
{
    return result;
}

uintptr_t unwinders_show_module(const struct callee *callee, struct arch_call *call,
                                uintptr_t resume)
{
    if (unwind_answer(callee, call))
        return (uintptr_t)return_argument;
    if (text_equals(callee->name, "_dl_find_object"))
        return resume;
    if (text_is_among(callee->name, ARCH_TABLE_FINDER_NAME))
        return startup_is_in_module(*arch_call_argument(call, 0)) ? (uintptr_t)ARCH_OWN_TABLE_FINDER
                                                                  : resume;

    uintptr_t *visitor = arch_call_argument(call, 0);
    uintptr_t *data = (uintptr_t *)*arch_call_argument(call, 1);
    if (!is_near_on_stack((uintptr_t)data, arch_call_sp(call)))
        return resume;
    protect_cells(data, arch_call_sp(call));
    const uintptr_t *sought = sought_address(callee_caller_name(callee, call), data);
    int result = sought ? visit_module((object_visitor *)*visitor, data, sought) : 0;

    if (!result)
        return resume;
    *visitor = result;
    return (uintptr_t)return_argument;
}
