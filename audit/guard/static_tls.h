/* With any auditor, the loader sizes static TLS before it has seen the program's libraries, and
   then refuses those that need much of it. This starts the program again with enough. */
#ifndef AUDITPROF_GUARD_STATIC_TLS_H
#define AUDITPROF_GUARD_STATIC_TLS_H

#include "record/object.h"

/* For each object that is loaded at start-up. May not return. */
void static_tls_make_room(struct object *object);

#endif
