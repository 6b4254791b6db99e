#include <errno.h>
#include <unistd.h>

long plugin_run(long unused)
{
    (void)unused;
    return rmdir("") ? errno : 0;
}

long plugin_libc_code(long unused)
{
    (void)unused;
    return (long)__errno_location;
}
