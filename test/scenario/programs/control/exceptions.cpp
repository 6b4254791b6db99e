/* Exceptions cross library frames, libc's frames and tail calls, are rethrown, and are thrown
   while another unwinds, on two threads and with every unwinder.
   calls: throw_value=1000 rethrow_from=200 work_nested=200 work_jump=200 work_mark=1200
   variant: libgcc
   variant: static_runtime
   flags: -static-libstdc++ -static-libgcc
   variant: not_pie
   flags: -fno-pie -no-pie
   variant: llvm_libunwind
   needs: native libunwind.so.1
   flags: -Wl,--no-as-needed -l:libunwind.so.1
   variant: libunwind8
   needs: native libunwind.so.8
   flags: -Wl,--no-as-needed -l:libunwind.so.8
   variant: static_libunwind
   needs: native libunwind.a
   flags: -no-pie -rdynamic -Wl,--whole-archive -l:libunwind.a -Wl,--no-whole-archive -llzma */
#include "scenario.h"

extern "C" long throw_value(long value);
extern "C" long rethrow_from(work_callback *callback, long value);

static long thrower(long value)
{
    return throw_value(value);
}

static int compare(const void *left, const void *)
{
    return (int)throw_value(*(const long *)left);
}

template <typename Body> static void expect_throw(long value, Body body)
{
    try {
        body();
        CHECK(!"returned");
    } catch (long caught) {
        CHECK(caught == value);
    }
}

struct throws_inside {
    ~throws_inside()
    {
        expect_throw(-1, [] { work_apply(thrower, -1); });
    }
};

static void *throw_all_ways(void *)
{
    for (long i = 0; i < 100; i++) {
        long pair[] = { i, i };
        expect_throw(i, [&] { rethrow_from(thrower, i); });
        expect_throw(i, [&] { work_jump(thrower, i); });
        expect_throw(i, [&] { qsort(pair, 2, sizeof *pair, compare); });
        expect_throw(i, [&] {
            throws_inside guard;
            throw_value(i);
        });
    }
    return nullptr;
}

int main()
{
    /* libunwind 1.8 opens a pipe at its first throw, and two threads that race there get SIGPIPE.
     */
    expect_throw(0, [] { throw 0L; });
    in_threads(throw_all_ways, 2);
}
