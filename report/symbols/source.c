#include "symbols/source.h"

#include "symbols/debuginfod.h"
#include "symbols/elf_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The tree may have been built anywhere, so ever shorter endings of the path are tried. */
static int open_in_source_dirs(struct binary *binary, const char *file, struct stat *status)
{
    const struct search_paths *paths = &binary->finder->paths;
    for (const char *ending = file; ending; ending = strchr(ending + 1, '/')) {
        for (size_t i = 0; i < paths->source_dir_count; i++) {
            char *path = format_text("%s/%s", paths->source_dirs[i], ending);
            int fd = open_regular_file(NULL, path, status);
            free(path);
            if (fd >= 0)
                return fd;
        }
    }
    return -1;
}

/* Code built from another version of the file would stand beside the wrong lines. */
static void check_age(struct binary *binary, const char *file, const struct stat *source)
{
    struct stat code;
    if (binary->elf_path && stat(binary->elf_path, &code) == 0 && source->st_mtime > code.st_mtime)
        finder_add_notice(binary->finder,
                          "%s is newer than %s, so its lines may not match the code.", file,
                          binary_file_name(binary));
}

static int open_source(struct binary *binary, const char *file, struct stat *status)
{
    const char *sysroot = binary->finder->paths.sysroot;
    int fd = open_in_source_dirs(binary, file, status);
    if (fd < 0 && sysroot)
        fd = open_regular_file(sysroot, file, status);
    if (fd < 0)
        fd = open_regular_file(NULL, file, status);
    if (fd >= 0) {
        check_age(binary, file, status);
        return fd;
    }
    char *cached =
        debuginfod_fetch(DEBUGINFOD_SOURCE, build_id_text(binary->store, binary->build_id), file);
    fd = cached ? open_regular_file(NULL, cached, status) : -1;
    free(cached);
    return fd;
}

struct source_text {
    ARRAY(const char *) lines;
};

static void split_lines(char *text, struct source_text *source)
{
    for (char *line; (line = strsep(&text, "\n")) && (text || *line);) {
        size_t length = strlen(line);
        if (length && line[length - 1] == '\r')
            line[length - 1] = '\0';
        ARRAY_PUSH(source->lines, line);
    }
}

static struct source_text *read_source(struct binary *binary, const char *file)
{
    struct source_text *source = store_alloc(binary->store, sizeof *source);
    struct stat status;
    int fd = *file ? open_source(binary, file, &status) : -1;
    if (fd < 0)
        return source;
    /* Going by the stated size also leaves out /proc, whose files claim to be empty. */
    if (status.st_size <= SOURCE_MAX_BYTES) {
        char *text = store_alloc(binary->store, status.st_size + 1);
        if (read(fd, text, status.st_size) == status.st_size)
            split_lines(text, source);
        store_defer(binary->store, free, source->lines.items);
    }
    close(fd);
    return source;
}

const char *source_line(struct binary *binary, const char *file, unsigned line)
{
    if (!file || line == 0)
        return NULL;
    void **answer = store_answer(binary->store, QUESTION_SOURCE_TEXT, binary,
                                 (uintptr_t)store_intern(binary->store, file));
    if (!*answer)
        *answer = read_source(binary, file);
    const struct source_text *source = *answer;
    return line <= source->lines.count ? source->lines.items[line - 1] : NULL;
}
