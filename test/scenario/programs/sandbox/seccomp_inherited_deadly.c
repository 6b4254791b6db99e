/* A program starts under a filter that kills for system calls which it does not make itself.
   needs: native
   plt: unsafe when the filter is installed through the GOT
   variant: survivable
   each: madvise truncate flock getrusage statfs readlinkat code
   calls: work_add=2
   unseen: work_add
   variant: fatal
   each: ftruncate clone several
   declines: because it can make no file, or cannot find out */
#include "seccomp.h"

static struct sock_fprog *filter_against_code(void)
{
    static struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    static struct sock_fprog filter = { sizeof code / sizeof *code, code };
    SKIP_UNLESS(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "needs seccomp");
    return &filter;
}

/* Before glibc 2.34, libpthread sets the signal mask as the program starts. */
#if __GLIBC_PREREQ(2, 34)
#define SIGNAL_MASK SYS_rt_sigprocmask
#else
#define SIGNAL_MASK (-1)
#endif

static struct sock_fprog *chosen_filter(char **argv)
{
    static const struct {
        const char *name;
        int numbers[8];
    } deadly[] = {
        { "madvise", { SYS_madvise, -1 } },
        { "truncate", { SYS_truncate, -1 } },
        { "flock", { SYS_flock, -1 } },
        { "getrusage", { SYS_getrusage, -1 } },
        { "statfs", { SYS_statfs, -1 } },
        { "readlinkat", { SYS_readlinkat, -1 } },
        { "ftruncate", { SYS_ftruncate, -1 } },
        { "clone", { SYS_clone, -1 } },
        { "several", { SYS_clone, SYS_wait4, SYS_madvise, SYS_getpid, SIGNAL_MASK, -1 } },
    };
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++)
        if (chosen(argv, deadly[i].name))
            return make_filter(deadly[i].numbers, KILL_PROCESS, SECCOMP_RET_ALLOW);
    return filter_against_code();
}

int main(int argc, char **argv)
{
    add_times(1);
    if (argc > 2)
        return 0;
    SKIP_UNLESS(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, chosen_filter(argv)) == 0,
                "needs seccomp");
    return execl(argv[0], argv[0], argv[1], "confined", NULL);
}
