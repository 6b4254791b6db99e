/* Times work of the loader's as a call, although no stub sees it begin or end. Signal-safe. */
#ifndef AUDITPROF_RECORD_SPAN_H
#define AUDITPROF_RECORD_SPAN_H

#include "record/callee.h"

/* Zeroed at first. It may begin again after it has ended. */
struct span {
    struct callee callee;
    uintptr_t sp; /* 0 unless it is in progress */
    uintptr_t return_address;
};

/* Calls that are made with a stack pointer below `sp` are inside it. */
void span_begin(struct span *span, const char *name, struct image *image, uintptr_t sp,
                uintptr_t return_address);
/* On the same thread. Does nothing unless it is in progress. */
void span_end(struct span *span);

/* Says which function of its image the span stands for; 0 for none. */
void span_set_function(struct span *span, uintptr_t elf_address);

/* An `sp` for a span that holds all calls until it ends. */
uintptr_t span_highest_sp(void);

#endif
