#include "guard/inherited_filter.h"

#include "arch/arch.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* The loader has made these to load the module, and libc will make the last. */
static const uint16_t known_calls[] = { SYS_openat,   SYS_read,        SYS_close,    SYS_munmap,
                                        SYS_mprotect, SYSTEM_MAP_CALL, SYS_prlimit64 };

/* Every other call that the module may make under such a filter. */
static const uint16_t tried_calls[] = {
    SYSTEM_STATUS_CALL, SYSTEM_USER_CALL,   SYS_clock_getres,    SYS_clock_gettime, SYS_execve,
    SYS_faccessat,      SYS_fchmod,         SYS_fchmodat,        SYS_flock,         SYS_ftruncate,
    SYS_futex,          SYS_getcwd,         SYS_getdents64,      SYS_getpid,        SYS_getppid,
    SYS_getrusage,      SYS_gettid,         SYS_ioctl,           SYS_lseek,         SYS_madvise,
    SYS_mkdirat,        SYS_mremap,         SYS_munlock,         SYS_nanosleep,     SYS_prctl,
    SYS_readlinkat,     SYS_rt_sigprocmask, SYS_rt_sigtimedwait, SYS_sched_yield,   SYS_statfs,
    SYS_tgkill,         SYS_truncate,       SYS_unlinkat,        SYS_utimensat,     SYS_write,
    SYS_mincore,
};

/* The last trial is of making code. */
enum { TRIALS = COUNT_OF(tried_calls) + 1 };

static const char *after_label(const char *text, const char *label)
{
    const char *rest = NULL;

    while (*text && !(rest = text_after(text++, label)))
        ;
    return rest;
}

/* Before Linux 5.9, only whether there are any. */
static uint64_t count_filters(const char *status_path)
{
    char status[4096];

    system_read_file(status_path, status, sizeof status);
    const char *count = after_label(status, "\nSeccomp_filters:\t");
    count = count ? count : after_label(status, "\nSeccomp:\t");
    return count ? text_take_number(&count) : 0;
}

/* The arguments make each call fail, but a filter sees it first. */
static void try_calls_from(volatile uint32_t *trial)
{
    const uint64_t no_core_file[2] = { 1, 1 }; /* 0 would not stop a pipe to a crash reporter */
    const int code = PROT_READ | PROT_WRITE | PROT_EXEC;

    SYSTEM_CALL(SYS_prlimit64, 0, RLIMIT_CORE, no_core_file, NULL);
    for (; *trial < COUNT_OF(tried_calls); ++*trial)
        SYSTEM_CALL(tried_calls[*trial], -1, -1, -1, -1, -1, -1);
    SYSTEM_CALL(SYS_mprotect, -1, 1, code);
    system_map(NULL, 0, code, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ++*trial;
    SYSTEM_CALL(SYS_exit_group, 0);
}

/* Returns false if there can be no child. It sends no signal when it ends. */
static bool try_in_child(volatile uint32_t *trial)
{
    long child = SYSTEM_CALL(SYS_clone, 0), result = -EINTR;

    if (!child)
        try_calls_from(trial);
    while (child > 0 && result == -EINTR)
        result = SYSTEM_CALL(SYS_wait4, child, NULL, __WALL);
    return result == child;
}

/* A filter that the first process has too is a container's. Those refuse calls without killing,
   and a child for every process in every container would cost too much. This runs before the
   module's other constructors. */
__attribute__((constructor(101))) static void try_filter(void)
{
    uint64_t filters = count_filters("/proc/self/status");
    static struct system_allowance allowance;

    if (!filters || filters == count_filters("/proc/1/status"))
        return;
    volatile uint32_t *trial =
        system_map(NULL, sizeof *trial, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!trial)
        return;
    for (size_t i = 0; i < COUNT_OF(known_calls); i++)
        system_allow(&allowance, known_calls[i]);
    for (uint32_t first = 0; first < TRIALS; first = ++*trial) {
        /* A filter that merely refuses a child is taken to refuse other calls in the same way. */
        if (!try_in_child(trial))
            *trial = TRIALS;
        for (uint32_t i = first; i < MINIMUM(*trial, COUNT_OF(tried_calls)); i++)
            system_allow(&allowance, tried_calls[i]);
        allowance.may_make_code = *trial == TRIALS;
    }
    SYSTEM_CALL(SYS_munmap, trial, sizeof *trial);
    system_restrict(&allowance);
}

/* Runs the filter on a call whose arguments are all zero. An instruction that filters rarely use
   counts as death. */
static bool is_deadly(const struct sock_fprog *filter, int number)
{
    const uint32_t architecture =
        ARCH_ELF_MACHINE | __AUDIT_ARCH_LE | (sizeof(long) == 8 ? __AUDIT_ARCH_64BIT : 0);
    uint32_t value = 0;

    for (size_t at = 0; at < filter->len && system_can_read(&filter->filter[at]); at++) {
        struct sock_filter step = filter->filter[at];
        switch (step.code) {
        case BPF_LD | BPF_W | BPF_ABS:
            value = step.k == offsetof(struct seccomp_data, nr)     ? (uint32_t)number
                    : step.k == offsetof(struct seccomp_data, arch) ? architecture
                                                                    : 0;
            break;
        case BPF_ALU | BPF_AND | BPF_K:
            value &= step.k;
            break;
        case BPF_JMP | BPF_JA:
            at += MINIMUM(step.k, filter->len);
            break;
        case BPF_JMP | BPF_JEQ | BPF_K:
            at += value == step.k ? step.jt : step.jf;
            break;
        case BPF_JMP | BPF_JGT | BPF_K:
            at += value > step.k ? step.jt : step.jf;
            break;
        case BPF_JMP | BPF_JGE | BPF_K:
            at += value >= step.k ? step.jt : step.jf;
            break;
        case BPF_JMP | BPF_JSET | BPF_K:
            at += value & step.k ? step.jt : step.jf;
            break;
        case BPF_RET | BPF_K:
            return (int32_t)step.k < (int32_t)SECCOMP_RET_ERRNO; /* the lowest is the harshest */
        default:
            return true;
        }
    }
    return false; /* the kernel will reject it */
}

void inherited_filter_expect(const struct sock_fprog *filter)
{
    if (startup.auditors && system_can_read(filter) &&
        (is_deadly(filter, SYS_clone) || is_deadly(filter, SYS_wait4)))
        *startup.auditors = '\0';
}
