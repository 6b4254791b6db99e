#include "patch/writable.h"

#include "patch/code_patch.h"

enum { MOST_RANGES = 32 };

struct range {
    const struct object *object;
    uintptr_t start, end;
    bool is_writable;
};

/* The one that was asked for last comes first. */
static struct range ranges[MOST_RANGES];
static size_t count;

static void close_last(void)
{
    const struct range *range = &ranges[--count];

    if (range->is_writable)
        code_patch_end(range->object, range->start, range->end);
}

bool writable_open(const struct object *object, uintptr_t start, uintptr_t end)
{
    size_t place = 0;

    while (place < count && ranges[place].start != start)
        place++;
    if (place == count) {
        if (count == MOST_RANGES)
            close_last();
        place = count++;
        ranges[place] = (struct range){ object, start, end, code_patch_begin(start, end) };
    }
    struct range range = ranges[place];
    for (; place; place--)
        ranges[place] = ranges[place - 1];
    ranges[0] = range;
    return range.is_writable;
}

void writable_close_all(void)
{
    while (count)
        close_last();
}
