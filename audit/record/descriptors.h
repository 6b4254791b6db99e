/* What each descriptor is open on. The kernel is asked at its first use, and again after it was
   closed or replaced, so dup, fork and exec need no following. AT_FDCWD is the current folder.
   Signal-safe. */
#ifndef AUDITPROF_RECORD_DESCRIPTORS_H
#define AUDITPROF_RECORD_DESCRIPTORS_H

#include "record/file_name.h"

/* From now on, calls are counted by file. */
void descriptors_start(void);

/* Never NULL. `buffer` is scratch space of FILE_NAME_BYTES_AT_MOST. */
struct file_name *descriptors_name(int descriptor, char *buffer);

/* -1 if the FILE is not on a descriptor. It must be readable. */
int descriptors_of_stream(uintptr_t stream);
bool descriptors_can_read_stream(uintptr_t stream);

/* Before a call that closes or replaces these. */
void descriptors_forget(int first, int last);
/* After any call: another thread may have asked the kernel just before the change. */
void descriptors_forget_again(void);

#endif
