#include "guard/watch_confinement.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/system.h"
#include "guard/inherited_filter.h"
#include "guard/inline_calls.h"
#include "record/engine.h"
#include "record/life.h"
#include "record/threads.h"
#include "store/extent.h"
#include "store/rate.h"

#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <sys/resource.h>

enum { SANDBOX_HEAP_BYTES = 8 << 20, LIMITED_HEAP_BYTES = 256 << 10 };

static void stop_timing(void)
{
    life_mark_end(false);
    store_set_flag(REC_TIMING_STOPPED);
    clock_stop();
}

/* A filter may answer any system call with death, so the module makes none from here on. Strict
   mode also forbids the counter. */
static void enter_sandbox(bool is_strict)
{
    if (!system_is_sealed()) {
        rate_measure();
        extent_expect_no_system_calls();
        heap_reserve(SANDBOX_HEAP_BYTES);
        slots_expect_no_system_calls();
        engine->expect_no_system_calls();
    }
    if (is_strict || !clock_uses_counter)
        stop_timing();
    system_seal();
}

static void enter_filter(uintptr_t filter)
{
    inherited_filter_expect((const void *)filter);
    enter_sandbox(false);
}

void watch_prctl(const struct watched_call *call)
{
    int option = (int)call->arguments[0], value = (int)call->arguments[1];

    if (option == PR_SET_SECCOMP && value == SECCOMP_MODE_STRICT)
        enter_sandbox(true);
    else if (option == PR_SET_SECCOMP && call->arguments[2])
        enter_filter(call->arguments[2]);
    /* This comes before a filter, and is the last sign of one that will not pass through libc. */
    if (option == PR_SET_NO_NEW_PRIVS && !system_is_sealed() && inline_calls_beside("prctl"))
        enter_sandbox(false);
    if (option == PR_SET_TSC && value == PR_TSC_SIGSEGV)
        stop_timing();
}

/* Libraries probe for support with calls that are bound to fail. */
void watch_seccomp(const struct watched_call *call)
{
    unsigned operation = call->arguments[0], flags = call->arguments[1];
    uintptr_t filter = call->arguments[2];

    if (operation == SECCOMP_SET_MODE_STRICT && !flags && !filter)
        enter_sandbox(true);
    else if (operation == SECCOMP_SET_MODE_FILTER && filter)
        enter_filter(filter);
}

void watch_lost_path(const struct watched_call *call)
{
    (void)call;
    extent_expect_no_path();
}

void watch_new_user(const struct watched_call *call)
{
    if (system_user() == 0)
        watch_lost_path(call);
}

/* The soft limit comes first, and its low word does in either width. */
static void watch_limit(int resource, const unsigned long *soft_limit)
{
    if (!system_can_read(soft_limit) || *soft_limit == (unsigned long)RLIM_INFINITY)
        return;
    if (resource == RLIMIT_FSIZE)
        extent_expect_no_path();
    if (resource == RLIMIT_AS)
        extent_expect_address_limit(*soft_limit);
    if (resource == RLIMIT_AS || resource == RLIMIT_DATA)
        heap_reserve(LIMITED_HEAP_BYTES);
}

void watch_setrlimit(const struct watched_call *call)
{
    watch_limit((int)call->arguments[0], (const void *)call->arguments[1]);
}

void watch_prlimit(const struct watched_call *call)
{
    if ((uint32_t)call->arguments[0] == 0 || (uint32_t)call->arguments[0] == process_id)
        watch_limit((int)call->arguments[1], (const void *)call->arguments[2]);
}
