#include "formats/frames.h"

static uint32_t intern_frame(struct frames *frames, struct index_map *map, struct frame frame)
{
    struct index_key key = { (uintptr_t)frame.mangled, (uintptr_t)frame.library, 0 };
    uint32_t index = index_map_intern(map, key, frames->count);
    if (index >= frames->count)
        ARRAY_PUSH(*frames, frame);
    else if (!*frames->items[index].file)
        frames->items[index].file = frame.file;
    return index;
}

struct frames frames_of(const struct profile *profile)
{
    struct frames frames = { .site_callers = allocate(profile->sites.count, sizeof(uint32_t)) };
    struct index_map map = { 0 };
    ARRAY_EACH (function, profile->functions) {
        intern_frame(&frames, &map,
                     (struct frame){ function->mangled, function->name, function->short_name,
                                     function->library, "" });
    }
    for (size_t site = 0; site < profile->sites.count; site++) {
        const struct site_source *caller = &profile->sites.items[site].source;
        frames.site_callers[site] =
            intern_frame(&frames, &map,
                         (struct frame){ caller->mangled, caller->name, caller->short_name,
                                         caller->library, caller->file });
    }
    ARRAY_EACH (context, profile->contexts)
        if (context->line && frames.items && !*frames.items[context->function].file)
            frames.items[context->function].file = context->file;
    index_map_free(&map);
    return frames;
}

void frames_free(struct frames *frames)
{
    free(frames->site_callers);
    ARRAY_FREE(*frames);
}
