/* loading FOLDER COUNT [close]: opens FOLDER/0.so and those that follow, and calls each once. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (long i = 0; argc >= 3 && i < strtol(argv[2], NULL, 10); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%ld.so", argv[1], i);
        void *plugin = dlopen(path, RTLD_LAZY);
        long (*run)(const char *) = plugin ? dlsym(plugin, "plugin_run") : NULL;
        if (!run || run("1") != 2 || (argc > 3 && dlclose(plugin)))
            return 1;
    }
    return 0;
}
