#include "symbols/debuginfod.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    bool loaded;
    void *handle;
    int (*find_executable)(void *handle, const uint8_t *id, int id_bytes, char **path);
    int (*find_debuginfo)(void *handle, const uint8_t *id, int id_bytes, char **path);
    int (*find_source)(void *handle, const uint8_t *id, int id_bytes, const char *file,
                       char **path);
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

char *debuginfod_fetch(enum debuginfod_file kind, struct build_id id, const char *source)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (!servers || !*servers || id.length == 0)
        return NULL;
    if (!client.loaded)
        load_client();
    if (!client.handle)
        return NULL;
    char *path = NULL;
    int fd;
    if (kind == DEBUGINFOD_SOURCE)
        fd = client.find_source(client.handle, id.bytes, (int)id.length, source, &path);
    else if (kind == DEBUGINFOD_EXECUTABLE)
        fd = client.find_executable(client.handle, id.bytes, (int)id.length, &path);
    else
        fd = client.find_debuginfo(client.handle, id.bytes, (int)id.length, &path);
    if (fd < 0)
        return NULL;
    close(fd);
    return path;
}
