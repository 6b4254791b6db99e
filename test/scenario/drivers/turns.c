/* turns PATH PATH: two copies of a plugin take turns at one address, and call work_mark through a
   pointer. The first makes 1,000 calls each time, and the second 10. */
#include "scenario.h"

int main(int argc, char **argv)
{
    CHECK(argc == 3 && add_in_65536_contexts(0)); /* so that most slots lie idle */
    for (int i = 0; i < 20; i++) {
        void *plugin = load(argv[1 + i % 2], RTLD_LAZY);
        long (*run)(long (*)(long), long) = dlsym(plugin, "turn_run");
        CHECK(run && run(work_mark, i % 2 ? 10 : 1000) && dlclose(plugin) == 0);
    }
    return 0;
}
