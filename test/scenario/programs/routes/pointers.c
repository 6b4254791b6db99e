/* A function counts once on each route, whenever its address is first taken.
   calls: in_code=11 in_data=22 looked_up=103 taken_by_plugin=103
   plt: blind to all but the PLT
   variant: pie
   variant: not_pie
   flags: -fno-pie -no-pie
   variant: old_hash_table
   libflags: -Wl,--hash-style=sysv */
#include "scenario.h"

#include <sys/syscall.h>

work_callback in_code, in_data, looked_up, taken_by_plugin;
long call_all_inside(long value);

static work_callback *volatile table[] = { in_data };

static volatile pid_t sleeper;

static void *sleep_for_good(void *unused)
{
    sleeper = (pid_t)syscall(SYS_gettid);
    while (pause())
        continue;
    return unused;
}

static bool is_asleep(void)
{
    char path[64], state = 0;

    snprintf(path, sizeof path, "/proc/self/task/%d/stat", sleeper);
    FILE *file = fopen(path, "r");
    if (file) {
        CHECK(fscanf(file, "%*[^)]) %c", &state) == 1);
        fclose(file);
    }
    return state == 'S';
}

static void call_often(work_callback *function, long count)
{
    for (long i = 0; i < count; i++)
        CHECK(function(i) > i);
}

int main(void)
{
    work_callback *volatile pointer = in_code;
    call_often(pointer, 9);
    call_often(table[0], 20);
    CHECK(in_code(1) == 4 && in_data(1) == 6);
    CHECK(pointer == find(RTLD_DEFAULT, "in_code"));

    for (int round = 0; round < 2; round++) {
        CHECK(looked_up(1) == 8 && taken_by_plugin(1) == 10);
        if (round)
            break;
        call_often(find(RTLD_DEFAULT, "looked_up"), 100);
        /* A thread that sleeps is in no function's first instructions. */
        start_thread(sleep_for_good, NULL, 0);
        while (!is_asleep())
            usleep(1000);
        CHECK(find(load("libplugin.so", RTLD_LAZY), "plugin_run")(100) == 100);
    }
    CHECK(call_all_inside(1) == 28);
    return 0;
}
