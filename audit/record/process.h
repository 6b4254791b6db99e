/* Lets the slow path notice, with one comparison, that anything about the process has changed. */
#ifndef AUDITPROF_RECORD_PROCESS_H
#define AUDITPROF_RECORD_PROCESS_H

#include "arch/arch.h"
#include "base/compiler.h"

/* The kernel zeroes this page in a forked child. */
struct process_page {
    _Alignas(ARCH_MAX_PAGE_BYTES) uintptr_t epoch;
};

INTERNAL struct process_page process_page;
/* Grows by one in each forked child. */
INTERNAL uint32_t process_generation;
/* 0 if a sandbox hides it. */
INTERNAL uint32_t process_id;

/* Whether the loader has finished starting the program, but for constructors. */
INTERNAL bool process_is_loaded;

void process_start(void);

/* Returns the epoch, after moving a forked child to a recording of its own. Returns 0 if that is
   under way and cannot be waited for. */
uintptr_t process_epoch(void);

/* See threads_forget_addresses. */
void process_new_epoch(void);

/* False in a vfork child, and in a forked one that has no file of its own. */
bool process_owns_recording(void);
void process_expect_borrowers(void);

/* Whether forks go unnoticed without process_look_for_fork. */
bool process_is_blind_to_forks(void);
void process_look_for_fork(void);

#endif
