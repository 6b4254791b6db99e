/* A backtrace from inside nested library calls holds every real frame, in order.
   calls: work_nested=1 work_apply=2
   flags: -rdynamic
   variant: libgcc
   each: call signal thread
   variant: llvm_libunwind
   each: call
   needs: native libunwind.so.1
   flags: -Wl,--no-as-needed -l:libunwind.so.1
   variant: libunwind8
   each: call signal
   needs: native libunwind.so.8
   flags: -Wl,--no-as-needed -l:libunwind.so.8 */
#include "scenario.h"

#include <execinfo.h>
#include <unwind.h>

enum { MAX_FRAMES = 64 };

struct trace {
    void *frames[MAX_FRAMES];
    int count;
};

static char **arguments;

static void print_own_frames(const struct trace *trace)
{
    int printed = 0;
    for (int i = 0; i < trace->count; i++) {
        Dl_info found;
        if (dladdr((char *)trace->frames[i] - 2, &found) && found.dli_sname &&
            (strstr(found.dli_sname, "work_") || strstr(found.dli_sname, "frame_")))
            printed += printf("%s\n", found.dli_sname) > 0;
    }
    CHECK(printed >= 6);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct trace *trace = data;
    trace->frames[trace->count++] = (void *)_Unwind_GetIP(context);
    return trace->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void trace_both_ways(int unused)
{
    struct trace trace = { .count = unused * 0 };
    _Unwind_Backtrace(add_frame, &trace);
    print_own_frames(&trace);
    trace.count = backtrace(trace.frames, MAX_FRAMES);
    print_own_frames(&trace);

    /* This one shows no frame of the module's, and fills a buffer of any size. */
    for (int size = 1; size <= MAX_FRAMES; size++) {
        int count = backtrace(trace.frames, size);
        CHECK(count == (size < trace.count ? size : trace.count));
        for (Dl_info found; count--;)
            CHECK(!dladdr(trace.frames[count], &found) ||
                  !strstr(found.dli_fname, "libaudprof.so"));
    }
}

long frame_inner(long value)
{
    if (chosen(arguments, "signal"))
        raise(SIGUSR1);
    else
        trace_both_ways(0);
    return value + 1;
}

long frame_middle(long value)
{
    return work_nested(frame_inner, value) + 1;
}

NOINLINE void *frame_outer(void *unused)
{
    CHECK(work_apply(frame_middle, 0) == 2);
    return unused;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    arguments = argv;
    on_signal(SIGUSR1, trace_both_ways, 0);
    if (chosen(argv, "thread"))
        in_threads(frame_outer, 1);
    else
        frame_outer(NULL);
    return 0;
}
