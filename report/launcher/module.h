/* The audit modules that belong to this launcher. */
#ifndef AUDITPROF_LAUNCHER_MODULE_H
#define AUDITPROF_LAUNCHER_MODULE_H

#include "base/error.h"
#include "common/recording.h"

/* Call it once any plan is in the environment. Finds the module relative to the running program,
   and puts it last in LD_AUDIT, in place of any other auditprof module there. `*path` is text to
   free. */
struct error *module_activate(enum rec_engine engine, char **path);

/* Takes it out of LD_AUDIT again. */
void module_deactivate(void);

#endif
