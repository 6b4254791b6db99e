#include "profile/idle.h"

#include "common/call_facts.h"

/* A parked thread ran for less than one part in this many of its time. */
enum { PARKED_PARTS = 100 };
enum { POLLS_PER_SLEEP = 8 };

static enum call_role role_of(const struct profile *profile, uint32_t function)
{
    return call_facts_of(profile->functions.items[function].mangled)->role;
}

static bool is_idle(const struct profile *profile, const struct context *context,
                    enum call_role role)
{
    const struct thread *thread = &profile->threads.items[context->thread];
    if (role != ROLE_PLAIN)
        return role == ROLE_IDLES;
    return profile->threads.count > 1 && thread->cpu_ns < thread->active_ns / PARKED_PARTS &&
           context->figures.wait_ns > context->figures.self_ns / 2 &&
           context->figures.calls <= context->figures.unfinished_calls;
}

bool idle_context(const struct profile *profile, const struct context *context)
{
    return is_idle(profile, context, role_of(profile, context->function));
}

/* A thread that polls far more often than it sleeps is an event loop, which a sleep stalls. */
static bool *find_event_loops(const struct profile *profile, const struct call_facts *const *facts)
{
    double *more_polls = allocate(profile->threads.count, sizeof *more_polls);
    ARRAY_EACH (context, profile->contexts) {
        enum awaited awaited = facts[context->function]->awaited;
        if (awaited == AWAITS_EVENTS || awaited == AWAITS_PEERS)
            more_polls[context->thread] += (double)context->figures.calls;
        else if (awaited == AWAITS_TIME)
            more_polls[context->thread] -= (double)context->figures.calls * POLLS_PER_SLEEP;
    }
    bool *is_loop = allocate(profile->threads.count, sizeof *is_loop);
    for (size_t i = 0; i < profile->threads.count; i++)
        is_loop[i] = more_polls[i] > 0;
    free(more_polls);
    return is_loop;
}

bool *idle_contexts(const struct profile *profile)
{
    const struct call_facts **facts = allocate(profile->functions.count, sizeof(void *));
    for (uint32_t i = 0; i < profile->functions.count; i++)
        facts[i] = call_facts_of(profile->functions.items[i].mangled);
    bool *is_event_loop = find_event_loops(profile, facts);
    bool *idle = allocate(profile->contexts.count, sizeof *idle);
    uint64_t *idle_ns = allocate(profile->contexts.count, sizeof *idle_ns);
    for (size_t i = profile->contexts.count; i-- > 0;) {
        const struct context *context = &profile->contexts.items[i];
        idle[i] =
            is_idle(profile, context, facts[context->function]->role) &&
            !(facts[context->function]->awaited == AWAITS_TIME && is_event_loop[context->thread]);
        if (idle[i])
            idle_ns[i] = context->figures.total_ns;
        idle[i] |= idle_ns[i] > context->figures.total_ns / 2;
        if (context->parent != NO_INDEX)
            idle_ns[context->parent] = saturating_sum(idle_ns[context->parent], idle_ns[i]);
    }
    free(idle_ns);
    free(is_event_loop);
    free(facts);
    return idle;
}
