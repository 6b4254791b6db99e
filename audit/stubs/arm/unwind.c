/* Unwinds a return stub's frame. EHABI's opcodes cannot read a cell, so a personality routine does.

   The ABI's _Unwind_VRS_Get and _Unwind_VRS_Set are out of reach: the module links nothing, and the
   program's unwinder may be a hidden, static copy. So this knows the context of both unwinders that
   call personalities. */
#include "arch/arch.h"

#include <unwind.h>

enum { PC = 15, LLVM_REGISTER_IP = -1, INDEX_ENTRY_BYTES = 8 };

union context;
typedef _Unwind_Reason_Code personality(_Unwind_State state, _Unwind_Control_Block *exception,
                                        union context *context);

/* unw_proc_info_t */
struct llvm_frame {
    uintptr_t start, end, language_data;
    personality *handler;
    uintptr_t global_pointer, flags, format, table_bytes;
    void *table;
    uintptr_t extra;
};

struct llvm_cursor_methods {
    void (*destructors[2])(void);
    bool (*has_register)(void *cursor, int number);
    uintptr_t (*get_register)(void *cursor, int number);
    void (*set_register)(void *cursor, int number, uintptr_t value);
    void (*others[4])(void);
    void (*get_frame)(void *cursor, struct llvm_frame *frame);
    void (*more_others[3])(void);
    void (*find_frame_of_ip)(void *cursor, bool is_return_address);
};

union context {
    struct {
        uint32_t demand_save_flags; /* 0, or all ones but for some of the low five bits */
        uintptr_t r[16];
    } libgcc;
    const struct llvm_cursor_methods *llvm;
};

/* The linker's. */
__attribute__((visibility("hidden"))) extern const char __exidx_start[], __exidx_end[];

const void *arm_find_own_table(uintptr_t address, int *entry_count)
{
    (void)address;
    *entry_count = ((uintptr_t)__exidx_end - (uintptr_t)__exidx_start) / INDEX_ENTRY_BYTES;
    return __exidx_start;
}

static uintptr_t caller_of(uintptr_t stub_address)
{
    uintptr_t cell = (stub_address & -ARCH_RETURN_STUB_BYTES) + ARCH_STUB_BLOCK_BYTES;

    return ((const struct return_cell *)cell)->return_address;
}

static _Unwind_Reason_Code unwind_for_llvm(_Unwind_State state, _Unwind_Control_Block *exception,
                                           union context *context)
{
    const struct llvm_cursor_methods *cursor = context->llvm;
    struct llvm_frame caller;

    cursor->set_register(context, LLVM_REGISTER_IP,
                         caller_of(cursor->get_register(context, LLVM_REGISTER_IP)));
    cursor->find_frame_of_ip(context, true);
    if (state != _US_UNWIND_FRAME_STARTING)
        return _URC_CONTINUE_UNWIND;

    /* It knows the catching frame by its stack pointer, which the stub shares with its caller, and
       aborts if that frame says to go on. So the two must act as one. */
    cursor->get_frame(context, &caller);
    exception->pr_cache.fnstart = caller.start;
    exception->pr_cache.ehtp = caller.table;
    exception->pr_cache.additional = caller.flags;
    return caller.handler(state, exception, context);
}

_Unwind_Reason_Code arm_return_stub_personality(_Unwind_State state,
                                                _Unwind_Control_Block *exception,
                                                union context *context)
{
    uint32_t flags = context->libgcc.demand_save_flags;

    if (flags != 0 && ~flags >= 1 << 5)
        return unwind_for_llvm(state, exception, context);
    context->libgcc.r[PC] = caller_of(context->libgcc.r[PC]);
    return _URC_CONTINUE_UNWIND;
}
