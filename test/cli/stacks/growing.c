/* With MORE defined, makes one more allocation in each round, through a wrapper. */
#include <stdlib.h>

static void *volatile block;

__attribute__((noinline)) static void xcalloc(size_t bytes)
{
    block = calloc(1, bytes);
    free(block);
    block = NULL;
}

int main(void)
{
    for (int i = 0; i < 5000; i++) {
        xcalloc(24);
#ifdef MORE
        xcalloc(32); /* added */
#endif
        xcalloc(48);
    }
    return 0;
}
