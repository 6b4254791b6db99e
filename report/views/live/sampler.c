#include "views/live/sampler.h"

#include "base/clock.h"
#include "profile/summary.h"

struct error *sampler_read(struct sampler *sampler)
{
    uint64_t now_ns = clock_now_ns();
    struct profile *whole;
    TRY(request_read_inputs(sampler->request, DETAIL_THREADS, &whole));
    if (sampler->whole) {
        profile_free(sampler->change);
        sampler->change = profile_new(DETAIL_THREADS);
        profile_merge(sampler->change, whole, 0);
        profile_subtract(sampler->change, sampler->whole);
        sampler->change_ns = now_ns - sampler->read_at_ns;
    }
    profile_free(sampler->whole);
    sampler->whole = whole;
    sampler->read_at_ns = now_ns;
    sampler->is_running = summary_of(whole, NO_INDEX).process_flags & PROCESS_RUNNING;
    return NULL;
}

void sampler_free(struct sampler *sampler)
{
    profile_free(sampler->whole);
    profile_free(sampler->change);
}
