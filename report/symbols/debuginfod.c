#include "symbols/debuginfod.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    bool loaded;
    void *handle;
    int (*find_executable)(void *handle, const char *id, int id_bytes, char **path);
    int (*find_debuginfo)(void *handle, const char *id, int id_bytes, char **path);
    int (*find_source)(void *handle, const char *id, int id_bytes, const char *file, char **path);
} client;

/* Linking the library would load curl and a TLS stack into every report. */
static void load_client(void)
{
    client.loaded = true;
    void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY);
    if (!library)
        return;
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    client.find_executable = dlsym(library, "debuginfod_find_executable");
    client.find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
    client.find_source = dlsym(library, "debuginfod_find_source");
    if (begin && client.find_executable && client.find_debuginfo && client.find_source)
        client.handle = begin();
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool debuginfod_has_servers(void)
{
    return variable("DEBUGINFOD_URLS");
}

/* As debuginfod_find_debuginfo(3) lays it out. The library cannot be told to look only there. */
char *debuginfod_cached(enum debuginfod_file kind, const char *build_id)
{
    static const struct {
        const char *variable, *folder;
    } caches[] = { { "DEBUGINFOD_CACHE_PATH", "" },
                   { "XDG_CACHE_HOME", "/debuginfod_client" },
                   { "HOME", "/.cache/debuginfod_client" } };
    for (size_t i = 0; debuginfod_has_servers() && i < LENGTH_OF(caches); i++)
        if (variable(caches[i].variable))
            return format_text("%s%s/%s/%s", variable(caches[i].variable), caches[i].folder,
                               build_id,
                               kind == DEBUGINFOD_EXECUTABLE ? "executable" : "debuginfo");
    return NULL;
}

char *debuginfod_fetch(enum debuginfod_file kind, const char *build_id, const char *source)
{
    if (!debuginfod_has_servers() || !*build_id)
        return NULL;
    if (!client.loaded)
        load_client();
    if (!client.handle)
        return NULL;
    char *path = NULL;
    int fd; /* a length of 0 says that the ID is text */
    if (kind == DEBUGINFOD_SOURCE)
        fd = client.find_source(client.handle, build_id, 0, source, &path);
    else if (kind == DEBUGINFOD_EXECUTABLE)
        fd = client.find_executable(client.handle, build_id, 0, &path);
    else
        fd = client.find_debuginfo(client.handle, build_id, 0, &path);
    if (fd < 0)
        return NULL;
    close(fd);
    return path;
}
