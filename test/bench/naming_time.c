/* naming_time FILE: prints the microseconds of processor time that it takes to open a
   binary, and to name and demangle the addresses that a short run's samples might have. */
#include "demangle/demangle.h"
#include "symbols/sampled_code.h"

#include <stdio.h>
#include <time.h>

enum { SAMPLES = 20 };

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(int count, char **arguments)
{
    if (count < 2)
        return 2;
    double start_us = cpu_us();
    struct finder *finder = finder_new(NULL);
    struct binary *binary = finder_current(finder, arguments[1]);
    const struct address_list *list = binary_code_sections(binary);
    const struct code_section *sections = list->items, *largest = sections;
    if (!list->count)
        return 1;
    for (size_t i = 0; i < list->count; i++)
        largest = sections[i].size > largest->size ? &sections[i] : largest;
    for (uint64_t i = 0, entry; i < SAMPLES; i++) {
        uint64_t address = largest->address + largest->size / SAMPLES * i;
        const char *name = sampled_code_at(binary, address, &entry).function;
        free(demangle_full(name));
        free(demangle_short(name));
    }
    finder_free(finder);
    printf("%.0f\n", cpu_us() - start_us);
    return 0;
}
