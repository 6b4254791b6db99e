/* starting HOW: starts a copy of itself, which calls work_add five times, in the way named. */
#include "scenario.h"

#include <sched.h>
#include <spawn.h>

static pid_t spawn(char **command, char **variables)
{
    pid_t child;
    CHECK(posix_spawn(&child, command[0], NULL, NULL, command, variables) == 0);
    return child;
}

int main(int argc, char **argv)
{
    char *command[] = { argv[0], NULL }, *no_variables[] = { NULL };

    if (argc < 2)
        return add_times(5) != 5;
    if (chosen(argv, "abandoned"))
        _exit(spawn(command, environ) < 0);
    if (chosen(argv, "pid_namespace"))
        CHECK(unshare(CLONE_NEWPID) == 0);
    CHECK(wait_for(spawn(command, environ)) == 0);
    if (chosen(argv, "bare_spawn"))
        CHECK(wait_for(spawn(command, no_variables)) == 0);
    if (chosen(argv, "bare_shell"))
        CHECK(system("true") == 0 && unsetenv("LD_AUDIT") == 0 && system("true") == 0);
    if (chosen(argv, "bare_exec"))
        execve(command[0], command, no_variables);
    return 0;
}
