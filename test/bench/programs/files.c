/* In the folder given: looks for files that are not there, or writes a log in tiny pieces. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void search(long calls)
{
    struct stat status;
    char name[64];

    for (long i = 0; i < calls; i++) {
        snprintf(name, sizeof name, "plugins/%ld/settings.conf", i % 3 ? i % 200 : 0);
        if ((i % 2 ? open(name, O_RDONLY) : stat(name, &status)) >= 0)
            exit(1);
    }
}

static void scribble(long calls)
{
    static const char block[4096];
    int log = open("tiny.log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    int data = open("blocks.dat", O_WRONLY | O_CREAT | O_TRUNC, 0600);

    for (long i = 0; i < calls; i++)
        if ((i % 100 ? write(log, block, 7) : write(data, block, sizeof block)) < 0)
            exit(1);
}

int main(int argc, char **argv)
{
    if (argc != 4 || chdir(argv[1]))
        return 2;
    (strcmp(argv[2], "search") ? scribble : search)(atol(argv[3]));
    return 0;
}
