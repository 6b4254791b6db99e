/* A thread's record in version 1, whose times were corrected as they were recorded. */
#ifndef AUDITPROF_FILES_VERSION1_THREAD_H
#define AUDITPROF_FILES_VERSION1_THREAD_H

#include "files/recording_parser.h"

/* Adds the thread record and its contexts to a process, and returns the thread's index. */
uint32_t version1_add_thread(struct parser *parser, rec_offset offset, uint32_t process);

#endif
