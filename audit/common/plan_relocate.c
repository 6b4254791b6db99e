#include "plan.h"

typedef uint32_t __attribute__((may_alias, aligned(1))) loose_u32;

static bool fits(int64_t value, unsigned bits)
{
    int64_t limit = (int64_t)1 << (bits - 1);
    return -limit <= value && value < limit;
}

/* Encoding T4 of B, with its first halfword in the low bits. */
static uint32_t thumb_branch(uint32_t distance)
{
    uint32_t sign = distance >> 24 & 1;
    uint32_t j1 = (~distance >> 23 & 1) ^ sign;
    uint32_t j2 = (~distance >> 22 & 1) ^ sign;
    uint32_t first = 0xf000 | sign << 10 | (distance >> 12 & 0x3ff);
    uint32_t second = 0x9000 | j1 << 13 | j2 << 11 | (distance >> 1 & 0x7ff);
    return first | second << 16;
}

bool plan_relocate(uint8_t *field, enum plan_relocation_kind kind, uint64_t place, uint64_t target)
{
    loose_u32 *word = (loose_u32 *)field;
    uint64_t distance = target - place;

    switch (kind) {
    case PLAN_X86_REL32:
        *word = distance - 4;
        return fits(distance - 4, 32);
    case PLAN_X86_COPIED:
        distance += (int32_t)*word;
        *word = distance;
        return fits(distance, 32);
    case PLAN_A64_BRANCH:
        *word = 0x14000000 | (distance >> 2 & 0x3ffffff);
        return fits(distance, 28);
    case PLAN_A64_PAGE:
        distance = (target >> 12) - (place >> 12);
        *word = (*word & 0x9f00001f) | (distance & 3) << 29 | (distance >> 2 & 0x7ffff) << 5;
        return fits(distance, 21);
    case PLAN_ARM_BRANCH:
        *word = 0xea000000 | ((distance - 8) >> 2 & 0xffffff);
        return fits(distance - 8, 26);
    case PLAN_THUMB_BRANCH:
        *word = thumb_branch(distance - 4);
        return fits(distance - 4, 25);
    default:
        return false;
    }
}
