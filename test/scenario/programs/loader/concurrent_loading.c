/* Threads load, call and unload one plugin at once, and one plugin unloads inside a library call.
   calls: work_add=800 work_apply=800
   unseen: work_add */
#include "scenario.h"

static long use_plugin(long value)
{
    void *plugin = load("libplugin.so", RTLD_LAZY);
    value = find(plugin, "plugin_run")(value);
    CHECK(dlclose(plugin) == 0);
    return value;
}

static void *use_often(void *unused)
{
    for (long i = 0; i < 200; i++)
        CHECK(work_apply(use_plugin, i) == i + 2);
    return unused;
}

int main(void)
{
    in_threads(use_often, 4);
    return 0;
}
