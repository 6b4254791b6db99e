/* The handlers that stubs run on every call. They take the usual case themselves and hand all else
   to the careful path. Signal-safe. */
#ifndef AUDITPROF_STUBS_QUICK_H
#define AUDITPROF_STUBS_QUICK_H

#include "record/callee.h"

/* A leaf is no call's parent, so its return matters only when it is timed. */
callee_handler *quick_handler(enum rec_mode mode, bool is_leaf);

/* What a cell should lead to. */
stub_thunk *quick_enter_thunk(callee_handler *handler);
stub_thunk *quick_leave_thunk(void);

/* Called by arch_leave_thunk. */
void probe_leave(struct arch_call *call);

#endif
