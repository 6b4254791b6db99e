#include "guard/watch_code.h"

#include "record/object.h"

#include <sys/mman.h>

void watch_mprotect(const struct watched_call *call)
{
    bool makes_writable_code = call->arguments[2] & PROT_WRITE && call->arguments[2] & PROT_EXEC;
    struct image *image = makes_writable_code ? image_at(call->arguments[0]) : NULL;

    if (image)
        store_relaxed(&object_of(image)->is_hooked, true);
}
