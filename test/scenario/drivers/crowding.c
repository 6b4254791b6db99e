/* Runs short of room in the way that its argument names, then calls work_mark for the first time.
 */
#include "crowding.h"
#include "scenario.h"

#define CALL(name) name();

static pthread_barrier_t barrier;

static void *call_all(void *unused)
{
    EACH_FUNCTION(CALL)
    return unused;
}

static void *call_all_together(void *unused)
{
    pthread_barrier_wait(&barrier);
    return call_all(unused);
}

static void fill_shared_memory(void)
{
    static const char page[4096];
    int filler = creat("/dev/shm/filler", 0600);

    CHECK(filler >= 0);
    while (write(filler, page, sizeof page) > 0)
        ;
    close(filler);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    if (chosen(argv, "threads")) {
        pthread_barrier_init(&barrier, NULL, 60);
        in_threads(call_all_together, 60);
    } else if (chosen(argv, "children")) {
        fill_shared_memory();
        for (int i = 0; i < 300; i++)
            in_child(add_times, 2);
    } else if (chosen(argv, "hidden")) {
        CHECK(chroot(".") == 0);
        add_in_65536_contexts(0);
    } else {
        fill_shared_memory();
        add_from_256_sites(0);
        unlink("/dev/shm/filler");
        call_all(NULL);
    }
    return (int)work_mark(-1);
}
