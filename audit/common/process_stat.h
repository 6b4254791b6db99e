/* The fields of /proc/PID/stat that the module and the programs use. */
#ifndef AUDITPROF_COMMON_PROCESS_STAT_H
#define AUDITPROF_COMMON_PROCESS_STAT_H

#include <stdint.h>

/* Enough of the file for these fields. */
enum { PROCESS_STAT_BYTES = 512 };

struct process_stat {
    char state;      /* such as R, S, T for stopped, or Z for ended */
    uint32_t parent; /* as that /proc numbers processes */
    uint32_t threads;
    uint64_t birth; /* in hundredths of a second since boot */
};

/* Fields that the text lacks are 0. */
struct process_stat process_stat_parse(const char *text);

#endif
