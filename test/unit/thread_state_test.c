#include "record/thread.h"

#include "unit.h"

/* The overhead is that of all its threads, and here more than the latest has run for. */
START_TEST(a_reused_state_is_as_old_as_all_its_threads)
{
    struct rec_thread record = {
        .first_ticks = 9000, .last_ticks = 9100, .earlier_ticks = 5000, .overhead_ticks = 700
    };

    ck_assert_int_eq(thread_age(&(struct thread){ .record = &record }), 100 + 5000 - 700);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_reused_state_is_as_old_as_all_its_threads);
}
