/* libaudprof-plt.so: takes calls from the loader's own PLT trampoline, and changes no code. */
#include "plt.h"

#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "guard/watchers.h"
#include "loader/audit.h"
#include "loader/binding.h"
#include "loader/settings.h"
#include "record/engine.h"
#include "record/slow.h"
#include "store/notes.h"

/* The loader copies this much of the caller's stack, in the hope that it holds all arguments. */
enum { COPIED_STACK_BYTES = 512 };

/* They return twice or on another stack, or unwind from their caller's frame. */
static const char broken_by_exit_hook[] =
    "setjmp _setjmp sigsetjmp __sigsetjmp getcontext swapcontext vfork __vfork clone __clone "
    "syscall __cxa_throw __cxa_rethrow _Unwind_* pthread_exit " ARCH_PLT_UNTIMED;

/* What unwinders import, and what makes libc load one. */
static const char signs_of_unwinding[] = "_dl_find_object dl_iterate_phdr " ARCH_TABLE_FINDER_NAME
                                         "pthread_cancel pthread_exit thrd_exit backtrace ";

static bool exit_hook_is_unsafe;

static const struct return_cell *no_route(uintptr_t return_address)
{
    (void)return_address;
    return NULL;
}

/* The loader's trampoline sees every return, and there is no fast path. */
static uintptr_t direct_route(uintptr_t *owned, uintptr_t target, uintptr_t return_address,
                              uintptr_t word)
{
    (void)owned;
    (void)return_address;
    return word & ROUTE_TIMED ? target : 0;
}

/* The loader does not audit an auditor's calls. */
static uintptr_t no_calibration_stub(uintptr_t *owned, struct callee *callee)
{
    (void)owned;
    (void)callee;
    return 0;
}

static void expect_no_system_calls(void)
{
}

static bool start(void)
{
    if (settings.plan)
        WARN("not recording: AUDITPROF_PLAN needs libaudprof.so, not libaudprof-plt.so");
    return !settings.plan;
}

static bool may_unwind(const struct object *object, struct relocations relocations)
{
    FOR_EACH_RELOCATION (relocation, relocations) {
        const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol->st_shndx == SHN_UNDEF &&
            text_is_among(object->strings + symbol->st_name, signs_of_unwinding))
            return true;
    }
    return false;
}

static void object_opened(struct object *object)
{
    if ((!ARCH_PLT_EXIT_UNWINDS && (may_unwind(object, object->slot_relocations) ||
                                    may_unwind(object, object->data_relocations))) ||
        (ARCH_PLT_EXIT_TRIPS_GUARDS && object_note(object, "GNU", NT_GNU_PROPERTY_TYPE_0)))
        store_relaxed(&exit_hook_is_unsafe, true);
}

static uintptr_t no_stub(struct binding *binding)
{
    (void)binding;
    return 0;
}

static const char *patch_nothing(struct binding *binding, size_t bytes)
{
    (void)binding;
    (void)bytes;
    return "libaudprof-plt.so changes no code";
}

static void finish_nothing(void)
{
}

EXPORTED unsigned la_version(unsigned version)
{
    static const struct engine hooks = {
        .kind = REC_ENGINE_PLT,
        .start = start,
        .object_opened = object_opened,
        .expect_no_system_calls = expect_no_system_calls,
        .stub_for = no_stub,
        .patch_entry = patch_nothing,
        .finish_patching = finish_nothing,
        .route_at = no_route,
        .route = direct_route,
        .calibration_stub = no_calibration_stub,
    };
    return audit_start(&hooks, version);
}

EXPORTED uintptr_t ARCH_SYMBIND(ElfW(Sym) * symbol, unsigned index, uintptr_t *importer,
                                uintptr_t *definer, unsigned *flags, const char *name)
{
    if (!audit_is_import(importer, *flags))
        return audit_look_up(importer, definer, index, name, symbol->st_value);
    struct binding *binding = binding_for_import(audit_object(importer), audit_object(definer),
                                                 index, name, symbol->st_value);
    if (!binding) {
        *flags |= LA_SYMB_NOPLTENTER | LA_SYMB_NOPLTEXIT;
    } else if (*flags & LA_SYMB_NOPLTENTER) {
        /* LD_BIND_NOW or RTLD_NOW: the slot gets the function itself. */
        notes_add(REC_NOTE_NOT_PATCHED, image_record(binding->callee.importer), name);
    } else {
        binding_settle(binding);
        if (text_is_among(name, broken_by_exit_hook))
            binding->callee.flags |= REC_FUNCTION_UNTIMED;
        binding->callee.needs_handler = true;
        callee_prepare(&binding->callee, false);
    }
    return symbol->st_value;
}

/* Near the top of a stack there may be less to read. */
static long stack_bytes_to_copy(uintptr_t sp)
{
    static uintptr_t last_readable_page;
    uintptr_t next_page = align_up(sp, startup.page_bytes);

    /* The loader rounds the size up. */
    if (sp + COPIED_STACK_BYTES + 16 <= next_page || next_page == load_relaxed(&last_readable_page))
        return COPIED_STACK_BYTES;
    if (!system_can_read((const void *)next_page))
        return (long)((next_page - sp) & -16);
    store_relaxed(&last_readable_page, next_page);
    return COPIED_STACK_BYTES;
}

EXPORTED ElfW(Addr) ARCH_PLTENTER(ElfW(Sym) * symbol, unsigned index, uintptr_t *importer,
                                  uintptr_t *definer, arch_plt_registers *registers,
                                  unsigned *flags, const char *name, long *frame_bytes)
{
    struct binding *binding =
        binding_find_import(audit_object(importer), audit_object(definer), index);
    uintptr_t sp = arch_plt_sp(registers);

    (void)flags;
    (void)name;
    if (!binding || !binding->callee.target)
        return symbol->st_value;
    if (load_relaxed(&exit_hook_is_unsafe) && !(binding->callee.flags & REC_FUNCTION_UNTIMED)) {
        binding->callee.flags |= REC_FUNCTION_UNTIMED;
        callee_prepare(&binding->callee, false);
    }
    long copied_bytes = stack_bytes_to_copy(sp);
    struct call call = { .sp = sp, .return_address = arch_plt_return_address(registers) };
    arch_plt_arguments(registers, call.arguments);
    if (binding->is_recorded && slow_enter(&binding->callee, &call) &&
        !(binding->callee.flags & REC_FUNCTION_UNTIMED))
        *frame_bytes = copied_bytes;
    if (binding->policy) {
        struct watched_call watched = { .sp = sp };
        arch_plt_arguments(registers, watched.arguments);
        watchers_run(binding->policy, &watched);
    }
    return symbol->st_value;
}

EXPORTED unsigned ARCH_PLTEXIT(ElfW(Sym) * symbol, unsigned index, uintptr_t *importer,
                               uintptr_t *definer, arch_plt_exit_registers *registers,
                               arch_plt_result *result, const char *name)
{
    (void)symbol;
    (void)index;
    (void)importer;
    (void)definer;
    (void)name;
    slow_leave(arch_plt_sp(registers), arch_plt_return_address(registers), ROUTE_TIMED,
               ARCH_PLT_RESULT(result));
    return 0;
}
