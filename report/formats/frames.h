/* One number for each function that a call stack can show: profiled functions and their callers. */
#ifndef AUDITPROF_FORMATS_FRAMES_H
#define AUDITPROF_FORMATS_FRAMES_H

#include "profile/profile.h"

struct frame {
    const char *mangled, *name, *short_name, *library;
    const char *file; /* of a call that it makes, or of a sample; "" if none is known */
};

/* A profiled function's frame has the function's index. */
struct frames {
    struct frame *items;
    size_t count, capacity;
    uint32_t *site_callers; /* the frame of each site's caller */
};

/* Needs resolved sites. The texts are the profile's. */
struct frames frames_of(const struct profile *profile);

void frames_free(struct frames *frames);

#endif
