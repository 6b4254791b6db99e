/* Calls with random sizes, a few of them large or failing. Prints what it asked for, a line for
   each function and power of two: name, least size, calls, bytes. Failures have the least size -1.
   flags: -fno-builtin */
#include "scenario.h"

enum { CALLS = 60000, BUCKETS = 20, BUFFER_BYTES = 1 << (BUCKETS - 1) };
enum function { MEMCPY, MEMSET, MALLOC, CALLOC, PWRITE, FUNCTIONS };

static const char *const names[] = { "memcpy", "memset", "malloc", "calloc", "pwrite" };
static struct {
    unsigned long long calls, bytes;
} asked[FUNCTIONS][BUCKETS];
static unsigned long long failures[FUNCTIONS];

static void note(enum function function, size_t bytes, bool has_succeeded)
{
    unsigned bucket = bytes ? 32 - __builtin_clz(bytes) : 0;

    failures[function] += !has_succeeded;
    if (has_succeeded) {
        asked[function][bucket].calls++;
        asked[function][bucket].bytes += bytes;
    }
}

static void note_block(enum function function, size_t bytes, void *block)
{
    note(function, bytes, block);
    free(block);
}

int main(void)
{
    static char from[BUFFER_BYTES], to[BUFFER_BYTES];
    unsigned seed = 1;
    int sink = open("/dev/null", O_WRONLY);

    for (long i = 0; i < CALLS; i++) {
        bool is_rare = rand_r(&seed) % 512 == 0;
        size_t bytes = rand_r(&seed) % (is_rare ? BUFFER_BYTES : 2 << rand_r(&seed) % 10);
        bool fails = is_rare && bytes % 2;
        note(MEMCPY, bytes, memcpy(to, from, bytes));
        CHECK(memcmp(to, from, bytes) == 0);
        note(MEMSET, bytes / 2, memset(from, (int)i, bytes / 2));
        note_block(MALLOC, bytes, malloc(fails ? SIZE_MAX / 2 + bytes : bytes));
        note_block(CALLOC, bytes / 3 * 3, calloc(bytes / 3, 3));
        note(PWRITE, bytes, pwrite(fails ? -1 : sink, from, bytes, 0) >= 0);
    }
    for (enum function function = 0; function < FUNCTIONS; function++) {
        printf("%s -1 %llu 0\n", names[function], failures[function]);
        for (unsigned bucket = 0; bucket < BUCKETS; bucket++)
            printf("%s %u %llu %llu\n", names[function], 1U << bucket >> 1,
                   asked[function][bucket].calls, asked[function][bucket].bytes);
    }
    return 0;
}
