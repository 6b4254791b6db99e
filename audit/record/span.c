#include "record/span.h"

#include "record/engine.h"
#include "record/slow.h"

void span_begin(struct span *span, const char *name, struct image *image, uintptr_t sp,
                uintptr_t return_address)
{
    struct callee *callee = &span->callee;

    if (!callee->name) {
        *callee = (struct callee){ .name = name, .definer = image, .flags = REC_FUNCTION_SPAN };
        callee_prepare(callee, false);
        callee->pace = PACE_EVERY_CALL;
    }
    span->return_address = return_address;
    span->sp =
        slow_enter(callee, &(struct call){ .sp = sp, .return_address = return_address }) ? sp : 0;
}

void span_end(struct span *span)
{
    uintptr_t sp = span->sp;

    span->sp = 0;
    if (sp)
        slow_leave(sp, span->return_address, ROUTE_TIMED, 0);
}

void span_set_function(struct span *span, uintptr_t elf_address)
{
    rec_offset record = span->sp ? store_recall(&span->callee.function->record) : 0;

    if (record)
        store_as_owner(&((struct rec_function *)store_at(record))->address, elf_address);
}

uintptr_t span_highest_sp(void)
{
    const struct thread *thread = fast.tick > 0 ? fast.thread : NULL;

    if (!thread)
        return (uintptr_t)__builtin_frame_address(0);
    const struct edge *current = thread_current(thread);
    return (current == thread->top->edge ? thread->top->sp : (uintptr_t)current->context->sp) - 1;
}
