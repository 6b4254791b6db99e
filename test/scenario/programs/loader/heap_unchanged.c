/* malloc grows its heap with brk, and gives freed memory back.
   calls: work_add=1 */
#include "scenario.h"

enum { BLOCKS = 100, BLOCK_BYTES = 100000 }; /* below the threshold for mmap */

int main(void)
{
    static void *volatile blocks[BLOCKS];
    char *start = sbrk(0);

    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(BLOCK_BYTES);
    CHECK((char *)sbrk(0) - start > BLOCKS / 2 * BLOCK_BYTES);
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    CHECK((char *)sbrk(0) - start < BLOCKS / 10 * BLOCK_BYTES);
    add_times(1);
    return 0;
}
