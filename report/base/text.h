/* Text and figures for people to read. */
#ifndef AUDITPROF_BASE_TEXT_H
#define AUDITPROF_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Valid UTF-8 that cannot steer a terminal: each byte of a control character, of a direction
   override or of a broken sequence becomes \xNN. Returns text to free. */
char *text_clean(const char *text);
void text_write_clean(FILE *stream, const char *text);

/* The terminal columns that clean text takes. */
size_t text_width(const char *clean);

/* Clean text of at most `width` columns, with ".." in place of its middle. Returns text to free. */
char *text_shorten(const char *clean, size_t width);

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Two lower-case digits for each byte. Returns text to free. */
char *text_hexadecimal(const uint8_t *bytes, size_t count);

/* What follows the last slash. */
const char *text_file_name(const char *path);

/* Returned by value, so that a call can stand among printf's arguments. */
struct figure {
    char text[32];
};

struct figure figure_count(uint64_t count);   /* 1,234,567 */
struct figure figure_duration(double ns);     /* 2.1 ns, 105 ns, 1.23 ms, 61.0 s */
struct figure figure_percent(double percent); /* 12.3%, <0.1% */
struct figure figure_bytes(uint64_t bytes);   /* 512 B, 1.5 MB */

/* "s", or "" for one. */
const char *text_plural(uint64_t count);

#endif
