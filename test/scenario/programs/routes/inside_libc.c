/* The calls that libc makes itself count, and one allocation counts once.
   calls: write=200..202 read=10..12 realloc=200 posix_memalign=100 malloc=0..99 free=200..299
   flags: -fno-builtin
   plt: blind to all but the PLT */
#include "scenario.h"

/* With no more than malloc's own, libc jumps to malloc. In Thumb that jump cannot be changed. */
#ifdef __arm__
enum { SMALL_ALIGNMENT = 16 };
#else
enum { SMALL_ALIGNMENT = 8 };
#endif

int main(void)
{
    /* With the c, libc uses __write_nocancel. */
    for (const char *const *mode = (const char *[]){ "w", "wc", NULL }; *mode; mode++) {
        FILE *sink = fopen("/dev/null", *mode);
        CHECK(sink && setvbuf(sink, NULL, _IOLBF, 0) == 0);
        for (int i = 0; i < 100; i++)
            fputs("line\n", sink);
        fclose(sink);
    }
    for (int i = 0; i < 10; i++) {
        FILE *source = fopen("/dev/null", i % 2 ? "r" : "rc");
        CHECK(source && fgetc(source) == EOF && fclose(source) == 0);
    }
    for (int i = 0; i < 100; i++) {
        void *block = realloc(NULL, 24);
        free(realloc(block, 5000));
        CHECK(posix_memalign(&block, SMALL_ALIGNMENT, 40) == 0);
        free(block);
    }
    return 0;
}
