/* Reads every page that is mapped for reading and writing, as a leak checker does. */
#include "scenario.h"

int main(void)
{
    char line[4352], access[5];
    void *start, *end;
    FILE *maps = fopen("/proc/self/maps", "r");

    add_from_256_sites(0);
    while (fgets(line, sizeof line, maps) && sscanf(line, "%p-%p %4s", &start, &end, access) == 3)
        for (volatile char *page = start; !strncmp(access, "rw", 2) && page < (char *)end;
             page += 4096)
            (void)*page;
    return 0;
}
