/* System calls without libc, so errno is never touched. They return -errno on failure. All are
   signal-safe. */
#ifndef AUDITPROF_BASE_SYSTEM_H
#define AUDITPROF_BASE_SYSTEM_H

#include "base/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* Where the plain calls are too narrow, the kernel has wide ones under other names. */
#ifdef SYS_mmap2
enum { SYSTEM_MAP_CALL = SYS_mmap2, SYSTEM_MAP_OFFSET_UNIT = 4096 };
enum { SYSTEM_STATUS_CALL = SYS_fstatat64, SYSTEM_USER_CALL = SYS_geteuid32 };
#else
enum { SYSTEM_MAP_CALL = SYS_mmap, SYSTEM_MAP_OFFSET_UNIT = 1 };
enum { SYSTEM_STATUS_CALL = SYS_newfstatat, SYSTEM_USER_CALL = SYS_geteuid };
#endif

#define SYSTEM_CALL(...) SYSTEM_CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSTEM_CALL_PADDED(number, a, b, c, d, e, f, ...) \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

long system_call(long number, long a, long b, long c, long d, long e, long f);

/* From now on every call fails with EPERM without reaching the kernel, because a sandbox may
   punish it with death. */
void system_seal(void);
bool system_is_sealed(void);

struct system_allowance {
    uint8_t calls[64]; /* a bit for each number */
    bool may_make_code;
};

static inline void system_allow(struct system_allowance *allowance, unsigned number)
{
    allowance->calls[number / 8] |= 1 << number % 8;
}

/* The same as sealing, but for all calls outside the allowance, which must stay valid. */
void system_restrict(const struct system_allowance *allowance);

/* Returns NULL on failure. */
void *system_map(void *address, size_t bytes, int protection, int flags, int fd, size_t offset);
void *system_map_zeros(size_t bytes);

/* One of these costs as much as about 50 small pages, and holds 512. */
enum { SYSTEM_HUGE_PAGE_BYTES = 2 << 20 };

/* Zeros that start with a huge page, which is resident already. NULL if the kernel has none. */
void *system_map_huge(size_t bytes);

/* Reads the start of a file and ends it with a NUL. Returns the length. */
long system_read_file(const char *path, char *buffer, size_t capacity);

struct file_status {
    uint64_t inode;
    uint64_t bytes;
    uint32_t mode;
    uint32_t owner;
    uint32_t links;
};

long system_status_at(int folder, const char *path, int flags, struct file_status *status);

static inline long system_status(const char *path, int flags, struct file_status *status)
{
    return system_status_at(AT_FDCWD, path, flags, status);
}

/* True if unsure. */
bool system_can_read(const void *address);
bool system_can_surely_read(const void *address);

/* The soft limit, or SIZE_MAX if there is none. */
size_t system_limit(int resource);
/* RLIMIT_MEMLOCK, or SIZE_MAX if the process is exempt. */
size_t system_lock_limit(void);
uint32_t system_user(void);
uint64_t system_time_ns(int clock);

/* Returns the mask to restore. */
uint64_t system_block_signals(void);
void system_restore_signals(uint64_t mask);

/* Whether this is a user-mode emulator, which accepts any madvise and may do nothing. */
bool system_ignores_advice(void);

/* Tells the sampler that these writable pages will hold code of ours: see common/code_mark.h. */
void system_mark_own_code(void *pages, size_t bytes);

#endif
