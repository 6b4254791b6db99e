#include "stubs/handlers.h"

#include "base/startup.h"
#include "base/system.h"
#include "guard/watchers.h"
#include "loader/binding.h"
#include "loader/stand_ins.h"
#include "patch/planned.h"
#include "record/slow.h"
#include "stubs/leaf.h"
#include "stubs/pool.h"
#include "stubs/unwinders.h"

/* A longer function gains little by having no return stub. */
enum { LEAF_BYTES = 512 };

static struct binding *binding_of(struct callee *callee)
{
    return CONTAINER_OF(callee, struct binding, callee);
}

static uintptr_t enter_unrecorded(struct callee *callee, struct arch_call *call)
{
    (void)call;
    return callee->target;
}

static uintptr_t enter_recorded(struct callee *callee, struct arch_call *call)
{
    struct call seen = { .sp = arch_call_sp(call), .return_address = call->return_address };

    for (unsigned i = 0; i < CALL_ARGUMENTS; i++)
        seen.arguments[i] = *arch_call_argument(call, i);
    uintptr_t resume = slow_enter(callee, &seen);
    return resume ? resume : callee->target;
}

static callee_handler *recorder_of(const struct binding *binding)
{
    return binding->is_recorded ? enter_recorded : enter_unrecorded;
}

/* Returns where to resume: at `resume`, unless the watcher wraps the function. */
static uintptr_t watch(struct callee *callee, struct arch_call *call, uintptr_t resume)
{
    static uintptr_t wrappers_route; /* timed functions are wrapped only with no other thread */
    uintptr_t target = callee->target;
    struct watched_call watched = {
        .sp = arch_call_sp(call),
        .is_internal = callee_is_called_internally(callee, stubs_real_return(call->return_address)),
        .target = &target,
    };

    for (unsigned i = 0; i < COUNT_OF(watched.arguments); i++)
        watched.arguments[i] = *arch_call_argument(call, i);
    watchers_run(binding_of(callee)->policy, &watched);
    if (target == callee->target)
        return resume;
    uintptr_t stub = resume == callee->target
                         ? 0
                         : stubs_route(&wrappers_route, target, call->return_address, ROUTE_TIMED);
    return stub ? stub : target;
}

static uintptr_t enter_special(struct callee *callee, struct arch_call *call)
{
    const struct policy *policy = binding_of(callee)->policy;
    uintptr_t resume = recorder_of(binding_of(callee))(callee, call);
    uintptr_t real_return = stubs_real_return(call->return_address);

    if (policy)
        resume = watch(callee, call, resume);
    if (policy && policy->is_asked_for_unwind_tables)
        resume = unwinders_show_module(callee, call, resume);
    if (policy && policy->looks_up_address)
        *arch_call_argument(call, 0) = stand_ins_original(*arch_call_argument(call, 0));
    if ((callee->flags & REC_FUNCTION_UNTIMED) && real_return != call->return_address)
        return arch_call_bypass_stub(call, real_return, resume);
    return resume;
}

static bool is_special(const struct binding *binding)
{
    return binding->policy || (binding->callee.flags & REC_FUNCTION_UNTIMED);
}

/* Code may be execute-only, and in a sandbox there is no asking. */
NOINLINE static bool is_straight(struct callee *callee)
{
    bool is_planned = callee->flags & REC_FUNCTION_PLANNED;
    const uint8_t *code =
        (const uint8_t *)(is_planned ? binding_of(callee)->address : callee->target);
    size_t bytes = MINIMUM(LEAF_BYTES, startup.page_bytes - (uintptr_t)code % startup.page_bytes);
    uint8_t original[LEAF_BYTES];

    if (!ARCH_FINDS_LEAVES || store_header->mode != REC_MODE_SAMPLE || system_is_sealed())
        return false;
    /* Its neighbours' patches stay in the copy, so a tail call to one of them is no leaf's. */
    if (is_planned)
        return planned_original_code(object_of(callee->definer), callee->patched_entry, original,
                                     bytes) &&
               leaf_is_straight(original, bytes);
    return !callee->patched_entry && system_can_read(code) && leaf_is_straight(code, bytes);
}

static uintptr_t enter_first(struct callee *callee, struct arch_call *call)
{
    struct binding *binding = binding_of(callee);
    uint64_t paused_ticks = slow_pause();

    binding_settle(binding);
    callee->needs_handler = policy_needs_handler(binding->policy);
    if (binding->is_recorded)
        callee_prepare(callee, is_straight(callee));
    callee_handler *handler = is_special(binding) ? enter_special : recorder_of(binding);
    stubs_entry(&binding->entry_stub, callee, handler);
    slow_resume(paused_ticks);
    return handler(callee, call);
}

uintptr_t handlers_calibration_stub(uintptr_t *owned, struct callee *callee)
{
    return stubs_entry(owned, callee, enter_recorded);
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
