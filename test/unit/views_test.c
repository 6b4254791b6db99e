/* The views of bytes, errors, paths, waits and single calls, on profiles whose truth is known. */
#include "formats/folded.h"
#include "formats/trace.h"
#include "profile/rows.h"
#include "query/selection.h"
#include "unit/unit.h"
#include "views/views.h"

#include <errno.h>

enum { MS = 1000000, MEASURED = FIGURES_TIMED | FIGURES_SPLIT, TOP = NO_INDEX };
enum { PROGRAM, LIBC, LIBSTDCXX };
#define START_NS UINT64_C(1000000000000)

static struct profile *profile;

static void begin(void)
{
    profile = profile_new(DETAIL_THREADS);
    profile_add_run(profile, 0,
                    &(struct run){ .program = "/bin/job",
                                   .start_unix_ns = START_NS,
                                   .wall_ns = (uint64_t)1000 * MS,
                                   .input_count = 1 });
    profile_add_process(
        profile, &(struct process){ .program = "/bin/job", .pid = 1, .count = 1, .version = 2 });
    for (uint32_t i = 0; i < 2; i++)
        profile_add_thread(profile, &(struct thread){ .tid = 1 + i,
                                                      .count = 1,
                                                      .name = i ? "parked" : "busy",
                                                      .active_ns = (uint64_t)1000 * MS,
                                                      .cpu_ns = i ? 0 : 500 * MS });
    profile_add_object(profile, "/bin/job", "");
    profile_add_object(profile, "/lib/libc.so.6", "");
    profile_add_object(profile, "/lib/libstdc++.so.6", "");
}

static void end(void)
{
    profile_free(profile);
}

static uint32_t call_on(uint32_t thread, uint32_t parent, uint32_t from, const char *name,
                        struct figures figures)
{
    struct site site = {
        .function = profile_add_function(profile, name, name[0] == '_' ? LIBSTDCXX : LIBC, 0, 0),
        .object = from,
        .from_object = from,
        .tail_caller = NO_INDEX,
        .return_address = profile->sites.count,
        .source = { .mangled = "caller", .file = "/src/job.c", .line = 7 },
    };
    figures.flags |= MEASURED;
    figures.self_ns += figures.wait_ns;
    figures.total_ns += figures.self_ns;
    return profile_add_context(profile, thread, parent, profile_add_site(profile, &site), &figures);
}

static uint32_t moves(uint32_t parent, uint32_t from, const char *name, uint64_t bytes)
{
    return call_on(
        0, parent, from, name,
        (struct figures){ .calls = 1, .bytes = bytes, .flags = bytes ? FIGURES_SIZED : 0 });
}

static uint32_t waits(uint32_t thread, const char *name, uint64_t calls, uint64_t ms)
{
    return call_on(
        thread, TOP, PROGRAM, name,
        (struct figures){ .calls = calls, .wait_ns = ms * MS, .unfinished_calls = thread });
}

static void break_down(uint32_t context, enum breakdown_kind kind, uint64_t number,
                       const char *text, struct figures figures)
{
    const struct context *of = &profile->contexts.items[context];
    profile_add_breakdown(profile, &(struct breakdown){ kind, of->thread, of->site, NO_INDEX,
                                                        NO_INDEX, number, text, figures });
}

static void slow(uint32_t context, uint64_t start_ms, uint64_t ms, uint32_t flags)
{
    uint32_t thread = profile->contexts.items[context].thread;
    profile_add_slow_call(profile, &(struct slow_call){ context, 1, 1 + thread,
                                                        profile->threads.items[thread].name,
                                                        START_NS + start_ms * MS, ms * MS, ms * MS,
                                                        flags | SLOW_CALL_SPLIT, NO_INDEX });
}

static const char *wanted_columns;

/* A line for each row, with the cells of the wanted columns. */
static void write_wanted(FILE *stream, const struct table *table)
{
    for (size_t row = 0; row < table_row_count(table); row++) {
        char *names = format_text("%s", wanted_columns), *rest = names;
        while (rest) {
            const char *name = strsep(&rest, ",");
            size_t column = 0;
            while (!table->columns.items[column].key ||
                   strcmp(table->columns.items[column].key, name) != 0)
                ck_assert_msg(++column < table->columns.count, "no column %s", name);
            const struct cell *cell = table_cell(table, row, column);
            struct figure figure = cell_for_programs(cell, table->columns.items[column].type);
            fprintf(stream, "%s%s%s", cell->estimate ? "~" : "",
                    cell->kind == CELL_TEXT ? cell->text : figure.text, rest ? "," : "\n");
        }
        free(names);
    }
}

static void expect(const struct view *view, struct query query, const char *columns,
                   const char *rows)
{
    char *text;
    size_t size;
    wanted_columns = columns;
    query.format = &(struct format){ .write_table = write_wanted };
    struct report report = { .query = &query,
                             .profile = profile,
                             .names.query = &query,
                             .sink = { .query = &query,
                                       .names = &report.names,
                                       .standard_stream = open_memstream(&text, &size) } };
    ASSERT_OK(view->show(&report));
    names_free(&report.names);
    fclose(report.sink.standard_stream);
    ck_assert_str_eq(text, rows);
    free(text);
}

static uint64_t bytes_in_all(const char *include)
{
    bool *selected = selection_of(&(struct filters){ .include = (char *)include }, profile);
    struct rows rows = rows_group(profile, BY_PROCESS, selected);
    uint64_t bytes = rows.items[0].figures.bytes, in_stacks = 0;
    rows_free(&rows);

    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    folded_write(stream, profile, selected, FOLDED_BYTES);
    fclose(stream);
    for (const char *at = text; (at = strchr(at, ' ')); at++)
        in_stacks += strtoull(at, NULL, 10);
    ck_assert_uint_eq(in_stacks, bytes);
    free(text);
    free(selected);
    return bytes;
}

START_TEST(nested_bytes_of_one_kind_count_once)
{
    moves(moves(moves(TOP, PROGRAM, "_Znwm", 100), LIBSTDCXX, "malloc", 100), LIBC, "mmap", 4096);
    moves(TOP, PROGRAM, "malloc", 20);
    moves(moves(TOP, PROGRAM, "realloc", 8), LIBC, "memcpy", 4);
    ck_assert_uint_eq(bytes_in_all(NULL), 100 + 20 + 8 + 4);
    ck_assert_uint_eq(bytes_in_all("malloc"), 120);
    ck_assert_uint_eq(bytes_in_all("_Znwm,mmap"), 100);
    expect(&rows_view, (struct query){ .sort = "bytes", .top = 3 }, "symbol,bytes",
           "mmap,4096\nmalloc,120\n_Znwm,100\n");
    expect(&rows_view, (struct query){ .keys = BY_LIBRARY, .sort = "bytes" }, "library,bytes",
           "libc.so.6,132\nlibstdc++.so.6,100\n");
    expect(&callers_view, (struct query){ .subject = "malloc", .sort = "bytes", .top = 2 },
           "depth,bytes", "0,120\n1,120\n2,100\n");
}

START_TEST(a_stream_and_the_calls_beneath_it_count_once)
{
    moves(moves(TOP, PROGRAM, "fwrite", 5000), LIBC, "write", 4096);
    moves(moves(TOP, PROGRAM, "fclose", 0), LIBC, "write", 904);
    moves(TOP, PROGRAM, "write", 7);
    moves(moves(TOP, PROGRAM, "fgets", 10), LIBC, "read", 4096);
    ck_assert_uint_eq(bytes_in_all("*write"), 5007);
    ck_assert_uint_eq(bytes_in_all("write"), 5007);
    ck_assert_uint_eq(bytes_in_all("fgets,read"), 4096);
    ck_assert_uint_eq(bytes_in_all(NULL), 5007 + 4096);
}

START_TEST(only_estimates_are_marked_and_what_was_not_measured_is_empty)
{
    call_on(0, TOP, PROGRAM, "read",
            (struct figures){ .calls = 4,
                              .timed_calls = 2,
                              .timed_ns = 50,
                              .min_ns = 20,
                              .max_ns = 30,
                              .self_ns = 70,
                              .wait_ns = 30,
                              .faults = 1,
                              .bytes = 9,
                              .flags = FIGURES_ESTIMATED | FIGURES_SIZED | FIGURES_FALLIBLE });
    uint32_t counted = moves(TOP, PROGRAM, "dlopen", 0);
    profile->contexts.items[counted].figures.flags = 0;
    expect(&rows_view, (struct query){ 0 },
           "calls,self_ns,cpu_ns,wait_ns,faults,min_ns,max_ns,bytes,errors",
           "4,~100,~70,~30,1,20,30,9,0\n1,,,,,,,,\n");
}

START_TEST(sizes_leave_no_range_out)
{
    uint32_t context = moves(TOP, PROGRAM, "malloc", 3000);
    break_down(context, BREAKDOWN_SIZE, 1024, "", (struct figures){ .calls = 2 });
    break_down(context, BREAKDOWN_SIZE, 0, "", (struct figures){ .calls = 1 });
    break_down(moves(TOP, LIBC, "malloc", 1), BREAKDOWN_SIZE, 1024, "",
               (struct figures){ .calls = 5 });
    break_down(moves(TOP, PROGRAM, "read", 1), BREAKDOWN_SIZE, 1, "",
               (struct figures){ .calls = 9 });
    expect(&sizes_view, (struct query){ .subject = "malloc" }, "from_bytes,below_bytes,calls",
           "0,1,1\n1,1024,0\n1024,2048,7\n");
    expect(&sizes_view, (struct query){ .subject = "malloc", .filters.from = "libc" },
           "from_bytes,calls", "1024,5\n");
}

START_TEST(errors_have_their_names)
{
    const uint64_t numbers[] = { 0, 4000, ECANCELED, EDEADLK, EAGAIN, ENOENT };
    uint32_t context = moves(TOP, PROGRAM, "open", 0);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        break_down(context, BREAKDOWN_ERROR, numbers[i], "", (struct figures){ .calls = 1 + i });
    break_down(moves(TOP, PROGRAM, "open", 0), BREAKDOWN_ERROR, ENOENT, "",
               (struct figures){ .calls = 10 });
    expect(&errors_view, (struct query){ 0 }, "error,calls",
           "ENOENT,16\nEAGAIN,5\nEDEADLK,4\nECANCELED,3\nerror 4000,2\n(unknown),1\n");
    expect(&errors_view, (struct query){ .keys = BY_SITE, .top = 2 }, "error,calls,line",
           "ENOENT,16,7\nEAGAIN,5,7\n");
}

START_TEST(a_path_sums_its_functions)
{
    enum { FLAGS = FIGURES_SIZED | FIGURES_FALLIBLE };
    uint32_t fwrite_call = moves(TOP, PROGRAM, "fwrite", 30),
             write_call = moves(fwrite_call, LIBC, "write", 30);
    break_down(fwrite_call, BREAKDOWN_PATH, 0, "/a",
               (struct figures){ .calls = 3, .bytes = 30, .flags = FLAGS });
    break_down(write_call, BREAKDOWN_PATH, 0, "/a",
               (struct figures){ .calls = 1, .bytes = 30, .flags = FLAGS });
    break_down(write_call, BREAKDOWN_PATH, 0, "/b",
               (struct figures){ .calls = 2, .bytes = 5, .errors = 1, .flags = FLAGS });
    expect(&rows_view, (struct query){ .keys = BY_PATH }, "path,calls,bytes,errors",
           "/a,4,30,0\n/b,2,5,1\n");
    expect(&rows_view, (struct query){ .keys = BY_PATH | BY_FUNCTION }, "symbol,path,bytes",
           "fwrite,/a,30\nwrite,/b,5\nwrite,/a,30\n");
}

START_TEST(what_held_work_up_leads_the_waits)
{
    waits(1, "read", 1, 990);
    waits(0, "poll", 5, 400);
    waits(0, "malloc", 5, 0);
    waits(0, "open", 5, 1);
    uint32_t preempted = waits(0, "qsort", 5, 60);
    profile->contexts.items[preempted].figures.preempted_ns = (uint64_t)60 * MS;
    waits(0, "fsync", 5, 20);
    uint32_t lock = waits(0, "pthread_mutex_lock", 100, 50);
    break_down(lock, BREAKDOWN_LOCK, 0x10, "",
               (struct figures){ .calls = 3, .wait_ns = (uint64_t)10 * MS });
    break_down(lock, BREAKDOWN_LOCK, 0x20, "_ZN1a5tableE+0x8",
               (struct figures){ .calls = 4, .wait_ns = (uint64_t)40 * MS });
    expect(&waits_view, (struct query){ 0 }, "symbol,kind,calls,contended_calls,free_calls,lock",
           "pthread_mutex_lock,lock,100,7,93,a::table+0x8\n"
           "fsync,,5,,,\n"
           "read,idle,1,,,\n"
           "poll,idle,5,,,\n"
           "qsort,preempted,5,,,\n"
           "open,,5,,,\n");
    expect(&waits_view, (struct query){ .keys = BY_LOCK }, "lock,calls,wait_ns",
           "a::table+0x8,4,40000000\n0x10,3,10000000\n");
    expect(&waits_view, (struct query){ .keys = BY_THREAD }, "thread,wait_ns",
           "busy,531000000\nparked,990000000\n");
}

START_TEST(idle_waits_leave_room_among_the_slowest)
{
    uint32_t loop = moves(TOP, PROGRAM, "event_loop", 0), stall = waits(0, "fsync", 2, 12);
    uint32_t idle = call_on(0, loop, PROGRAM, "epoll_wait",
                            (struct figures){ .calls = 9, .wait_ns = (uint64_t)900 * MS });
    for (uint64_t i = 0; i < 9; i++)
        slow(idle, 100 * i, 90 + i, 0);
    slow(stall, 950, 5, 0);
    slow(stall, 960, 7, SLOW_CALL_ESTIMATED);
    slow(waits(1, "read", 1, 990), 0, 990, SLOW_CALL_IN_PROGRESS);
    expect(&slowest_view, (struct query){ .top = 4 }, "symbol,duration_ns,start_ns,thread,state",
           "epoll_wait,98000000,800000000,busy,waited\nepoll_wait,97000000,700000000,busy,"
           "waited\nfsync,~7000000,~960000000,busy,waited\nfsync,5000000,950000000,busy,waited\n");
    expect(&slowest_view, (struct query){ .top = SIZE_MAX }, "idle",
           "1\n1\n1\n1\n1\n1\n1\n1\n1\n0\n0\n");
    expect(&slowest_view, (struct query){ .top = 1, .filters.include = "epoll_wait" }, "callers",
           "caller (job.c:7) < event_loop < caller (job.c:7)\n");
}

START_TEST(a_stall_shows_once_and_not_in_each_wrapper)
{
    uint32_t outer = moves(TOP, PROGRAM, "fflush", 0), inner = moves(outer, LIBC, "write", 0);
    slow(outer, 0, 100, 0);
    slow(inner, 1, 98, 0);
    slow(outer, 200, 90, 0);
    slow(inner, 250, 40, 0);
    expect(&slowest_view, (struct query){ 0 }, "symbol,duration_ns",
           "write,98000000\nfflush,90000000\nwrite,40000000\n");
    expect(&slowest_view, (struct query){ .top = SIZE_MAX }, "symbol",
           "fflush\nwrite\nfflush\nwrite\n");
}

START_TEST(a_sleep_stalls_only_an_event_loop)
{
    waits(0, "epoll_wait", 100, 500);
    slow(waits(0, "nanosleep", 1, 200), 0, 200, 0);
    slow(waits(1, "nanosleep", 3, 900), 0, 300, 0);
    expect(&slowest_view, (struct query){ .top = SIZE_MAX }, "thread,idle", "parked,1\nbusy,0\n");
}

START_TEST(now_leads_with_the_innermost_call_of_a_thread_that_is_held_up)
{
    slow(waits(1, "pthread_cond_wait", 1, 990), 0, 990, SLOW_CALL_IN_PROGRESS);
    uint32_t outer = moves(TOP, PROGRAM, "qsort", 0);
    slow(outer, 500, 500, SLOW_CALL_IN_PROGRESS);
    slow(moves(outer, PROGRAM, "pthread_mutex_lock", 0), 600, 400, SLOW_CALL_IN_PROGRESS);
    slow(outer, 0, 450, 0);
    expect(&now_view, (struct query){ 0 }, "symbol,duration_ns,thread,caller",
           "pthread_mutex_lock,400000000,busy,caller\nqsort,500000000,busy,caller\npthread_cond_"
           "wait,990000000,parked,caller\n");
    expect(&slowest_view, (struct query){ 0 }, "symbol,in_progress",
           "qsort,0\npthread_mutex_lock,1\n");
}

START_TEST(trace_events_nest_whatever_the_estimates)
{
    enum { CALLS = 200 };
    uint32_t context = moves(TOP, PROGRAM, "\"quoted\xff", 0);
    unsigned seed = _i;
    for (int i = 0; i < CALLS; i++)
        slow(context, rand_r(&seed) % 1000, 1 + rand_r(&seed) % 50, SLOW_CALL_ESTIMATED);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    trace_write(stream, profile, (bool[]){ true });
    fclose(stream);
    json_t *trace = json_loads(text, 0, NULL), *events = json_object_get(trace, "traceEvents");
    ck_assert_uint_eq(json_array_size(events), 2 + CALLS);
    double starts[CALLS], ends[CALLS];
    for (size_t i = 0; i < CALLS; i++) {
        double duration;
        ck_assert(!json_unpack(json_array_get(events, 2 + i), "{sFsF}", "ts", &starts[i], "dur",
                               &duration));
        ends[i] = starts[i] + duration;
    }
    size_t overlaps = 0;
    for (size_t i = 0; i < (size_t)CALLS * CALLS; i++) {
        size_t a = i / CALLS, b = i % CALLS;
        overlaps += starts[a] < starts[b] && starts[b] < ends[a] && ends[a] < ends[b];
    }
    ck_assert_uint_eq(overlaps, 0);
    json_decref(trace);
    free(text);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, nested_bytes_of_one_kind_count_once);
    tcase_add_test(tests, a_stream_and_the_calls_beneath_it_count_once);
    tcase_add_test(tests, only_estimates_are_marked_and_what_was_not_measured_is_empty);
    tcase_add_test(tests, sizes_leave_no_range_out);
    tcase_add_test(tests, errors_have_their_names);
    tcase_add_test(tests, a_path_sums_its_functions);
    tcase_add_test(tests, what_held_work_up_leads_the_waits);
    tcase_add_test(tests, idle_waits_leave_room_among_the_slowest);
    tcase_add_test(tests, a_stall_shows_once_and_not_in_each_wrapper);
    tcase_add_test(tests, a_sleep_stalls_only_an_event_loop);
    tcase_add_test(tests, now_leads_with_the_innermost_call_of_a_thread_that_is_held_up);
    tcase_add_loop_test(tests, trace_events_nest_whatever_the_estimates, 0, 20);
}
