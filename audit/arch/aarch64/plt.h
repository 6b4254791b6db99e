/* The loader's PLT hooks on AArch64: see ../x86_64/plt.h. */
#ifndef AUDITPROF_ARCH_PLT_H
#define AUDITPROF_ARCH_PLT_H

#include "arch/arch.h"

#include <link.h>

#define ARCH_PLTENTER la_aarch64_gnu_pltenter
#define ARCH_PLT_RESULT(result) ((result)->lrv_xreg[0])
#define ARCH_PLTEXIT la_aarch64_gnu_pltexit
#define ARCH_PLT_UNTIMED ""
#define ARCH_PLT_EXIT_UNWINDS false
/* The loader returns with `br`. */
#define ARCH_PLT_EXIT_TRIPS_GUARDS aarch64_features.has_bti

typedef La_aarch64_regs arch_plt_registers;
typedef const La_aarch64_regs arch_plt_exit_registers;
typedef La_aarch64_retval arch_plt_result;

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
        arguments[i] = registers->lr_xreg[i];
}

#endif
