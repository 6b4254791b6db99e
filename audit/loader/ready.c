#include "loader/ready.h"

#include "loader/routes.h"
#include "loader/silent_slots.h"
#include "record/process.h"
#include "record/slow.h"
#include "record/span.h"

static struct object *pending, **pending_end = &pending;
static struct span loading;
static bool is_in_dlopen;

void ready_time_dlopen(const struct object *object, uintptr_t loader_address)
{
    struct image *loader = image_at(loader_address);
    ElfW(Dyn) **index = object_dynamic_index(object);
    bool is_first = !is_in_dlopen;

    is_in_dlopen = true;
    /* Without the hook, the end would pass unseen. */
    if (is_first && loader && index && index[DT_PREINIT_ARRAY] == &object->ready_hook &&
        store_header->mode != REC_MODE_COUNT)
        span_begin(&loading, RECORDING_DLOPEN, loader, span_highest_sp(), loader_address);
}

void ready_end_dlopen(void)
{
    is_in_dlopen = false;
    span_end(&loading);
}

void ready_take_objects(void)
{
    ready_end_dlopen();
    uint64_t paused_ticks = slow_pause();

    process_epoch();
    routes_find(pending);
    for (; pending; pending = pending->next_pending) {
        if (pending->map && !pending->is_loader)
            silent_slots_replace(pending);
        pending->is_ready = true;
        pending->is_pending = false;
    }
    pending_end = &pending;
    slow_resume(paused_ticks);
}

/* Before glibc 2.41, no hook comes between a dlopen's relocations and its constructors. But the
   loader then runs the opened object's DT_PREINIT_ARRAY, which only programs really have. */
static void hook_into_dlopen(struct object *object)
{
    static void (*const hooks[])(void) = { ready_take_objects };
    static ElfW(Dyn) size = { DT_PREINIT_ARRAYSZ, { sizeof hooks } };
    ElfW(Dyn) **index = object_dynamic_index(object);

    if (!index || index[DT_PREINIT_ARRAY])
        return;
    object->ready_hook = (ElfW(Dyn)){ DT_PREINIT_ARRAY, { (uintptr_t)hooks - object->image.bias } };
    index[DT_PREINIT_ARRAY] = &object->ready_hook;
    index[DT_PREINIT_ARRAYSZ] = &size;
}

void ready_expect(struct object *object, bool is_starting)
{
    if (!is_starting)
        hook_into_dlopen(object);
    /* It is still listed after a dlopen that failed. */
    if (object->is_pending)
        return;
    object->is_pending = true;
    object->next_pending = NULL;
    *pending_end = object;
    pending_end = &object->next_pending;
}
