/* A seccomp filter outlives exec, and may kill the program for a system call of the module's. A
   process cannot read its filter, so a child tries each call, and the module then does without
   those that were deadly. */
#ifndef AUDITPROF_GUARD_INHERITED_FILTER_H
#define AUDITPROF_GUARD_INHERITED_FILTER_H

#include <linux/filter.h>

/* For a filter that the program is about to install. If that would kill even for starting the
   child, programs that are executed under it do not get the module. */
void inherited_filter_expect(const struct sock_fprog *filter);

#endif
