/* A sandbox allows next to no system call. New functions, sites and depths are used inside it.
   needs: native
   plt: unsafe without the PLT
   each: strict prctl syscall errno trap
   calls: work_add=75793 work_nested=1 work_apply=2258 */
#include "seccomp.h"

static long descend(long depth)
{
    return depth ? work_apply(descend, depth - 1) + 1 : add_from_256_sites(0);
}

static long enter_sandbox(long address)
{
    static const int allowed[] = { SYS_write, SYS_exit, SYS_exit_group, -1 };
    char **argv = (char **)address;
    if (chosen(argv, "strict"))
        return prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
    unsigned refusal = chosen(argv, "errno")  ? SECCOMP_RET_ERRNO | EPERM
                       : chosen(argv, "trap") ? SECCOMP_RET_TRAP
                                              : KILL_PROCESS;
    struct sock_fprog *filter = make_filter(allowed, SECCOMP_RET_ALLOW, refusal);
    if (chosen(argv, "syscall"))
        return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, filter);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    add_times(1);
    SKIP_UNLESS(work_apply(enter_sandbox, (long)argv) == 0, "needs seccomp");
    add_times(10000);
    add_in_65536_contexts(0);
    CHECK(work_nested(descend, 2000) == 2256);
    CHECK(write(STDOUT_FILENO, "confined\n", 9) == 9);
    if (chosen(argv, "strict"))
        syscall(SYS_exit, 0);
    return 0;
}
