#include "cpu/charges.h"

#include "cpu/own_code.h"
#include "cpu/weights.h"

#include <string.h>

/* Shorter calls may be off by more than a tenth. */
enum { PRECISE_CALL_NS = 50 };

struct claim {
    uint32_t thread;
    uint32_t node; /* NO_INDEX for our own cost */
    uint64_t ns;
    bool is_estimate;
};

/* What is known of one process. */
struct account {
    uint32_t first_thread;
    uint64_t given_ns;
    uint64_t overhead_ns;                  /* as the recorder estimates it */
    uint64_t seen_own_ns, seen_loading_ns; /* by samples */
};

/* The same of one thread. */
struct thread_account {
    uint64_t explained_ns; /* measured in calls, or sampled outside them */
    uint64_t gaps_ns;
    bool is_sampled;
};

/* The same of one counted function in one run. */
struct function_account {
    uint64_t calls, measured_ns, sampled_ns;
    uint64_t unsampled_ns; /* the sum of what was measured beyond the samples in each context */
};

struct ledger {
    struct builder *builder;
    struct profile *profile;
    uint64_t *left_ns; /* for each run */
    struct account *processes;
    struct thread_account *threads;
    ARRAY(struct function_account) functions;
    struct index_map function_indexes; /* by function and run */
    uint32_t *function_of;             /* for each counted context, its item in `functions` */
    uint64_t sample_ns;                /* what one sample stands for; 0 if there are none */
    ARRAY(struct claim) claims;
};

static void add(uint64_t *sum, uint64_t ns)
{
    *sum = saturating_sum(*sum, ns);
}

static struct account *account_of(const struct ledger *ledger, uint32_t thread)
{
    return &ledger->processes[ledger->profile->threads.items[thread].process];
}

static uint32_t run_of(const struct profile *profile, uint32_t thread)
{
    return profile->processes.items[profile->threads.items[thread].process].run;
}

static void claim(struct ledger *ledger, uint32_t thread, uint32_t node, uint64_t ns,
                  bool is_estimate)
{
    if (ns)
        ARRAY_PUSH(ledger->claims, (struct claim){ thread, node, ns, is_estimate });
}

static void grant_claims(struct ledger *ledger)
{
    struct profile *profile = ledger->profile;
    uint64_t *wanted_ns = allocate(profile->runs.count, sizeof *wanted_ns);
    ARRAY_EACH (claim, ledger->claims)
        add(&wanted_ns[run_of(profile, claim->thread)], claim->ns);
    ARRAY_EACH (claim, ledger->claims) {
        uint32_t run = run_of(profile, claim->thread);
        uint64_t *left_ns = &ledger->left_ns[run], ns = claim->ns;
        if (wanted_ns[run] > *left_ns)
            ns = part_of(*left_ns, ns, wanted_ns[run]);
        wanted_ns[run] = saturating_difference(wanted_ns[run], claim->ns);
        *left_ns = saturating_difference(*left_ns, ns);

        struct thread *thread = &profile->threads.items[claim->thread];
        add(&account_of(ledger, claim->thread)->given_ns, ns);
        add(claim->node == NO_INDEX ? &thread->overhead_ns : &thread->active_ns, ns);
        thread->cpu_ns = thread->active_ns;
        if (claim->node != NO_INDEX)
            builder_add_time(ledger->builder, claim->node, ns,
                             claim->is_estimate || ns != claim->ns);
    }
    ledger->claims.count = 0;
    free(wanted_ns);
}

/* The launcher hears only of the processes that were waited for, and the recorder not of their
   last moments, so the larger figure is the better. */
static void open_accounts(struct ledger *ledger)
{
    struct profile *profile = ledger->profile;
    for (uint32_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        ledger->processes[i] =
            (struct account){ .first_thread = NO_INDEX, .overhead_ns = process->setup_ns };
        add(&ledger->left_ns[process->run], process->cpu_ns);
    }
    for (size_t i = 0; i < profile->runs.count; i++)
        if (ledger->left_ns[i] < profile->runs.items[i].cpu_ns)
            ledger->left_ns[i] = profile->runs.items[i].cpu_ns;
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        struct thread *thread = &profile->threads.items[i];
        struct account *account = account_of(ledger, i);
        const struct process *process = &profile->processes.items[thread->process];
        if (account->first_thread == NO_INDEX || thread->tid == process->pid)
            account->first_thread = i;
        add(&account->overhead_ns, thread->overhead_ns);
        thread->active_ns = thread->cpu_ns = thread->overhead_ns = 0;
    }
    for (uint32_t i = 0; i < profile->processes.count; i++) {
        if (ledger->processes[i].first_thread != NO_INDEX)
            continue;
        ledger->processes[i].first_thread = profile->threads.count;
        ARRAY_PUSH(
            profile->threads,
            (struct thread){ .process = i, .tid = profile->processes.items[i].pid, .name = "" });
    }
}

static void open_function_accounts(struct ledger *ledger)
{
    const struct builder *builder = ledger->builder;
    const struct profile *source = builder->source;
    ledger->function_of = allocate(source->contexts.count, sizeof *ledger->function_of);
    for (size_t i = 0; i < source->contexts.count; i++) {
        const struct context *context = &source->contexts.items[i];
        struct index_key key = { context->function, run_of(source, context->thread), 0 };
        ledger->function_of[i] =
            index_map_intern(&ledger->function_indexes, key, ledger->functions.count);
        if (ledger->function_of[i] >= ledger->functions.count)
            ARRAY_PUSH(ledger->functions, (struct function_account){ 0 });
        struct function_account *account = &ledger->functions.items[ledger->function_of[i]];
        uint64_t cpu_ns = figures_cpu_ns(&context->figures);
        add(&account->calls, context->figures.calls);
        add(&account->measured_ns, cpu_ns);
        add(&account->sampled_ns, builder->owned_ns[i]);
        add(&account->unsampled_ns, saturating_difference(cpu_ns, builder->owned_ns[i]));
        add(&ledger->threads[context->thread].explained_ns, cpu_ns);
    }
}

static const struct function_account *function_account_of(const struct ledger *ledger,
                                                          uint32_t context)
{
    return &ledger->functions.items[ledger->function_of[context]];
}

/* Whether its measured time is better than its samples. Not if those are more than chance explains:
   under millions of short calls, a caller's self time can be lost in their correction. */
static bool is_brief(const struct ledger *ledger, const struct function_account *account)
{
    bool is_precise = account->measured_ns / PRECISE_CALL_NS >= account->calls;
    return account->measured_ns < ledger->sample_ns * (is_precise ? FEW_SAMPLES : 1) &&
           account->sampled_ns / 2 <= account->measured_ns + ledger->sample_ns;
}

static void claim_sampled_cost(struct ledger *ledger)
{
    ARRAY_EACH (seen, ledger->builder->sightings) {
        ledger->threads[seen->thread].is_sampled = true;
        if (seen->node != NO_INDEX)
            continue;
        add(&account_of(ledger, seen->thread)->seen_own_ns, seen->ns);
        claim(ledger, seen->thread, NO_INDEX, seen->ns, true);
    }
}

static void claim_sampled(struct ledger *ledger)
{
    ARRAY_EACH (seen, ledger->builder->sightings) {
        if (seen->node == NO_INDEX)
            continue;
        if (seen->place->kind == PLACE_LOADING)
            add(&account_of(ledger, seen->thread)->seen_loading_ns, seen->ns);
        else if (seen->owner == NO_INDEX)
            add(&ledger->threads[seen->thread].explained_ns, seen->ns);
        uint64_t ns = seen->ns;
        if (seen->owner != NO_INDEX) {
            const struct function_account *owner = function_account_of(ledger, seen->owner);
            if (is_brief(ledger, owner))
                ns = part_of(owner->measured_ns, ns, owner->sampled_ns);
        }
        claim(ledger, seen->thread,
              builder_line_node(ledger->builder, seen->node, &seen->place->source), ns, true);
    }
}

/* A brief function that samples did hit has all of its time from claim_sampled. */
static void claim_calls(struct ledger *ledger, bool brief)
{
    const struct builder *builder = ledger->builder;
    for (uint32_t i = 0; i < builder->source->contexts.count; i++) {
        const struct context *context = &builder->source->contexts.items[i];
        const struct function_account *account = function_account_of(ledger, i);
        if (brief != is_brief(ledger, account) || (brief && account->sampled_ns))
            continue;
        uint64_t unsampled_ns =
            saturating_difference(figures_cpu_ns(&context->figures), builder->owned_ns[i]);
        claim(ledger, context->thread, builder->homes[i],
              part_of(saturating_difference(account->measured_ns, account->sampled_ns),
                      unsampled_ns, account->unsampled_ns),
              false);
    }
}

static void claim_span(struct ledger *ledger, const struct breakdown *span, uint64_t ns)
{
    const char *name = *span->text ? span->text : RECORDING_CONSTRUCTORS;
    uint32_t node = builder_named_node(ledger->builder, span->thread, name, name, span->object);
    struct figures figures = span->figures;
    figures.self_ns = figures.total_ns = figures.wait_ns = 0;
    /* Unnamed constructors were timed in batches. */
    if (strcmp(name, RECORDING_CONSTRUCTORS) != 0)
        figures_add(&ledger->profile->contexts.items[node].figures, &figures);
    claim(ledger, span->thread, node, ns, false);
}

/* Samples, where there are any, already name the code that ran in the spans. */
static void claim_spans(struct ledger *ledger)
{
    const struct profile *source = ledger->builder->source;
    ARRAY_EACH (span, source->breakdowns) {
        if (span->kind != BREAKDOWN_SPAN || ledger->threads[span->thread].is_sampled)
            continue;
        uint64_t ns = figures_cpu_ns(&span->figures);
        uint32_t outer = NO_INDEX;
        if (span->site != NO_INDEX)
            outer = index_map_find(&ledger->function_indexes,
                                   (struct index_key){ source->sites.items[span->site].function,
                                                       run_of(source, span->thread), 0 });
        if (outer >= ledger->functions.count) {
            add(&ledger->threads[span->thread].explained_ns, ns);
        } else {
            uint64_t *measured_ns = &ledger->functions.items[outer].measured_ns;
            *measured_ns = saturating_difference(*measured_ns, ns);
        }
        claim_span(ledger, span, ns);
    }
}

static void claim_start_up(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->profile->processes.count; i++) {
        const struct account *account = &ledger->processes[i];
        uint32_t thread = account->first_thread;
        uint64_t loading_ns = ledger->profile->processes.items[i].loading_ns;
        if (loading_ns > account->seen_loading_ns)
            claim(ledger, thread, builder_loading_node(ledger->builder, thread),
                  loading_ns - account->seen_loading_ns, false);
        claim(ledger, thread, NO_INDEX,
              saturating_difference(account->overhead_ns, account->seen_own_ns), true);
    }
}

static void claim_own_code(struct ledger *ledger, uint32_t thread, const char *name, uint64_t ns)
{
    if (ns)
        claim(ledger, thread, builder_named_node(ledger->builder, thread, name, name, NO_INDEX), ns,
              true);
}

/* Gaps say where a thread's time between calls went only if no samples do. */
static void claim_between_calls(struct ledger *ledger)
{
    const struct profile *source = ledger->builder->source;
    ARRAY_EACH (gap, source->breakdowns)
        if (gap->kind == BREAKDOWN_GAP && !ledger->threads[gap->thread].is_sampled)
            add(&ledger->threads[gap->thread].gaps_ns, gap->figures.self_ns);
    uint64_t *outside_ns = allocate(source->threads.count, sizeof *outside_ns);
    for (uint32_t i = 0; i < source->threads.count; i++) {
        const struct thread_account *thread = &ledger->threads[i];
        outside_ns[i] =
            saturating_difference(source->threads.items[i].cpu_ns, thread->explained_ns);
        if (!thread->gaps_ns)
            claim_own_code(ledger, i, thread->is_sampled ? OWN_CODE " not sampled" : OWN_CODE,
                           outside_ns[i]);
    }
    ARRAY_EACH (gap, source->breakdowns) {
        uint64_t gaps_ns = ledger->threads[gap->thread].gaps_ns;
        if (gap->kind == BREAKDOWN_GAP && gaps_ns)
            claim(ledger, gap->thread, own_code_node(ledger->builder, gap),
                  part_of(outside_ns[gap->thread], gap->figures.self_ns, gaps_ns), true);
    }
    free(outside_ns);
}

static void claim_rest_of_processes(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->profile->processes.count; i++) {
        const struct account *account = &ledger->processes[i];
        claim_own_code(
            ledger, account->first_thread,
            ledger->threads[account->first_thread].is_sampled ? OWN_CODE " not sampled" : OWN_CODE,
            saturating_difference(ledger->profile->processes.items[i].cpu_ns, account->given_ns));
    }
}

/* Each run's first process gets it. */
static void claim_rest_of_runs(struct ledger *ledger)
{
    bool *is_claimed = allocate(ledger->profile->runs.count, sizeof *is_claimed);
    for (size_t i = 0; i < ledger->profile->processes.count; i++) {
        uint32_t run = ledger->profile->processes.items[i].run;
        if (!is_claimed[run])
            claim_own_code(ledger, ledger->processes[i].first_thread,
                           OWN_CODE " in exit, or not profiled", ledger->left_ns[run]);
        is_claimed[run] = true;
    }
    free(is_claimed);
}

void charges_add(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct ledger ledger = {
        .builder = builder,
        .profile = profile,
        .left_ns = allocate(profile->runs.count, sizeof *ledger.left_ns),
        .processes = allocate(profile->processes.count, sizeof *ledger.processes),
        .sample_ns = weights_settle(builder),
    };
    open_accounts(&ledger);
    ledger.threads = allocate(profile->threads.count, sizeof *ledger.threads);
    open_function_accounts(&ledger);

    claim_sampled_cost(&ledger);
    grant_claims(&ledger);

    claim_sampled(&ledger);
    claim_spans(&ledger);
    claim_calls(&ledger, true);
    grant_claims(&ledger);

    claim_calls(&ledger, false);
    claim_start_up(&ledger);
    claim_between_calls(&ledger);
    grant_claims(&ledger);

    claim_rest_of_processes(&ledger);
    grant_claims(&ledger);
    claim_rest_of_runs(&ledger);
    grant_claims(&ledger);

    ARRAY_FREE(ledger.claims);
    ARRAY_FREE(ledger.functions);
    index_map_free(&ledger.function_indexes);
    free(ledger.function_of);
    free(ledger.threads);
    free(ledger.processes);
    free(ledger.left_ns);
}
