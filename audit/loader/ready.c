#include "loader/ready.h"

#include "loader/routes.h"
#include "loader/silent_slots.h"
#include "record/process.h"
#include "record/slow.h"

static struct object *pending, **pending_end = &pending;

void ready_take_objects(void)
{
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

/* The link map's private part has a pointer to each dynamic entry, indexed by tag. NULL if it is
   not where some glibc keeps it. */
static ElfW(Dyn) * *dynamic_index(struct link_map *map)
{
    enum { WORDS_SEARCHED = 16 };
    ElfW(Dyn) *strings = map->l_ld, **words = (void *)(map + 1);

    while (strings && strings->d_tag && strings->d_tag != DT_STRTAB)
        strings++;
    for (size_t i = 0; strings && i < WORDS_SEARCHED; i++)
        if (words[i + DT_STRTAB] == strings)
            return words + i;
    return NULL;
}

/* Before glibc 2.41, no hook comes between a dlopen's relocations and its constructors. But the
   loader then runs the opened object's DT_PREINIT_ARRAY, which only programs really have. */
static void hook_into_dlopen(struct object *object)
{
    static void (*const hooks[])(void) = { ready_take_objects };
    static ElfW(Dyn) size = { DT_PREINIT_ARRAYSZ, { sizeof hooks } };
    ElfW(Dyn) **index = dynamic_index(object->map);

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
