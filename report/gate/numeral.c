#include "gate/numeral.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

static const char *const spaces[] = { " ", "\t", "\u00a0", "\u202f", "\u2009" };
static const char *const other_group_marks[] = { "'", "\u2019", "_" };

/* The length of the one of `marks` that the text begins with, or 0. */
static size_t mark_bytes(const char *text, const char *const *marks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

const char *numeral_skip_spaces(const char *text)
{
    for (size_t bytes; (bytes = mark_bytes(text, spaces, LENGTH_OF(spaces)));)
        text += bytes;
    return text;
}

/* 0 unless a digit follows the mark. */
static size_t group_mark_bytes(const char *text, char decimal_mark)
{
    size_t bytes = (*text == (decimal_mark == '.' ? ',' : '.')) +
                   mark_bytes(text, spaces, LENGTH_OF(spaces)) +
                   mark_bytes(text, other_group_marks, LENGTH_OF(other_group_marks));
    return isdigit((unsigned char)text[bytes]) ? bytes : 0;
}

static const char *append_digits(const char *text, size_t count, double *number)
{
    for (size_t i = 0; i < count; i++)
        *number = *number * 10 + (text[i] - '0');
    return text + count;
}

/* The last group has three digits. Those before it have three or, in India, two. */
static const char *read_whole_part(const char *text, char decimal_mark, double *number)
{
    size_t digits = strspn(text, DIGITS);
    bool may_group = digits >= 1 && digits <= 3 && *text != '0', grouped = false;
    text = append_digits(text, digits, number);
    for (size_t bytes; (bytes = group_mark_bytes(text, decimal_mark)); grouped = true) {
        digits = strspn(text + bytes, DIGITS);
        if (!may_group || digits < 2 || digits > 3)
            return NULL;
        text = append_digits(text + bytes, digits, number);
    }
    return grouped && digits != 3 ? NULL : text;
}

const char *numeral_read(const char *text, char decimal_mark, double *number)
{
    *number = 0;
    if (!isdigit((unsigned char)text[*text == decimal_mark]) ||
        !(text = read_whole_part(text, decimal_mark, number)))
        return NULL;

    double exponent = 0;
    if (*text == decimal_mark) {
        size_t digits = strspn(++text, DIGITS);
        text = append_digits(text, digits, number);
        exponent = -(double)digits;
    }
    if ((*text == 'e' || *text == 'E') &&
        isdigit((unsigned char)text[1 + (text[1] == '+' || text[1] == '-')])) {
        char *end;
        exponent += (double)strtol(text + 1, &end, 10);
        text = end;
    }
    /* Powers of ten are exact and their inverses are not. */
    *number = exponent < 0 ? *number / pow(10, -exponent) : *number * pow(10, exponent);
    return isfinite(*number) ? text : NULL;
}
