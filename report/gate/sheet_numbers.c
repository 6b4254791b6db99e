#include "gate/sheet_numbers.h"

#include "gate/numeral.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum quantity { COUNT, TIME, SIZE };

static const struct {
    enum quantity quantity;
    const char *name;
    double factor;
} units[] = {
    { TIME, "ns", 1 },        { TIME, "us", 1e3 },     { TIME, "\u00b5s", 1e3 },
    { TIME, "\u03bcs", 1e3 }, { TIME, "ms", 1e6 },     { TIME, "s", 1e9 },
    { SIZE, "B", 1 },         { SIZE, "kB", 1e3 },     { SIZE, "MB", 1e6 },
    { SIZE, "GB", 1e9 },      { SIZE, "KiB", 0x1p10 }, { SIZE, "MiB", 0x1p20 },
    { SIZE, "GiB", 0x1p30 },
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

static enum quantity quantity_in(const struct sheet *sheet, size_t column)
{
    return name_ends_with(sheet, column, "_ns")     ? TIME
           : name_ends_with(sheet, column, "bytes") ? SIZE
                                                    : COUNT;
}

static double read_cell(const char *text, char decimal_mark, enum quantity quantity)
{
    double number;
    const char *rest = numeral_read(text + (*text == '+'), decimal_mark, &number);
    if (!rest)
        return NAN;
    rest = numeral_skip_spaces(rest);
    if (!*rest)
        return quantity == TIME || number == floor(number) ? number : NAN;
    for (size_t i = 0; i < LENGTH_OF(units); i++)
        if (units[i].quantity == quantity && strcasecmp(rest, units[i].name) == 0)
            return round(number * units[i].factor * 1e3) / 1e3; /* so that 1.1 ms is whole */
    return NAN;
}

static struct readings readings_of(const char *text, enum quantity quantity)
{
    double with_point = read_cell(text, '.', quantity);
    return (struct readings){ with_point,
                              strpbrk(text, ".,") ? read_cell(text, ',', quantity) : with_point };
}

struct sheet_numbers sheet_numbers_of(const struct sheet *sheet)
{
    bool needs_point = false, needs_comma = false;
    ARRAY_EACH (row, sheet->rows) {
        for (size_t column = 0; column < row->cell_count; column++) {
            const char *text = sheet_text(sheet, row, column);
            /* A spreadsheet keeps a cell with a unit as it was typed, whatever its own marks are.
             */
            if (!strpbrk(text, ".,") || !isdigit((unsigned char)text[strlen(text) - 1]))
                continue;
            enum quantity quantity = quantity_in(sheet, column);
            if (quantity == COUNT && !name_ends_with(sheet, column, "calls") &&
                !name_ends_with(sheet, column, "errors"))
                continue;
            struct readings readings = readings_of(text, quantity);
            needs_point |= !isnan(readings.with_point) && isnan(readings.with_comma);
            needs_comma |= isnan(readings.with_point) && !isnan(readings.with_comma);
        }
    }
    return (struct sheet_numbers){ sheet, needs_point == needs_comma ? 0
                                          : needs_point              ? '.'
                                                                     : ',' };
}

static struct error *choose_reading(const struct sheet_numbers *numbers, const char *text,
                                    enum quantity quantity, double *number)
{
    struct readings readings = readings_of(text, quantity);
    /* Where commas separate cells, spreadsheets do not use them as decimal marks. */
    char mark = numbers->decimal_mark;
    if (!mark && numbers->sheet->separator == ',' && strchr(text, ','))
        mark = '.';

    if (isnan(readings.with_point) && isnan(readings.with_comma))
        return error_new(quantity == TIME   ? "not a time, such as 1500000 or 1.5 ms"
                         : quantity == SIZE ? "not a size, such as 1500000 or 1.5 MB"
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
    return error_wrap(choose_reading(numbers, text, quantity_in(sheet, column), number),
                      "line %zu: %s is \"%.80s\"", row->line, sheet->header.items[column], text);
}
