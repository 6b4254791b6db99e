#include "arch/leaf_step.h"

bool arch_leaf_step(const uint8_t *code, size_t available, struct leaf_step *step)
{
    return leaf_step_with(instruction_decode_aarch64, code, available, step);
}
