/* Between the hooks that both modules share and each one's own. */
#ifndef AUDITPROF_LOADER_AUDIT_H
#define AUDITPROF_LOADER_AUDIT_H

#include "record/engine.h"
#include "record/object.h"

/* Does the work of la_version. */
unsigned audit_start(const struct engine *chosen, unsigned version);

/* First of all in la_symbind. False for dlsym, whose result the program gets and may compare. */
bool audit_is_import(const uintptr_t *importer, unsigned flags);
/* What to answer then. At start-up it is the loader that asks. */
uintptr_t audit_look_up(const uintptr_t *asker, const uintptr_t *definer, unsigned symbol_index,
                        const char *name, uintptr_t address);

/* Tells a cookie that la_objopen set from the link map that the loader starts it as. */
enum { AUDIT_COOKIE_MARK = 1 };

/* NULL for an object that la_objopen never saw, which dlsym and la_objclose may still name. */
static inline struct object *audit_object(const uintptr_t *cookie)
{
    return *cookie & AUDIT_COOKIE_MARK ? (struct object *)(*cookie - AUDIT_COOKIE_MARK) : NULL;
}

#endif
