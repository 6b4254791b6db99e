#include "base/system.h"

#include "arch/arch.h"
#include "common/code_mark.h"

#include <linux/futex.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { LARGEST_ERRNO = 4095, NO_SUCH_ADVICE = 0x7fff };

/* No real mask has SIGKILL. */
#define NOT_BLOCKED UINT64_MAX

static bool sealed;
static const struct system_allowance *allowed; /* NULL if all is */

static bool is_allowed(unsigned long number, long protection)
{
    bool makes_code =
        number == SYS_mprotect
            ? protection & PROT_EXEC
            : number == SYSTEM_MAP_CALL && protection & PROT_EXEC && protection & PROT_WRITE;

    return number < sizeof allowed->calls * 8 && allowed->calls[number / 8] >> number % 8 & 1 &&
           (!makes_code || allowed->may_make_code);
}

void system_restrict(const struct system_allowance *allowance)
{
    allowed = allowance;
}

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (system_is_sealed() || (allowed && !is_allowed(number, c)))
        return -EPERM;
    return arch_syscall(number, a, b, c, d, e, f);
}

void system_seal(void)
{
    store_release(&sealed, true);
}

bool system_is_sealed(void)
{
    return load_acquire(&sealed);
}

void *system_map(void *address, size_t bytes, int protection, int flags, int fd, size_t offset)
{
    unsigned long result = SYSTEM_CALL(SYSTEM_MAP_CALL, address, bytes, protection, flags, fd,
                                       offset / SYSTEM_MAP_OFFSET_UNIT);
    return result >= -(unsigned long)LARGEST_ERRNO ? NULL : (void *)result;
}

void *system_map_zeros(size_t bytes)
{
    return system_map(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static char *map_aligned(size_t bytes, size_t alignment)
{
    char *mapped = system_map_zeros(bytes + alignment);
    char *start = (char *)align_up((uintptr_t)mapped, alignment);

    if (mapped) {
        SYSTEM_CALL(SYS_munmap, mapped, start - mapped);
        SYSTEM_CALL(SYS_munmap, start + bytes, mapped + alignment - start);
    }
    return start;
}

void *system_map_huge(size_t bytes)
{
    static bool was_refused;
    char *start = load_relaxed(&was_refused) ? NULL : map_aligned(bytes, SYSTEM_HUGE_PAGE_BYTES);
    unsigned char is_resident = 0;

    if (!start)
        return NULL;
    if (!SYSTEM_CALL(SYS_madvise, start, bytes, MADV_HUGEPAGE)) {
        store_relaxed(start, 0);
        SYSTEM_CALL(SYS_mincore, start + SYSTEM_HUGE_PAGE_BYTES / 2, 1, &is_resident);
    }
    if (is_resident & 1)
        return start;
    store_relaxed(&was_refused, true);
    SYSTEM_CALL(SYS_munmap, start, bytes);
    return NULL;
}

long system_read_file(const char *path, char *buffer, size_t capacity)
{
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    long length = fd;

    if (fd >= 0) {
        length = SYSTEM_CALL(SYS_read, fd, buffer, capacity - 1);
        SYSTEM_CALL(SYS_close, fd);
    }
    buffer[MAXIMUM(length, 0)] = '\0';
    return length;
}

long system_status_at(int folder, const char *path, int flags, struct file_status *status)
{
    struct stat64 found = { 0 };
    long result = SYSTEM_CALL(SYSTEM_STATUS_CALL, folder, path, &found, flags);

    *status = (struct file_status){ found.st_ino, found.st_size, found.st_mode, found.st_uid,
                                    found.st_nlink };
    return result;
}

/* The kernel compares the word before it wakes and moves no waiters at all. */
static long try_reading(const void *address)
{
    uintptr_t word = (uintptr_t)address & -sizeof(uint32_t);
    return word ? SYSTEM_CALL(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, word, 0) : -EFAULT;
}

bool system_can_read(const void *address)
{
    return try_reading(address) != -EFAULT;
}

bool system_can_surely_read(const void *address)
{
    long result = try_reading(address);
    return result >= 0 || result == -EAGAIN;
}

size_t system_limit(int resource)
{
    uint64_t limits[2] = { UINT64_MAX };

    SYSTEM_CALL(SYS_prlimit64, 0, resource, NULL, limits);
    return MINIMUM(limits[0], SIZE_MAX);
}

/* Whether the limit binds depends on capabilities and namespaces, so this tries to exceed it. */
size_t system_lock_limit(void)
{
    size_t limit = system_limit(RLIMIT_MEMLOCK);
    void *excess = limit == SIZE_MAX ? NULL
                                     : system_map(NULL, limit + 1, PROT_NONE,
                                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);

    if (excess)
        SYSTEM_CALL(SYS_munmap, excess, limit + 1);
    return excess ? SIZE_MAX : limit;
}

uint32_t system_user(void)
{
    return SYSTEM_CALL(SYSTEM_USER_CALL);
}

uint64_t system_time_ns(int clock)
{
    struct {
        unsigned long seconds, nanoseconds;
    } time = { 0 };

    SYSTEM_CALL(SYS_clock_gettime, clock, &time);
    return time.seconds * UINT64_C(1000000000) + time.nanoseconds;
}

uint64_t system_block_signals(void)
{
    /* These come from our own instructions or a full stack, and would kill if they were blocked. */
    uint64_t all = ~(UINT64_C(1) << (SIGSYS - 1) | UINT64_C(1) << (SIGTRAP - 1) |
                     UINT64_C(1) << (SIGSEGV - 1));
    uint64_t old = NOT_BLOCKED;

    SYSTEM_CALL(SYS_rt_sigprocmask, SIG_BLOCK, &all, &old, sizeof all);
    return old;
}

/* Even if another thread has sealed meanwhile, or this one would never get a signal again. */
void system_restore_signals(uint64_t mask)
{
    if (mask != NOT_BLOCKED)
        arch_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask, 0, 0);
}

bool system_ignores_advice(void)
{
    static enum { UNKNOWN, HEEDS, IGNORES } answer;

    if (answer == UNKNOWN)
        answer = SYSTEM_CALL(SYS_madvise, 0, 0, NO_SUCH_ADVICE) == 0 ? IGNORES : HEEDS;
    return answer == IGNORES;
}

void system_mark_own_code(void *pages, size_t bytes)
{
    if (SYSTEM_CALL(SYS_mprotect, pages, bytes, CODE_MARK_PROTECTION) == 0)
        SYSTEM_CALL(SYS_mprotect, pages, bytes, PROT_READ | PROT_WRITE);
}
