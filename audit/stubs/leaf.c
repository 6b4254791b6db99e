#include "stubs/leaf.h"

#include "arch/leaf_step.h"
#include "base/compiler.h"

/* Takes all the code up to the highest jump target for the function's own. That needs no memory of
   where it has been, and a neighbour's code can only make the answer no. */
bool leaf_is_straight(const uint8_t *code, size_t bytes)
{
    struct leaf_step step;

    for (int64_t at = 0, highest = 0; at <= highest; at += step.bytes) {
        if (highest >= (int64_t)bytes || !arch_leaf_step(code + at, bytes - at, &step) ||
            step.jump < 0)
            return false;
        highest = MAXIMUM(highest, at + step.jump);
        if (step.goes_on)
            highest = MAXIMUM(highest, at + step.bytes);
    }
    return true;
}
