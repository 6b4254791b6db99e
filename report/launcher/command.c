#include "launcher/command.h"

#include "base/memory.h"
#include "base/text.h"
#include "symbols/executable.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Linux's limits on a #! line and on scripts that interpret scripts. */
enum { SCRIPT_LINE_BYTES = 256, SCRIPT_DEPTH = 5 };

static bool is_assignment(const char *word)
{
    size_t name = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return name > 0 && word[name] == '=';
}

struct error *command_parse(struct command *command, const char *text)
{
    command_free(command);
    int problem = wordexp(text, &command->expansion, WRDE_NOCMD);
    if (problem == WRDE_BADCHAR || problem == WRDE_CMDSUB)
        return error_new("pipes, redirections and the like need a shell; put sh -c '...' around "
                         "both commands");
    if (problem)
        return error_new("a quote or bracket is not closed");
    command->words = command->expansion.we_wordv;
    while (*command_argv(command) && is_assignment(*command_argv(command)))
        command->assignment_count++;
    return *command_argv(command) ? NULL : error_new("the command is empty");
}

void command_free(struct command *command)
{
    wordfree(&command->expansion);
    *command = (struct command){ 0 };
}

static bool is_runnable(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

/* As execvp does. */
static char *find_on_path(const char *name)
{
    if (strchr(name, '/'))
        return is_runnable(name) ? format_text("%s", name) : NULL;
    const char *folders = getenv("PATH");
    for (const char *start = folders ? folders : "/bin:/usr/bin", *end;; start = end + 1) {
        end = strchrnul(start, ':');
        char *path =
            format_text("%.*s%s%s", (int)(end - start), start, end > start ? "/" : "./", name);
        if (is_runnable(path))
            return path;
        free(path);
        if (!*end)
            return NULL;
    }
}

/* Looks through `#!/usr/bin/env NAME`. Returns text to free, or NULL if this is no script. */
static char *interpreter_of(const char *path)
{
    char line[SCRIPT_LINE_BYTES], *rest;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    bool is_script = fgets(line, sizeof line, file) && strncmp(line, "#!", 2) == 0;
    fclose(file);
    const char *interpreter = is_script ? strtok_r(line + 2, " \t\n", &rest) : NULL;
    if (!interpreter)
        return NULL;
    if (strcmp(text_file_name(interpreter), "env") == 0)
        for (const char *word; (word = strtok_r(NULL, " \t\n", &rest));)
            if (*word != '-' && !is_assignment(word))
                return find_on_path(word);
    return is_runnable(interpreter) ? format_text("%s", interpreter) : NULL;
}

char *command_program(const struct command *command)
{
    char *path = find_on_path(*command_argv(command));
    for (int depth = 0; path && depth < SCRIPT_DEPTH; depth++) {
        char *interpreter = interpreter_of(path);
        if (!interpreter)
            break;
        free(path);
        path = interpreter;
    }
    return path;
}

/* The loader ignores the module only when the program really gains privileges. */
static const char *privilege_obstacle(const char *program)
{
    struct stat file;
    struct statvfs mount;
    if (stat(program, &file) != 0 || statvfs(program, &mount) != 0 || (mount.f_flag & ST_NOSUID) ||
        prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
        return NULL;
    if ((file.st_mode & S_ISUID) && file.st_uid != getuid())
        return "is setuid";
    if ((file.st_mode & S_ISGID) && (file.st_mode & S_IXGRP) && file.st_gid != getgid())
        return "is setgid";
    if (getuid() != 0 && getxattr(program, "security.capability", NULL, 0) > 0)
        return "has file capabilities";
    return NULL;
}

const char *command_obstacle(const char *program, const char *module)
{
    struct executable theirs, ours;
    if (!executable_inspect(program, &theirs) || !executable_inspect(module, &ours))
        return privilege_obstacle(program);
    if (theirs.linkage == LINKAGE_STATIC)
        return "is statically linked";
    if (theirs.linkage == LINKAGE_MUSL)
        return "uses musl, whose loader has no LD_AUDIT";
    if (theirs.word_bits != ours.word_bits)
        return theirs.word_bits == 32 ? "is a 32-bit program, and the module is 64-bit"
                                      : "is a 64-bit program, and the module is 32-bit";
    if (theirs.machine != ours.machine)
        return "is built for another processor than the module";
    return privilege_obstacle(program);
}
