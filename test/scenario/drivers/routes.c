/* Calls functions through the PLT, through a pointer and from inside their libraries. */
#include "scenario.h"

int main(void)
{
    work_callback *volatile pointer = work_mark;

    setvbuf(stdout, NULL, _IOLBF, 0);
    for (long i = 0; i < 5; i++) {
        printf("%ld %zu\n", pointer(i) + work_add(i, 1), strspn("ab", "a"));
        CHECK(write(STDOUT_FILENO, "-\n", 2) == 2);
        free(strdup("copied"));
    }
    return 0;
}
