/* libaudprof.so: binds each import to a stub. */
#include "loader/audit.h"
#include "loader/binding.h"
#include "loader/settings.h"
#include "patch/entries.h"
#include "patch/planned.h"
#include "record/slow.h"
#include "stubs/constructors.h"
#include "stubs/handlers.h"
#include "stubs/pool.h"

static bool start(void)
{
    stubs_start();
    settings.recording.planned = planned_start(settings.plan);
    return true;
}

static void object_opened(struct object *object)
{
    planned_apply(object);
    constructors_expect(object);
}

EXPORTED unsigned la_version(unsigned version)
{
    static const struct engine stubs = {
        .kind = REC_ENGINE_STUBS,
        .start = start,
        .object_opened = object_opened,
        .expect_no_system_calls = stubs_expect_no_system_calls,
        .unmap_spare = stubs_unmap_spare,
        .remap_spare = stubs_remap_spare,
        .stub_for = binding_stub,
        .patch_entry = entries_patch,
        .finish_patching = entries_finish,
        .route_at = stubs_route_at,
        .route = stubs_route,
        .calibration_stub = handlers_calibration_stub,
    };
    return audit_start(&stubs, version);
}

/* May run in a signal handler, and twice at once for one slot. */
EXPORTED uintptr_t ARCH_SYMBIND(ElfW(Sym) * symbol, unsigned index, uintptr_t *importer,
                                uintptr_t *definer, unsigned *flags, const char *name)
{
    if (!audit_is_import(importer, *flags))
        return audit_look_up(importer, definer, index, name, symbol->st_value);

    uint64_t paused_ticks = slow_pause();
    uintptr_t stub = binding_stub(binding_for_import(audit_object(importer), audit_object(definer),
                                                     index, name, symbol->st_value));
    slow_resume(paused_ticks);
    return stub ? stub : symbol->st_value;
}
