/* The loader's hooks that both modules share. The loader holds its lock around all of them. */
#include "loader/audit.h"

#include "base/clock.h"
#include "base/startup.h"
#include "base/text.h"
#include "common/filter.h"
#include "guard/dynamic_tls.h"
#include "guard/early_malloc.h"
#include "guard/restart.h"
#include "guard/static_tls.h"
#include "loader/ready.h"
#include "loader/routes.h"
#include "loader/settings.h"
#include "loader/silent_slots.h"
#include "record/life.h"
#include "record/slow.h"
#include "record/threads.h"
#include "store/folder.h"

enum { ALREADY_LOADED = 0x61756470 };

static bool is_recording;
static bool is_starting = true;
static bool is_exiting;
static bool addresses_were_freed;

/* The module stays loaded even when it records nothing, since merely naming an auditor can leave
   the program short of static TLS. */
unsigned audit_start(const struct engine *chosen, unsigned version)
{
    /* A second copy would count every call again. */
    if (*startup.unused_word == ALREADY_LOADED)
        return 0;
    *startup.unused_word = ALREADY_LOADED;
    engine = chosen;
    silent_slots_expected = version < 2;
    restart_finish();
    return version;
}

static bool start_recording(const struct object *program)
{
    if (object_note(program, RECORDING_OPT_OUT_OWNER, RECORDING_OPT_OUT_TYPE) || !settings_read() ||
        !engine->start() || !folder_open(settings.folder))
        return false;
    clock_start();
    process_start();
    if (!store_open(&settings.recording))
        return false;
    life_start();
    return true;
}

EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie)
{
    /* Auditors that are listed after this one come before the program. */
    if (!image_list() && namespace != LM_ID_BASE)
        return 0;

    uint64_t paused_ticks = slow_pause();
    struct object *object = object_open(map, namespace);
    const char *from;

    *cookie = (uintptr_t)object + AUDIT_COOKIE_MARK;
    if (object && object->is_program)
        is_recording = start_recording(object);
    if (object && is_starting)
        static_tls_make_room(object);
    if (!is_recording)
        return object && is_starting ? LA_FLG_BINDTO : 0; /* for audit_look_up */
    process_epoch();
    if (!object) {
        add_atomically(&store_header->lost_bindings, 1);
        return 0;
    }
    if (addresses_were_freed)
        threads_forget_addresses();
    addresses_were_freed = false;
    from = settings.recording.from;
    object->is_profiled_caller = !from || filter_matches_library(from, object->image.path);
    /* The loader's imports are internals of libc that it borrows. */
    object->is_audited = object->is_loader;
    if (!object->is_loader)
        engine->object_opened(object);
    ready_expect(object, is_starting);
    slow_resume(paused_ticks);
    if (!is_starting)
        ready_time_dlopen(object, (uintptr_t)__builtin_return_address(0));
    return LA_FLG_BINDTO | (object->is_loader ? 0 : LA_FLG_BINDFROM);
}

/* Before glibc 2.35 the loader does not announce it, though IFUNCs choose its code. */
static void open_vdso(void)
{
    for (struct link_map *map = object_program()->map; map; map = map->l_next)
        if (startup.vdso && map->l_addr == startup.vdso && !image_at(startup.vdso))
            object_open(map, LM_ID_BASE);
}

EXPORTED void la_activity(uintptr_t *cookie, unsigned activity)
{
    (void)cookie;
    if (activity == LA_ACT_DELETE)
        ready_end_dlopen();
    if (activity != LA_ACT_CONSISTENT || !image_list())
        return;
    if (is_starting) {
        *startup.unused_word = 0;
        early_malloc_end();
    }
    if (is_starting && is_recording) {
        open_vdso();
        ready_take_objects();
        life_mark_loaded();
    }
    is_starting = false;
    if (is_exiting)
        life_mark_end(true);
}

EXPORTED unsigned la_objclose(uintptr_t *cookie)
{
    struct object *object = is_recording ? audit_object(cookie) : NULL;

    if (!object || !object->map)
        return 0;
    if (object->is_program) {
        is_exiting = true;
        life_mark_end(true);
    }
    object_close(object);
    addresses_were_freed = true;
    return 0;
}

bool audit_is_import(const uintptr_t *importer, unsigned flags)
{
    if (flags & LA_SYMB_DLSYM)
        return false;
    store_relaxed(&audit_object(importer)->is_audited, true);
    return true;
}

uintptr_t audit_look_up(const uintptr_t *asker, const uintptr_t *definer, unsigned symbol_index,
                        const char *name, uintptr_t address)
{
    if (is_recording && !is_starting)
        return routes_look_up(audit_object(asker), audit_object(definer), symbol_index, address);
    if (is_starting && text_equals(name, "calloc"))
        return early_malloc_guard_calloc(address);
    return is_starting && text_equals(name, "realloc") ? dynamic_tls_guard_realloc(address)
                                                       : address;
}
