/* A program with guarded branch targets or a guarded control stack may refuse a module that is not
   marked for them. One unmarked object file, such as a helper from libgcc, removes the marks.
   calls: work_add=1 */
#include "scenario.h"

int main(void)
{
    static const uint32_t bti_and_gcs[] = { 0x554e47, 0xc0000000, 4, 1 | 4 };
    static char start[4096];
    const char *module = getenv("LD_AUDIT");

    add_times(1);
    CHECK(!module || (read(open(module, O_RDONLY), start, sizeof start) == sizeof start &&
                      memmem(start, sizeof start, bti_and_gcs, sizeof bti_and_gcs)));
    return 0;
}
