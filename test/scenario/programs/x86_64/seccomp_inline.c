/* A sandbox is entered by a system call instruction of the program's own, not through libc. New
   sites and paths are used inside it.
   needs: native
   calls: work_add=65537
   plt: unsafe when prctl is called through the GOT */
#include "seccomp.h"

int main(void)
{
    static const int allowed[] = { SYS_write, SYS_exit_group, -1 };
    add_times(1);
    struct sock_fprog *filter = make_filter(allowed, SECCOMP_RET_ALLOW, KILL_PROCESS);
    long result = SYS_seccomp;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(SECCOMP_SET_MODE_FILTER), "S"(0), "d"(filter)
                     : "rcx", "r11", "memory");
    SKIP_UNLESS(result == 0, "needs seccomp");
    add_in_65536_contexts(0);
    return 0;
}
