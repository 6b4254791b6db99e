#include "guard/watch_descriptors.h"

#include "base/system.h"
#include "record/descriptors.h"

static void forget(int descriptor)
{
    descriptors_forget(descriptor, descriptor);
}

void watch_close(const struct watched_call *call)
{
    forget((int)call->arguments[0]);
}

void watch_dup2(const struct watched_call *call)
{
    forget((int)call->arguments[1]);
}

/* The close inside this and the next is seen only where libc's entries are patched. */
void watch_fclose(const struct watched_call *call)
{
    if (descriptors_can_read_stream(call->arguments[0]))
        forget(descriptors_of_stream(call->arguments[0]));
}

/* A DIR starts with its descriptor. */
void watch_closedir(const struct watched_call *call)
{
    const int *folder = (const int *)call->arguments[0];

    if (system_can_read(folder))
        forget(*folder);
}

void watch_chdir(const struct watched_call *call)
{
    (void)call;
    forget(AT_FDCWD);
}

void watch_close_many(const struct watched_call *call)
{
    (void)call;
    descriptors_forget(0, INT32_MAX);
}
