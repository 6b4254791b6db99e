/* Takes all the code between a function's lowest and highest jump targets for its own. That needs
   no memory of where it has been, and a neighbour's calls can only make the answer no. */
#include "stubs/leaf.h"

#include "arch/leaf_step.h"
#include "base/compiler.h"

/* Decodes from `*lowest` until control can go no higher, and widens the range to every target. */
static bool sweep(const uint8_t *code, int64_t bytes, int64_t *lowest, int64_t *highest)
{
    struct leaf_step step;

    for (int64_t at = *lowest; at <= *highest; at += step.bytes) {
        if (at < 0 || *highest >= bytes || !arch_leaf_step(code + at, bytes - at, &step))
            return false;
        *lowest = MINIMUM(*lowest, at + step.jump);
        *highest = MAXIMUM(*highest, at + step.jump);
        if (step.goes_on)
            *highest = MAXIMUM(*highest, at + step.bytes);
    }
    return true;
}

bool leaf_is_at(const uint8_t *code, size_t bytes, size_t entry)
{
    int64_t lowest = (int64_t)entry, highest = lowest, start;

    do {
        start = lowest;
        if (!sweep(code, (int64_t)bytes, &lowest, &highest))
            return false;
    } while (lowest < start);
    return true;
}
