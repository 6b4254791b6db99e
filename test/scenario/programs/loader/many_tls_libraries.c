/* Many libraries with thread-local data are loaded at start-up, and many more afterwards.
   needs: native
   calls: work_add=60
   variant: recording
   variant: declining
   each: bad_setting
   variant: too_many
   flags: -DAT_START=70 -DLIBRARIES=80
   declines: because the loader has no room to list them */
#include "scenario.h"

#include <link.h>
#include <sys/sendfile.h>

#ifndef AT_START
enum { AT_START = 20, LIBRARIES = 60 };
#endif

static char *name_of(int number)
{
    static char name[32];
    snprintf(name, sizeof name, "./copy%d.so", number);
    return name;
}

static void copy_plugin(const char *to)
{
    static struct link_map *plugin;
    CHECK(plugin || dlinfo(load("libplugin.so", RTLD_LAZY), RTLD_DI_LINKMAP, &plugin) == 0);
    int source = open(plugin->l_name, O_RDONLY), copy = creat(to, 0700);
    CHECK(sendfile(copy, source, NULL, 1 << 24) > 0 && close(source) == 0 && close(copy) == 0);
}

int main(int argc, char **argv)
{
    char preloaded[AT_START * 32], *end = preloaded;

    if (argc == 2 && chosen(argv, "again")) {
        for (int i = 0; i < LIBRARIES; i++)
            CHECK(find(load(name_of(i), RTLD_LAZY), "plugin_add")(i) == i);
        for (int i = 0; i < LIBRARIES; i++)
            CHECK(find(load(name_of(i), RTLD_LAZY), "plugin_add")(1) == i + 1);
        return 0;
    }
    add_times(60);
    for (int i = 0; i < LIBRARIES; i++)
        copy_plugin(name_of(i));
    for (int i = 0; i < AT_START; i++)
        end += sprintf(end, "%s ", name_of(i));
    setenv("LD_PRELOAD", preloaded, 1);
    if (chosen(argv, "bad_setting"))
        CHECK(setenv("AUDITPROF_MODE", "none", 1) == 0 && close(STDERR_FILENO) == 0);
    execl(argv[0], argv[0], "again", NULL);
    return 1;
}
