#include "launcher/module.h"

#include "base/memory.h"
#include "base/text.h"
#include "common/plan.h"

#include <dirent.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

/* About 10,000 functions, which may take more return stubs than the usual module has. */
enum { LARGE_PLAN_BYTES = 2 << 20 };

enum module { MODULE_USUAL, MODULE_PLT, MODULE_LARGE };
static const char *const module_names[] = { "libaudprof.so", "libaudprof-plt.so",
                                            "libaudprof-large.so" };

static struct error *find(const char *name, char **path)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        self = realpath((const char *)getauxval(AT_EXECFN), NULL);
    if (!self)
        return error_from_errno("cannot find the folder that auditprof is in");
    char *expected = format_text("%.*s%s/%s", (int)(text_file_name(self) - self), self,
                                 MODULES_FROM_PROGRAMS, name);
    *path = realpath(expected, NULL);
    struct error *error = NULL;
    if (!*path)
        error = error_from_errno("cannot find the module %s", expected);
    else if (strchr(*path, ':'))
        error = error_new("LD_AUDIT cannot name %s: install it under a path with no colon", *path);
    free(expected);
    free(self);
    return error;
}

static bool is_ours(const char *entry)
{
    for (size_t i = 0; i < LENGTH_OF(module_names); i++)
        if (strcmp(text_file_name(entry), module_names[i]) == 0)
            return true;
    return false;
}

/* Other auditors come first, so that they see the functions' own addresses and not stubs. `module`
   is NULL to leave only those. */
static void set_audit_list(const char *module)
{
    const char *inherited = getenv("LD_AUDIT");
    char *entries = format_text("%s", inherited ? inherited : ""), *rest, *list = NULL;
    for (char *entry = strtok_r(entries, ":", &rest); entry; entry = strtok_r(NULL, ":", &rest))
        if (!is_ours(entry))
            append_text(&list, "%s%s", list ? ":" : "", entry);
    if (module)
        append_text(&list, "%s%s", list ? ":" : "", module);
    if (list)
        setenv("LD_AUDIT", list, 1);
    else
        unsetenv("LD_AUDIT");
    free(list);
    free(entries);
}

/* Of a saved plan, or of all those in a folder. */
static off_t plan_bytes(const char *path)
{
    struct stat status;
    DIR *folder = opendir(path);
    if (!folder)
        return stat(path, &status) == 0 ? status.st_size : 0;
    off_t bytes = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            bytes += status.st_size;
    closedir(folder);
    return bytes;
}

static enum module module_for(enum rec_engine engine)
{
    const char *plan = getenv(PLAN_VARIABLE);
    if (engine == REC_ENGINE_PLT)
        return MODULE_PLT;
    return plan && plan_bytes(plan) > LARGE_PLAN_BYTES ? MODULE_LARGE : MODULE_USUAL;
}

void module_deactivate(void)
{
    set_audit_list(NULL);
}

struct error *module_activate(enum rec_engine engine, char **path)
{
    *path = NULL;
    struct error *error = find(module_names[module_for(engine)], path);
    if (*path && !error)
        set_audit_list(*path);
    return error;
}
