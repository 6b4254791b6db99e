/* What version 2 added to the model survives saving, merging and subtraction. */
#include "files/saved.h"
#include "unit/unit.h"

enum { START = 1000000000 };

static void add_slow_call(struct profile *profile, uint64_t start_ns, uint64_t ns, uint32_t flags)
{
    profile_add_slow_call(profile, &(struct slow_call){ 0, 7, 8, "worker", START + start_ns, ns,
                                                        ns / 2, flags, NO_INDEX });
}

/* One context, and a breakdown of each kind; every sum is a multiple of `scale`. */
static struct profile *sample(enum profile_detail detail, uint64_t scale)
{
    struct profile *profile = profile_new(detail);
    profile_add_run(
        profile, 0,
        &(struct run){
            .input_count = 1, .elapsed_ns = 11, .cpu_ns = 12, .peak_bytes = 13, .queued_ns = 4 });
    profile_add_process(profile, &(struct process){ .pid = 7,
                                                    .version = 2,
                                                    .cpu_ns = 21 * scale,
                                                    .loading_ns = 22,
                                                    .setup_ns = 23,
                                                    .peak_bytes = 24 });
    profile_add_thread(
        profile, &(struct thread){ .name = "worker", .cpu_ns = 31 * scale, .faults = 32 * scale });
    uint32_t object = profile_add_object(profile, "/lib/libc.so.6", "");
    profile_add_site(
        profile, &(struct site){ .function = profile_add_function(profile, "read", object, 0, 0),
                                 .tail_caller = NO_INDEX });
    struct figures figures = { .calls = scale,
                               .self_ns = 50 * scale,
                               .wait_ns = 41 * scale,
                               .faults = 42 * scale,
                               .bytes = 43 * scale,
                               .errors = 44 * scale };
    profile_add_context(profile, 0, NO_INDEX, 0, &figures);
    for (enum breakdown_kind kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        figures.calls = kind == BREAKDOWN_GAP ? 0 : scale;
        profile_add_breakdown(
            profile, &(struct breakdown){ kind, 0, 0, NO_INDEX, NO_INDEX, 64, "text", figures });
    }
    return profile;
}

static void assert_scale(const struct profile *profile, uint64_t scale)
{
    const struct figures *figures = &profile->contexts.items[0].figures;
    ck_assert(figures->wait_ns == 41 * scale && figures->faults == 42 * scale);
    ck_assert(figures->bytes == 43 * scale && figures->errors == 44 * scale);
    ck_assert_uint_eq(profile->processes.items[0].cpu_ns, 21 * scale);
    ck_assert_uint_eq(profile->threads.items[0].cpu_ns, 31 * scale);
    ck_assert_uint_eq(profile->threads.items[0].faults, 32 * scale);
    ck_assert_str_eq(profile->threads.items[0].name, "worker");
    ck_assert_uint_eq(profile->breakdowns.count, BREAKDOWN_KINDS);
    ARRAY_EACH (breakdown, profile->breakdowns) {
        ck_assert_uint_eq(breakdown->figures.self_ns, 50 * scale);
        ck_assert_uint_eq(breakdown->number, 64);
        ck_assert_str_eq(breakdown->text, "text");
    }
}

START_TEST(every_field_is_saved)
{
    struct profile *profile = sample(DETAIL_THREADS, 3), *copy = profile_new(DETAIL_THREADS);
    add_slow_call(profile, 5, 600, SLOW_CALL_SPLIT);
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    ASSERT_OK(saved_write_stream(profile, stream));
    fclose(stream);
    ASSERT_OK(saved_parse(copy, bytes, size, 0));

    assert_scale(copy, 3);
    const struct run *run = copy->runs.items;
    ck_assert(run->elapsed_ns == 11 && run->cpu_ns == 12 && run->peak_bytes == 13 &&
              run->queued_ns == 4);
    const struct process *process = copy->processes.items;
    ck_assert(process->version == 2 && process->loading_ns == 22 && process->setup_ns == 23 &&
              process->peak_bytes == 24);
    ck_assert_uint_eq(copy->slow_calls.count, 1);
    const struct slow_call *call = copy->slow_calls.items;
    ck_assert(call->pid == 7 && call->tid == 8 && call->start_unix_ns == START + 5);
    ck_assert(call->duration_ns == 600 && call->wait_ns == 300 && call->flags == SLOW_CALL_SPLIT);
    ck_assert_str_eq(call->thread_name, "worker");
    free(bytes);
    profile_free(copy);
    profile_free(profile);
}

START_TEST(merging_adds_breakdowns_and_keeps_the_longest_calls)
{
    enum { INPUTS = 5000 };
    struct profile *sum = profile_new(DETAIL_PROGRAMS);
    for (uint64_t i = 0; i < INPUTS; i++) {
        struct profile *input = sample(DETAIL_THREADS, 1);
        add_slow_call(input, i, 1 + i * 2003 % INPUTS, 0);
        profile_merge(sum, input, 0);
        profile_free(input);
    }
    assert_scale(sum, INPUTS);
    ck_assert_uint_le(sum->slow_calls.count, (size_t)4 * MERGED_SLOW_CALLS);
    size_t longest = 0;
    ARRAY_EACH (call, sum->slow_calls)
        longest += call->duration_ns > INPUTS - MERGED_SLOW_CALLS;
    ck_assert_uint_eq(longest, MERGED_SLOW_CALLS);
    profile_free(sum);
}

START_TEST(subtraction_leaves_what_happened_since)
{
    struct profile *earlier = sample(DETAIL_THREADS, 2), *later = sample(DETAIL_THREADS, 5);
    add_slow_call(earlier, 10000000, 5000, 0);
    add_slow_call(earlier, 10010000, 100, SLOW_CALL_IN_PROGRESS);
    add_slow_call(later, 10020000, 5001, 0); /* the first again, by a better clock */
    add_slow_call(later, 10030000, 9000000, 0);
    add_slow_call(later, 20000000, 300, SLOW_CALL_IN_PROGRESS);
    profile_subtract(later, earlier);
    assert_scale(later, 3);
    ck_assert_uint_eq(later->slow_calls.count, 2);
    ck_assert_uint_eq(later->slow_calls.items[0].duration_ns, 9000000);
    ck_assert_uint_eq(later->slow_calls.items[1].duration_ns, 300);
    profile_free(later);
    profile_free(earlier);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_field_is_saved);
    tcase_add_test(tests, merging_adds_breakdowns_and_keeps_the_longest_calls);
    tcase_add_test(tests, subtraction_leaves_what_happened_since);
}
