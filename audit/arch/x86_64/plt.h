/* The loader's PLT hooks on x86-64. */
#ifndef AUDITPROF_ARCH_PLT_H
#define AUDITPROF_ARCH_PLT_H

#include <link.h>
#include <stdint.h>

#define ARCH_PLTENTER la_x86_64_gnu_pltenter
#define ARCH_PLT_RESULT(result) ((result)->lrv_rax)
#define ARCH_PLTEXIT la_x86_64_gnu_pltexit
/* More names, each followed by a space, that break under the exit hook here. */
#define ARCH_PLT_UNTIMED "__tls_get_addr "
/* Whether unwinders can pass the frame that the loader builds for the exit hook. */
#define ARCH_PLT_EXIT_UNWINDS true
/* Whether returning from that frame faults in code that has guarded branch targets. */
#define ARCH_PLT_EXIT_TRIPS_GUARDS false

/* As the two hooks declare them. */
typedef La_x86_64_regs arch_plt_registers;
typedef const La_x86_64_regs arch_plt_exit_registers;
typedef La_x86_64_retval arch_plt_result;

/* Where the arguments on the stack begin. */
static inline uintptr_t arch_plt_sp(const arch_plt_registers *registers)
{
    return registers->lr_rsp + sizeof(uintptr_t);
}

static inline uintptr_t arch_plt_return_address(const arch_plt_registers *registers)
{
    return *(const uintptr_t *)registers->lr_rsp;
}

static inline void arch_plt_arguments(const arch_plt_registers *registers, uintptr_t arguments[4])
{
    arguments[0] = registers->lr_rdi;
    arguments[1] = registers->lr_rsi;
    arguments[2] = registers->lr_rdx;
    arguments[3] = registers->lr_rcx;
}

#endif
