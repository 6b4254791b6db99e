/* The ELF note that keeps the module from recording auditprof's own programs. */
#include "common/recording.h"

#include <elf.h>

struct opt_out_note {
    Elf32_Nhdr header;
    char owner[(sizeof RECORDING_OPT_OUT_OWNER + 3) / 4 * 4];
};

__attribute__((section(".note.auditprof"), aligned(4), used))
const struct opt_out_note opt_out_note = {
    .header = { .n_namesz = sizeof RECORDING_OPT_OUT_OWNER, .n_type = RECORDING_OPT_OUT_TYPE },
    .owner = RECORDING_OPT_OUT_OWNER,
};
