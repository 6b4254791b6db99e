#include "stubs/handlers.h"

#include "base/system.h"
#include "guard/watchers.h"
#include "loader/binding.h"
#include "loader/stand_ins.h"
#include "record/careful.h"
#include "stubs/leaf.h"
#include "stubs/locking.h"
#include "stubs/pool.h"
#include "stubs/quick.h"
#include "stubs/unwinders.h"

/* The code in which a leaf must stay. It lies on two pages at most. */
enum { LEAF_BYTES = 4096, LEAF_BYTES_BEFORE_ENTRY = 512 };

static struct binding *binding_of(struct callee *callee)
{
    return CONTAINER_OF(callee, struct binding, callee);
}

static uintptr_t enter_unrecorded(struct callee *callee, struct arch_call *call)
{
    (void)call;
    return callee->target;
}

static uintptr_t enter_special(struct callee *callee, struct arch_call *call)
{
    const struct policy *policy = binding_of(callee)->policy;
    uintptr_t resume = binding_of(callee)->recorder(callee, call);
    uintptr_t real_return = stubs_real_return(call->return_address);

    if (policy && policy->watcher) {
        struct watched_call watched = { .sp = arch_call_sp(call),
                                        .is_internal =
                                            callee_is_called_internally(callee, real_return) };
        for (unsigned i = 0; i < COUNT_OF(watched.arguments); i++)
            watched.arguments[i] = *arch_call_argument(call, i);
        watchers_run(policy->watcher, &watched);
    }
    if (policy && policy->is_asked_for_unwind_tables)
        resume = unwinders_show_module(callee, call, resume);
    if (policy && policy->looks_up_address)
        *arch_call_argument(call, 0) = stand_ins_original(*arch_call_argument(call, 0));
    if (policy && policy->locks_all_memory)
        resume = locking_make_room(callee, call, resume);
    if ((callee->flags & REC_FUNCTION_UNTIMED) && real_return != call->return_address)
        return arch_call_bypass_stub(call, real_return, resume);
    return resume;
}

static bool is_special(const struct binding *binding)
{
    return binding->policy || (binding->callee.flags & REC_FUNCTION_UNTIMED);
}

/* Code may be execute-only, and in a sandbox there is no asking. */
static bool is_leaf(const struct callee *callee)
{
    const uint8_t *code = (const uint8_t *)callee->target - LEAF_BYTES_BEFORE_ENTRY;

    return ARCH_FINDS_LEAVES && system_can_read(code) && system_can_read(code + LEAF_BYTES - 1) &&
           !system_is_sealed() && leaf_is_at(code, LEAF_BYTES, LEAF_BYTES_BEFORE_ENTRY);
}

static callee_handler *choose_recorder(const struct binding *binding)
{
    enum rec_mode mode = binding_mode(binding);

    if (!binding->is_recorded)
        return enter_unrecorded;
    return quick_handler(mode, mode == REC_MODE_SAMPLE && is_leaf(&binding->callee));
}

static uintptr_t enter_first(struct callee *callee, struct arch_call *call)
{
    struct binding *binding = binding_of(callee);
    uint64_t paused_ticks = careful_pause();

    binding_settle(binding);
    binding->recorder = choose_recorder(binding);
    callee_handler *handler = is_special(binding) ? enter_special : binding->recorder;
    stubs_entry(&binding->entry_stub, callee, handler);
    careful_resume(paused_ticks);
    return handler(callee, call);
}

uintptr_t binding_stub(struct binding *binding)
{
    if (!binding)
        return 0;
    uintptr_t stub = stubs_entry(&binding->entry_stub, &binding->callee, enter_first);
    if (!stub)
        add_atomically(&store_header->lost_bindings, 1);
    return stub;
}
