/* How much of the folder's file system recordings may take. Programs need shared memory too, and a
   container has little, so half of it is always left free. Signal-safe; one thread at a time. */
#ifndef AUDITPROF_STORE_ROOM_H
#define AUDITPROF_STORE_ROOM_H

#include "base/compiler.h"

/* Returns how much of `bytes` may be taken, in whole pages. The last part of the room is only for
   what is essential, so that one process's details do not cost later ones their counts. */
size_t room_take(size_t bytes, bool is_essential);
bool room_take_file(size_t bytes);

/* Whether the file system, when last asked for room, was one that writes each change to a new
   place. */
bool room_is_copy_on_write(void);

/* Leaves word for the report that this program is not recorded. It takes no room. */
void room_mark_shortage(void);

#endif
