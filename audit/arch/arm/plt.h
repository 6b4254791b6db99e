/* The loader's PLT hooks on ARMv7: see ../x86_64/plt.h. */
#ifndef AUDITPROF_ARCH_PLT_H
#define AUDITPROF_ARCH_PLT_H

#include "arch/arch.h"

#include <link.h>

#define ARCH_PLTENTER la_arm_gnu_pltenter
#define ARCH_PLT_RESULT(result) ((result)->lrv_reg[0])
#define ARCH_PLTEXIT la_arm_gnu_pltexit
#define ARCH_PLT_UNTIMED ""
#define ARCH_PLT_EXIT_UNWINDS false
#define ARCH_PLT_EXIT_TRIPS_GUARDS false

typedef La_arm_regs arch_plt_registers;
typedef const La_arm_regs arch_plt_exit_registers;
typedef La_arm_retval arch_plt_result;

static inline uintptr_t arch_plt_sp(const arch_plt_registers *registers)
{
    return registers->lr_sp;
}

static inline uintptr_t arch_plt_return_address(const arch_plt_registers *registers)
{
    return registers->lr_lr;
}

static inline void arch_plt_arguments(const arch_plt_registers *registers, uintptr_t arguments[4])
{
    for (int i = 0; i < 4; i++)
        arguments[i] = registers->lr_reg[i];
}

#endif
