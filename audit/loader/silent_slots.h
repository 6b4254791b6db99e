/* Before glibc 2.35, auditors hear nothing of the imports that LD_BIND_NOW or RTLD_NOW binds. */
#ifndef AUDITPROF_LOADER_SILENT_SLOTS_H
#define AUDITPROF_LOADER_SILENT_SLOTS_H

/* Puts the engine's stubs into such PLT slots, or names them as unseen. Under the loader's lock,
   when all objects are relocated. */
void silent_slots_replace(void);

#endif
