#include "cpu/charges.h"

#define OWN_CODE "(own code)"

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

struct ledger {
    struct builder *builder;
    struct profile *profile;
    uint64_t *left_ns; /* for each run */
    struct account *processes;
    struct thread_account *threads;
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
            ns = saturating_round((double)ns * (double)*left_ns / (double)wanted_ns[run]);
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

static void claim_sampled(struct ledger *ledger)
{
    ARRAY_EACH (seen, ledger->builder->sightings) {
        struct thread_account *thread = &ledger->threads[seen->thread];
        thread->is_sampled = true;
        if (seen->node == NO_INDEX)
            add(&account_of(ledger, seen->thread)->seen_own_ns, seen->ns);
        else if (seen->place->kind == PLACE_LOADING)
            add(&account_of(ledger, seen->thread)->seen_loading_ns, seen->ns);
        else if (seen->owner == NO_INDEX)
            add(&thread->explained_ns, seen->ns);
        claim(ledger, seen->thread,
              seen->node == NO_INDEX
                  ? NO_INDEX
                  : builder_line_node(ledger->builder, seen->node, &seen->place->source),
              seen->ns, true);
    }
}

static void claim_calls(struct ledger *ledger)
{
    const struct builder *builder = ledger->builder;
    for (size_t i = 0; i < builder->source->contexts.count; i++) {
        const struct context *context = &builder->source->contexts.items[i];
        uint64_t cpu_ns = figures_cpu_ns(&context->figures);
        add(&ledger->threads[context->thread].explained_ns, cpu_ns);
        claim(ledger, context->thread, builder->homes[i],
              saturating_difference(cpu_ns, builder->owned_ns[i]), false);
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

/* Returns text to free, such as "read in fill_window". */
static char *describe_call(const struct profile *profile, uint32_t index, const char *otherwise,
                           bool with_caller)
{
    if (index == NO_INDEX)
        return format_text("%s", otherwise);
    const struct site *site = &profile->sites.items[index];
    const char *callee = profile->functions.items[site->function].short_name;
    if (with_caller && site->source.mangled)
        return format_text("%s in %s", callee, site->source.short_name);
    return format_text("%s", callee);
}

/* Returns text to free. */
static char *name_gap(const struct profile *profile, const struct breakdown *gap, bool with_callers)
{
    char *from = describe_call(profile, gap->earlier_site, "the start", with_callers);
    char *to = describe_call(profile, gap->site, "the end", with_callers);
    char *name = format_text(OWN_CODE " between %s and %s", from, to);
    free(from);
    free(to);
    return name;
}

static uint32_t gap_node(struct builder *builder, const struct breakdown *gap)
{
    const struct profile *source = builder->source;
    uint32_t index = gap->earlier_site != NO_INDEX ? gap->earlier_site : gap->site;
    const struct site *site = index == NO_INDEX ? NULL : &source->sites.items[index];
    char *name = name_gap(source, gap, true), *short_name = name_gap(source, gap, false);
    uint32_t node =
        builder_named_node(builder, gap->thread, name, short_name, site ? site->object : NO_INDEX);
    free(name);
    free(short_name);
    return site ? builder_line_node(builder, node, &site->source) : node;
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
            claim(ledger, gap->thread, gap_node(ledger->builder, gap),
                  saturating_round((double)gap->figures.self_ns / (double)gaps_ns *
                                   (double)outside_ns[gap->thread]),
                  true);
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
    };
    open_accounts(&ledger);
    ledger.threads = allocate(profile->threads.count, sizeof *ledger.threads);

    claim_sampled(&ledger);
    grant_claims(&ledger);

    claim_calls(&ledger);
    claim_start_up(&ledger);
    claim_between_calls(&ledger);
    grant_claims(&ledger);

    claim_rest_of_processes(&ledger);
    grant_claims(&ledger);
    claim_rest_of_runs(&ledger);
    grant_claims(&ledger);

    ARRAY_FREE(ledger.claims);
    free(ledger.threads);
    free(ledger.processes);
    free(ledger.left_ns);
}
