/* A program that does nothing, and with LIBRARY defined, its library with a slow constructor. */
#include <stdio.h>

int answer(void);

#ifdef LIBRARY
static volatile int sum;

__attribute__((constructor)) static void slow_constructor(void)
{
    for (int i = 0; i < 200000000; i++)
        sum ^= i;
}

int answer(void)
{
    return sum;
}
#else
int main(void)
{
    printf("%d\n", answer());
    return 0;
}
#endif
