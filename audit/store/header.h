/* The header of the process's recording. Signal-safe after store_open. */
#ifndef AUDITPROF_STORE_HEADER_H
#define AUDITPROF_STORE_HEADER_H

#include "base/compiler.h"
#include "common/recording.h"

/* Offsets count from here. It moves in a forked child: see store_fork. */
INTERNAL struct rec_header *store_header;
/* Whether this is a forked child that writes to its parent's file. */
INTERNAL bool store_is_borrowed;

void store_set_flag(enum rec_header_flag flag);

#endif
