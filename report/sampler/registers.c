#include "sampler/registers.h"

#include "base/memory.h"

#include <link.h>

/* The linker's name for this program's own header. */
extern const ElfW(Ehdr) __ehdr_start;

static const uint8_t x86_64_numbers[] = {
    0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15
};

static const struct register_set sets[] = {
    { EM_X86_64, 0xff01ff, 17, x86_64_numbers, .fp = 6, .sp = 7, .pc = 16, UINT64_MAX },
    { EM_AARCH64, 0x1ffffffff, 33, NULL, .fp = 29, .sp = 31, .pc = 32, 0xffffffffffff },
    { EM_ARM, 0xffff, 16, NULL, .fp = 11, .sp = 13, .pc = 15, 0xfffffffe },
};

const struct register_set *registers_native(void)
{
    for (size_t i = 0; i < LENGTH_OF(sets); i++)
        if (sets[i].machine == __ehdr_start.e_machine)
            return &sets[i];
    return NULL;
}
