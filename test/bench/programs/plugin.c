#include <stdlib.h>

long plugin_run(const char *digits)
{
    return strtol(digits, NULL, 10) + 1;
}
