#include "record/slowest.h"

#include "base/clock.h"
#include "record/callers.h"
#include "record/process.h"

enum { PLACES = 64, HALF_LIFE_US = 2000000 };

/* The calls with the highest scores. A score is the logarithm of the duration. */
struct pool {
    bool favours_recent; /* a call then counts as twice as long as one a half-life earlier */
    uint32_t count, lowest;
    uint32_t scores[PLACES];
    struct rec_slow_call *calls[PLACES];
};

/* Idle waits have a pool of their own, so that they crowd out nothing. */
static struct pool ever, lately = { .favours_recent = true }, idle = { .favours_recent = true };
static uint32_t generation;
static bool is_busy;

static uint32_t score_in(const struct pool *pool, const struct rec_slow_call *call)
{
    uint64_t age_ticks = call->began_ticks + call->ticks - store_header->start_ticks;
    uint64_t bonus =
        pool->favours_recent ? age_ticks / (clock_us(HALF_LIFE_US) / HISTOGRAM_ROW_BUCKETS) : 0;

    return histogram_bucket(call->ticks) + (uint32_t)bonus;
}

static struct rec_slow_call *new_place(struct pool *pool)
{
    struct rec_slow_call *place = store_allocate(sizeof *place, STORE_DETAIL);

    if (place) {
        push_atomically(&store_header->slow_calls, &place->next, store_offset(place));
        pool->lowest = pool->count++;
        pool->calls[pool->lowest] = place;
    }
    return place;
}

static bool beats_lowest(const struct pool *pool, const struct rec_slow_call *call)
{
    return load_relaxed(&pool->count) < PLACES ||
           score_in(pool, call) > load_relaxed(&pool->scores[load_relaxed(&pool->lowest)]);
}

static bool enter(struct pool *pool, const struct rec_slow_call *call)
{
    if (!beats_lowest(pool, call))
        return false;
    struct rec_slow_call *place =
        pool->count < PLACES ? new_place(pool) : pool->calls[pool->lowest];
    if (!place)
        return false;
    store_relaxed(&place->context, 0);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *place = (struct rec_slow_call){
        place->next,  0, call->tid, call->flags, call->began_ticks, call->ticks, call->wait_ticks,
        call->caller, 0
    };
    store_release(&place->context, call->context);
    pool->scores[pool->lowest] = score_in(pool, call);
    for (uint32_t i = 0; pool->count == PLACES && i < PLACES; i++)
        if (pool->scores[i] < pool->scores[pool->lowest])
            pool->lowest = i;
    return true;
}

/* A lock that stalls many threads releases them together. The holder may be a parent's thread, or
   one that a signal handler took away, so the wait is bounded. */
static bool lock(void)
{
    enum { TRIES = 4096 };

    for (int i = 0; i < TRIES; i++)
        if (!load_relaxed(&is_busy) && !__atomic_exchange_n(&is_busy, true, __ATOMIC_ACQUIRE))
            return true;
    return false;
}

void slowest_offer(struct thread *thread, struct edge *edge, struct rec_slow_call *call,
                   bool is_idle)
{
    if (load_relaxed(&generation) != process_generation) {
        ever.count = lately.count = idle.count = 0;
        store_relaxed(&generation, process_generation);
        store_release(&is_busy, false);
    }
    if (!(is_idle ? beats_lowest(&idle, call)
                  : beats_lowest(&ever, call) || beats_lowest(&lately, call)))
        return;
    call->caller = callers_of_slow_call(thread, edge, call->ticks);
    if (!lock())
        return;
    if (!enter(is_idle ? &idle : &ever, call) && !is_idle)
        enter(&lately, call);
    store_release(&is_busy, false);
}
