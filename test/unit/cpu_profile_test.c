/* Samples and counted calls, joined: see cpu/cpu_profile.h and cpu/waits.h. */
#include "cpu/cpu_profile.h"
#include "cpu/waits.h"
#include "files/saved.h"
#include "profile/samples.h"
#include "profile/summary.h"
#include "unit/unit.h"

#define MS UINT64_C(1000000)

enum { PROGRAM, LIBC, PID = 7, START = 1000, MEMCPY_ENTRY = 0x900 };

/* One process, whose main thread is thread 0 and sampled thread 0. */
static struct profile *begin(uint64_t wall_ns, uint64_t cpu_ns, uint64_t thread_cpu_ns)
{
    struct profile *profile = profile_new(DETAIL_THREADS);
    profile_add_run(profile, 0,
                    &(struct run){ .input_count = 1, .wall_ns = wall_ns, .cpu_ns = cpu_ns });
    profile_add_process(profile, &(struct process){ .pid = PID,
                                                    .count = 1,
                                                    .start_unix_ns = START,
                                                    .program = "/bin/job",
                                                    .cpu_ns = cpu_ns });
    profile_add_thread(profile,
                       &(struct thread){ .tid = PID, .count = 1, .cpu_ns = thread_cpu_ns });
    samples_add_thread(profile, &(struct sampled_thread){ 0, PID, PID, START, "/bin/job", "job" });
    profile_add_object(profile, "/bin/job", "");
    profile_add_object(profile, "/lib/libc.so.6", "");
    return profile;
}

/* Returns the site, whose return address is `from`. */
static uint32_t count(struct profile *profile, uint32_t thread, const char *name, uint64_t from,
                      uint64_t calls, uint64_t cpu_ns, uint64_t wait_ns)
{
    uint64_t entry = strcmp(name, "memcpy") == 0 ? MEMCPY_ENTRY : 0;
    uint32_t site = profile_add_site(
        profile, &(struct site){ .function = profile_add_function(profile, name, LIBC, 0, entry),
                                 .tail_caller = NO_INDEX,
                                 .return_address = from });
    profile_add_context(profile, thread, NO_INDEX, site,
                        &(struct figures){ .calls = calls,
                                           .self_ns = cpu_ns + wait_ns,
                                           .total_ns = cpu_ns + wait_ns,
                                           .wait_ns = wait_ns,
                                           .flags = FIGURES_TIMED | FIGURES_SPLIT });
    return site;
}

static uint32_t sample_place(struct profile *profile, uint32_t parent, struct place place,
                             uint64_t ms)
{
    profile->runs.items[0].sample_count += ms;
    place.source.library = profile->objects.items[place.object].name;
    return samples_add(profile,
                       &(struct sample){ 0, parent, samples_add_place(profile, &place), ms * MS });
}

/* Functions begin at multiples of 0x100. */
static uint32_t sample(struct profile *profile, uint32_t parent, const char *name, uint32_t object,
                       uint64_t address, uint64_t ms)
{
    return sample_place(profile, parent,
                        (struct place){ .object = object,
                                        .address = address,
                                        .entry = address & ~UINT64_C(0xff),
                                        .source.mangled = name },
                        ms);
}

/* Of the function, under the given caller or with NULL under any. Has no histogram. */
static struct figures figures_of(const struct profile *profile, const char *name,
                                 const char *grandparent)
{
    struct figures sum = { 0 };
    const struct context *contexts = profile->contexts.items;
    ARRAY_EACH (context, profile->contexts) {
        uint32_t above = context->parent == NO_INDEX ? NO_INDEX : contexts[context->parent].parent;
        const char *found =
            above == NO_INDEX ? "" : profile->functions.items[contexts[above].function].name;
        if (strcmp(profile->functions.items[context->function].name, name) == 0 &&
            (!grandparent || strcmp(found, grandparent) == 0))
            figures_add(&sum, &context->figures);
    }
    return sum;
}

static uint64_t self_of(const struct profile *profile, const char *name)
{
    return figures_of(profile, name, NULL).self_ns;
}

START_TEST(without_samples_the_recorder_accounts_for_all)
{
    struct profile *source = begin(500 * MS, 100 * MS, 80 * MS);
    source->processes.items[0].loading_ns = 10 * MS;
    source->threads.items[0].overhead_ns = 6 * MS;
    uint32_t read = count(source, 0, "read", 0x110, 5, 20 * MS, 400 * MS);
    uint32_t write = count(source, 0, "write", 0x120, 5, 0, 0);
    profile_add_breakdown(
        source,
        &(struct breakdown){ BREAKDOWN_GAP, 0, write, read, NO_INDEX, 0, "", { .self_ns = 3 } });
    profile_add_breakdown(
        source,
        &(struct breakdown){ BREAKDOWN_GAP, 0, read, NO_INDEX, NO_INDEX, 0, "", { .self_ns = 1 } });
    struct profile *cpu = cpu_profile_charged(source);
    ck_assert_uint_eq(self_of(cpu, "read"), 20 * MS);
    ck_assert_uint_eq(self_of(cpu, "(loading)"), 10 * MS);
    ck_assert_uint_eq(self_of(cpu, "(own code) between read and write"), 45 * MS);
    ck_assert_uint_eq(self_of(cpu, "(own code) between the start and read"), 15 * MS);
    ck_assert_uint_eq(summary_of(cpu, NO_INDEX).total_ns, 94 * MS);
    ck_assert_uint_eq(summary_of(cpu, NO_INDEX).overhead_ns, 6 * MS);
    ck_assert_ptr_null(cpu_profile_stacks(source));
    profile_free(cpu);
    profile_free(source);
}

START_TEST(hidden_kernel_time_goes_to_the_call_that_was_measured)
{
    struct profile *source = begin(100 * MS, 100 * MS, 95 * MS);
    count(source, 0, "write", 0x110, 1, 55 * MS, 0);
    sample(source, NO_INDEX, "main", PROGRAM, 0x108, 40);
    sample_place(source, NO_INDEX, (struct place){ .kind = PLACE_PROFILER }, 5);
    struct profile *cpu = cpu_profile_charged(source);
    ck_assert_uint_eq(self_of(cpu, "main"), 40 * MS);
    ck_assert_uint_eq(self_of(cpu, "write"), 55 * MS);
    ck_assert_uint_eq(summary_of(cpu, NO_INDEX).overhead_ns, 5 * MS);
    profile_free(cpu);
    profile_free(source);
}

START_TEST(work_in_the_shadow_of_stubs_is_given_back)
{
    static const struct {
        uint64_t calls, given_ms;
    } cases[] = { { 0, 0 }, { 16000000, 8 }, { 200000000, 20 } };
    struct profile *source = begin(100 * MS, 100 * MS, 60 * MS);
    source->threads.items[0].overhead_ns = 40 * MS;
    count(source, 0, "abs", 0x110, cases[_i].calls, 0, 0);
    sample(source, NO_INDEX, "main", PROGRAM, 0x108, 30);
    sample(source, NO_INDEX, "parse", PROGRAM, 0x208, 10);
    sample_place(source, NO_INDEX, (struct place){ .kind = PLACE_PROFILER }, 60);
    struct profile *cpu = cpu_profile_charged(source);
    ck_assert_uint_eq(self_of(cpu, "main"), 3 * self_of(cpu, "parse"));
    ck_assert_uint_eq(summary_of(cpu, NO_INDEX).total_ns, (40 + cases[_i].given_ms) * MS);
    ck_assert_uint_eq(summary_of(cpu, NO_INDEX).overhead_ns, (60 - cases[_i].given_ms) * MS);
    profile_free(cpu);
    profile_free(source);
}

START_TEST(the_recorder_overrules_a_stray_sample_but_not_many)
{
    uint64_t samples = _i ? 50 : 1;
    struct profile *source = begin(200 * MS, 200 * MS, 0);
    count(source, 0, "write", 0x110, 5, MS / 10, 0);
    uint32_t caller = sample(source, NO_INDEX, "main", PROGRAM, 0x10f, 40);
    sample(source, caller, "write", LIBC, 0x508, samples);
    struct profile *cpu = cpu_profile_charged(source);
    ck_assert_uint_eq(self_of(cpu, "write"), _i ? samples * MS : MS / 10);
    profile_free(cpu);
    profile_free(source);
}

/* `copy` calls memcpy, whose variant calls a helper; `often` and `seldom` call `copy`. */
static struct profile *two_callers(void)
{
    struct profile *source = begin(40 * MS, 40 * MS, 40 * MS);
    count(source, 0, "memcpy", 0x310, 100, 80 * MS, 0);
    uint32_t often = sample(source, NO_INDEX, "often", PROGRAM, 0x10f, 0);
    uint32_t seldom = sample(source, NO_INDEX, "seldom", PROGRAM, 0x20f, 0);
    often = sample(source, often, "copy", PROGRAM, 0x30f, 0);
    seldom = sample(source, seldom, "copy", PROGRAM, 0x30f, 0);
    often = sample(source, often, "__memmove_avx", LIBC, MEMCPY_ENTRY + 8, 20);
    sample(source, often, "helper", LIBC, 0xa08, 10);
    sample(source, seldom, "__memmove_avx", LIBC, MEMCPY_ENTRY + 8, 10);
    return source;
}

START_TEST(stacks_keep_measured_time_and_share_it_among_real_callers)
{
    struct profile *source = two_callers(), *stacks = cpu_profile_stacks(source);
    struct figures often = figures_of(stacks, "memcpy", "often");
    struct figures seldom = figures_of(stacks, "memcpy", "seldom");
    ck_assert(often.calls == 75 && often.total_ns == 60 * MS && often.self_ns == 40 * MS);
    ck_assert(seldom.calls == 25 && seldom.total_ns == 20 * MS);
    ck_assert(often.flags & seldom.flags & FIGURES_CALLS_SHARED);
    ck_assert_uint_eq(self_of(stacks, "helper"), 20 * MS);
    ck_assert_uint_eq(self_of(stacks, "__memmove_avx"), 0);
    profile_free(stacks);
    profile_free(source);
}

START_TEST(preemption_stays_waiting_where_samples_share_it_out)
{
    struct profile *source = two_callers();
    struct figures *call = &source->contexts.items[0].figures;
    call->wait_ns = call->preempted_ns = call->self_ns / 2;
    struct profile *stacks = cpu_profile_stacks(source);
    ck_assert_uint_eq(figures_of(stacks, "helper", NULL).wait_ns, 10 * MS);
    ck_assert_uint_eq(figures_of(stacks, "memcpy", NULL).wait_ns, 30 * MS);
    profile_free(stacks);
    profile_free(source);
}

START_TEST(samples_survive_saving_and_merging)
{
    struct profile *source = two_callers(), *merged = profile_new(DETAIL_PROGRAMS);
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    ASSERT_OK(saved_write_stream(source, stream));
    fclose(stream);
    ASSERT_OK(saved_parse(merged, bytes, size, 0));
    profile_merge(merged, source, 0);
    ck_assert_uint_eq(merged->samples.count, source->samples.count);
    struct profile *cpu = cpu_profile_charged(merged);
    ck_assert_uint_eq(self_of(cpu, "helper"), 20 * MS);
    ck_assert_uint_eq(self_of(cpu, "memcpy"), 60 * MS);
    ck_assert_uint_eq(cpu->processes.count, 1);
    profile_free(cpu);
    profile_free(merged);
    profile_free(source);
    free(bytes);
}

START_TEST(any_run_adds_up_to_its_charge_and_keeps_its_counts)
{
    static const char *const names[] = { "memcpy", "read", "main", "parse", "free" };
    unsigned seed = _i;
#define UP_TO(limit) ((uint64_t)rand_r(&seed) % (limit))
    uint64_t charged_ns = 1 + UP_TO(300 * MS), calls = 0;
    struct profile *source = begin(400 * MS, charged_ns, UP_TO(300 * MS));
    source->processes.items[0].loading_ns = UP_TO(20 * MS);
    source->threads.items[0].overhead_ns = UP_TO(50 * MS);
    for (uint64_t left = UP_TO(12); left > 0; left--) {
        uint64_t more = 1 + UP_TO(1000), name = UP_TO(2), from = 0x110 + 0x100 * UP_TO(3);
        uint64_t cpu_ns = UP_TO(40 * MS);
        count(source, 0, names[name], from, more, cpu_ns, UP_TO(9 * MS));
        calls += more;
    }
    for (uint64_t left = UP_TO(60); left > 0; left--) {
        uint32_t parent = UP_TO(source->samples.count + 1) - 1, which = UP_TO(LENGTH_OF(names));
        bool is_own = which == 2 || which == 3;
        sample(source, parent, names[which], is_own ? PROGRAM : LIBC,
               is_own ? 0x10f + 0x100 * (which - 2) : MEMCPY_ENTRY + 0x100 * which, UP_TO(8));
    }
    struct profile *cpu = cpu_profile_charged(source), *stacks = cpu_profile_stacks(source);
    struct summary summary = summary_of(cpu, NO_INDEX);
    ck_assert_uint_eq(summary.profiled_ns + summary.overhead_ns, charged_ns);
    ck_assert_uint_eq(summary.profiled_ns, summary.total_ns);
    ck_assert_uint_eq(summary.calls, calls);
    if (stacks) {
        ck_assert_uint_eq(summary_of(stacks, NO_INDEX).calls, calls);
        ck_assert_uint_ge(summary_of(stacks, NO_INDEX).profiled_ns,
                          summary_of(source, NO_INDEX).profiled_ns);
    }
    profile_free(stacks);
    profile_free(cpu);
    profile_free(source);
}

/* Runs of one second, in which the main thread and another each wait in one function. */
static const struct waiting_run {
    uint64_t cpu_ms;
    const char *main_waits_in, *other_waits_in;
    const char *delay; /* the longest, or NULL */
    bool leads;
} waiting_runs[] = {
    { 10, "read", "pthread_cond_wait", "read", true },
    { 10, "pthread_join", "nanosleep", "nanosleep", true },
    { 10, "epoll_wait", "nanosleep", "epoll_wait", true },
    { 200, "epoll_wait", "nanosleep", NULL, false },
    { 900, "fsync", "nanosleep", "fsync", false },
};

START_TEST(parked_threads_never_lead)
{
    const struct waiting_run *run = &waiting_runs[_i];
    struct profile *source = begin(1000 * MS, run->cpu_ms * MS, run->cpu_ms * MS);
    uint32_t other = profile_add_thread(source, &(struct thread){ .tid = PID + 1, .count = 1 });
    count(source, 0, run->main_waits_in, 0x110, 1, 0, (1000 - run->cpu_ms) * MS);
    count(source, other, run->other_waits_in, 0x210, 1, 0, 1000 * MS);
    struct profile *cpu = cpu_profile_charged(source);
    struct waits waits = waits_of(source, cpu);
    ck_assert_int_eq(waits.lead, run->leads);
    ck_assert_uint_eq(waits.delays.count + waits.parked.count, 2);
    ck_assert_pstr_eq(
        waits.delays.count ? source->functions.items[waits.delays.items[0].function].name : NULL,
        run->delay);
    waits_free(&waits);
    profile_free(cpu);
    profile_free(source);
}

START_TEST(samples_stand_for_lost_ones_unless_the_kernel_is_hidden)
{
    struct profile *source = begin(100 * MS, 100 * MS, 100 * MS);
    source->runs.items[0].sampling = _i ? SAMPLING_ALL : SAMPLING_USER;
    sample(source, NO_INDEX, "search", PROGRAM, 0x108, 30);
    sample(source, NO_INDEX, "print", PROGRAM, 0x208, 10);
    struct profile *cpu = cpu_profile_charged(source);
    ck_assert_uint_eq(self_of(cpu, "search"), (_i ? 75 : 30) * MS);
    ck_assert_uint_eq(self_of(cpu, "(own code) not sampled"), (_i ? 0 : 60) * MS);
    profile_free(cpu);
    profile_free(source);
}

START_TEST(a_wait_shows_the_calls_of_all_threads)
{
    struct profile *source = begin(100 * MS, 10 * MS, 5 * MS);
    profile_add_thread(source, &(struct thread){ .tid = PID + 1, .count = 1, .cpu_ns = 5 * MS });
    count(source, 0, "write", 0x110, 7, MS, 80 * MS);
    count(source, 1, "write", 0x110, 2, MS, 0);
    struct profile *cpu = cpu_profile_charged(source);
    struct waits waits = waits_of(source, cpu);
    ck_assert_uint_eq(waits.delays.count, 1);
    ck_assert_uint_eq(waits.delays.items->figures.calls, 9);
    ck_assert_uint_eq(waits.delays.items->figures.wait_ns, 80 * MS);
    waits_free(&waits);
    profile_free(cpu);
    profile_free(source);
}

START_TEST(a_busy_machine_makes_no_call_a_wait)
{
    struct profile *source = begin(1000 * MS, 100 * MS, 100 * MS);
    count(source, 0, "memcpy", 0x110, 1, 100 * MS, 900 * MS);
    source->contexts.items[0].figures.preempted_ns = 900 * MS;
    struct profile *cpu = cpu_profile_charged(source);
    struct waits waits = waits_of(source, cpu);
    ck_assert(!waits.lead && !waits.delays.count && waits.preempted_ns == 900 * MS);
    waits_free(&waits);
    profile_free(cpu);
    profile_free(source);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_samples_the_recorder_accounts_for_all);
    tcase_add_test(tests, hidden_kernel_time_goes_to_the_call_that_was_measured);
    tcase_add_loop_test(tests, work_in_the_shadow_of_stubs_is_given_back, 0, 3);
    tcase_add_test(tests, stacks_keep_measured_time_and_share_it_among_real_callers);
    tcase_add_loop_test(tests, samples_stand_for_lost_ones_unless_the_kernel_is_hidden, 0, 2);
    tcase_add_test(tests, a_wait_shows_the_calls_of_all_threads);
    tcase_add_test(tests, a_busy_machine_makes_no_call_a_wait);
    tcase_add_loop_test(tests, the_recorder_overrules_a_stray_sample_but_not_many, 0, 2);
    tcase_add_test(tests, preemption_stays_waiting_where_samples_share_it_out);
    tcase_add_test(tests, samples_survive_saving_and_merging);
    tcase_add_loop_test(tests, any_run_adds_up_to_its_charge_and_keeps_its_counts, 0, 200);
    tcase_add_loop_test(tests, parked_threads_never_lead, 0, LENGTH_OF(waiting_runs));
}
