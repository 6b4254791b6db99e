#include "gate/sheet_numbers.h"

#include "gate/numeral.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double ns;
} units[] = {
    { "ns", 1 }, { "us", 1e3 }, { "\u00b5s", 1e3 }, { "\u03bcs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 },
};

/* What a cell means with each decimal mark; NAN where it means nothing. */
struct readings {
    double with_point, with_comma;
};

static bool name_ends_with(const struct sheet *sheet, size_t column, const char *end)
{
    const char *name = sheet->header.items[column];
    return strlen(name) >= strlen(end) && strcmp(name + strlen(name) - strlen(end), end) == 0;
}

static bool holds_times(const struct sheet *sheet, size_t column)
{
    return name_ends_with(sheet, column, "_ns");
}

static double read_cell(const char *text, char decimal_mark, bool is_time)
{
    double number;
    const char *rest = numeral_read(text + (*text == '+'), decimal_mark, &number);
    if (!rest)
        return NAN;
    rest = numeral_skip_spaces(rest);
    if (!*rest)
        return is_time || number == floor(number) ? number : NAN;
    for (size_t i = 0; is_time && i < LENGTH_OF(units); i++)
        if (strcasecmp(rest, units[i].name) == 0)
            return round(number * units[i].ns * 1e3) / 1e3; /* so that 1.1 ms is whole */
    return NAN;
}

static struct readings readings_of(const char *text, bool is_time)
{
    double with_point = read_cell(text, '.', is_time);
    return (struct readings){ with_point,
                              strpbrk(text, ".,") ? read_cell(text, ',', is_time) : with_point };
}

struct sheet_numbers sheet_numbers_of(const struct sheet *sheet)
{
    bool needs_point = false, needs_comma = false;
    ARRAY_EACH (row, sheet->rows) {
        for (size_t column = 0; column < row->cell_count; column++) {
            const char *text = sheet_text(sheet, row, column);
            if (!strpbrk(text, ".,"))
                continue;
            bool is_time = holds_times(sheet, column);
            if (!is_time && !name_ends_with(sheet, column, "calls") &&
                !name_ends_with(sheet, column, "bytes") && !name_ends_with(sheet, column, "errors"))
                continue;
            struct readings readings = readings_of(text, is_time);
            needs_point |= !isnan(readings.with_point) && isnan(readings.with_comma);
            needs_comma |= isnan(readings.with_point) && !isnan(readings.with_comma);
        }
    }
    return (struct sheet_numbers){ sheet, needs_point == needs_comma ? 0
                                          : needs_point              ? '.'
                                                                     : ',' };
}

static struct error *choose_reading(const struct sheet_numbers *numbers, const char *text,
                                    bool is_time, double *number)
{
    struct readings readings = readings_of(text, is_time);
    /* Where commas separate cells, spreadsheets do not use them as decimal marks. */
    char mark = numbers->decimal_mark;
    if (!mark && numbers->sheet->separator == ',' && strchr(text, ','))
        mark = '.';

    if (isnan(readings.with_point) && isnan(readings.with_comma))
        return error_new(is_time ? "not a time, such as 1500000 or 1.5 ms"
                                 : "not a whole number from 0 up");
    if (isnan(readings.with_point) || isnan(readings.with_comma) ||
        readings.with_point == readings.with_comma)
        *number = fmax(readings.with_point, readings.with_comma);
    else if (mark)
        *number = mark == '.' ? readings.with_point : readings.with_comma;
    else
        return error_new("it could mean %.15g or %.15g; write one of those",
                         fmin(readings.with_point, readings.with_comma),
                         fmax(readings.with_point, readings.with_comma));
    return *number > 0x1p63 ? error_new("too large") : NULL;
}

struct error *sheet_number(const struct sheet_numbers *numbers, const struct sheet_row *row,
                           size_t column, double *number)
{
    const struct sheet *sheet = numbers->sheet;
    const char *text = sheet_text(sheet, row, column);
    *number = NAN;
    if (!*text)
        return NULL;
    return error_wrap(choose_reading(numbers, text, holds_times(sheet, column), number),
                      "line %zu: %s is \"%.80s\"", row->line, sheet->header.items[column], text);
}
