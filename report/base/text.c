#include "base/text.h"

#include "base/memory.h"

#include <inttypes.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

struct character {
    size_t bytes;
    int width; /* negative if it must be escaped */
};

static bool changes_direction(wchar_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* Names are UTF-8 whatever the user's locale is. */
static struct character next_character(const char *text)
{
    unsigned char first = *text;
    if (first < 0x80)
        return (struct character){ 1, first < ' ' || first == 0x7f ? -1 : 1 };

    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    wchar_t code;
    size_t bytes = mbrtowc(&code, text, strnlen(text, 4), &(mbstate_t){ 0 });
    struct character character = { 1, -1 };
    if (bytes <= 4 && !changes_direction(code))
        character = (struct character){ bytes, wcwidth(code) };
    uselocale(previous);
    return character;
}

char *text_clean(const char *text)
{
    char *clean = reallocate(NULL, strlen(text) + 1, 4), *end = clean;
    while (*text) {
        struct character character = next_character(text);
        for (size_t i = 0; i < character.bytes; i++, text++) {
            if (character.width < 0)
                end += sprintf(end, "\\x%02x", (unsigned char)*text);
            else
                *end++ = *text;
        }
    }
    *end = '\0';
    return clean;
}

void text_write_clean(FILE *stream, const char *text)
{
    char *clean = text_clean(text);
    fputs(clean, stream);
    free(clean);
}

/* Passes whole characters for up to `width` columns, and counts those in `*passed`. */
static const char *pass_columns(const char *clean, size_t width, size_t *passed)
{
    for (*passed = 0; *clean;) {
        struct character character = next_character(clean);
        size_t columns = character.width < 0 ? 1 : character.width;
        if (columns > width - *passed)
            break;
        *passed += columns;
        clean += character.bytes;
    }
    return clean;
}

size_t text_width(const char *clean)
{
    size_t width;
    pass_columns(clean, SIZE_MAX, &width);
    return width;
}

char *text_shorten(const char *clean, size_t width)
{
    size_t full_width = text_width(clean), head_width, skipped;
    if (full_width <= width)
        return format_text("%s", clean);
    if (width < 2)
        return format_text("%.*s", (int)width, ".");
    /* The end of a qualified name or a path says more than its start. */
    const char *last_colon = strrchr(clean, ':');
    size_t head_room = (width - 2) / 3, name_width = last_colon ? text_width(last_colon + 1) : 0;
    if (name_width <= width - 2 && head_room > width - 2 - name_width)
        head_room = width - 2 - name_width;
    const char *head_end = pass_columns(clean, head_room, &head_width);
    size_t to_skip = full_width - (width - 2 - head_width);
    const char *tail = pass_columns(clean, to_skip, &skipped);
    if (skipped < to_skip)
        tail += next_character(tail).bytes;
    return format_text("%.*s..%s", (int)(head_end - clean), clean, tail);
}

char *text_hexadecimal(const uint8_t *bytes, size_t count)
{
    char *text = allocate(count + 1, 2);
    for (size_t i = 0; i < count; i++)
        sprintf(text + 2 * i, "%02x", bytes[i]);
    return text;
}

const char *text_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct figure figure_count(uint64_t count)
{
    char digits[24];
    int length = sprintf(digits, "%" PRIu64, count);
    struct figure figure = { { 0 } };
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            figure.text[to++] = ',';
        figure.text[to++] = digits[from];
    }
    return figure;
}

struct figure figure_duration(double ns)
{
    static const char *const units[] = { "ns", "us", "ms", "s" };
    size_t unit = 0;
    for (; unit + 1 < LENGTH_OF(units) && ns >= 999.5; unit++)
        ns /= 1000;
    int decimals = ns >= 99.95 ? 0 : ns >= 9.995 ? 1 : 2;
    if (unit == 0)
        decimals = ns < 9.95 && ns > 0 && ns != (int)ns;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, ns, units[unit]);
    return figure;
}

struct figure figure_percent(double percent)
{
    struct figure figure = { "<0.1%" };
    if (percent <= 0 || percent >= 0.05)
        snprintf(figure.text, sizeof figure.text, "%.1f%%", percent);
    return figure;
}

struct figure figure_bytes(uint64_t bytes)
{
    static const char *const units[] = { "B", "kB", "MB", "GB" };
    double size = (double)bytes;
    size_t unit = 0;
    for (; unit + 1 < LENGTH_OF(units) && size >= 999.95; unit++)
        size /= 1000;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", unit > 0, size, units[unit]);
    return figure;
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
