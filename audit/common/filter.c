#include "filter.h"

#include "filter_groups.h"

#include <stddef.h>

struct span {
    const char *start;
    const char *end;
};

struct item {
    struct span symbol;
    struct span library; /* start is NULL if there is none */
};

static struct span trimmed(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (struct span){ start, end };
}

/* Commas inside parentheses belong to a demangled name's parameters. Skips empty items. */
static bool next_item(const char **list, struct item *item)
{
    const char *start = *list, *at = NULL, *end;
    int parentheses = 0;

    while (*start == ',' || *start == ' ')
        start++;
    for (end = start; *end && (*end != ',' || parentheses > 0); end++) {
        if (*end == '\\' && end[1])
            end++;
        else if (*end == '@')
            at = end;
        else
            parentheses += (*end == '(') - (*end == ')');
    }
    item->symbol = trimmed(start, at ? at : end);
    item->library = at ? trimmed(at + 1, end) : (struct span){ NULL, NULL };
    *list = end;
    return end > start;
}

/* Returns the set's closing bracket, or NULL if there is none, as in operator[]. */
static const char *set_end(const char *open, const char *end)
{
    for (const char *p = open + 2; p < end; p++)
        if (*p == ']')
            return p;
    return NULL;
}

static bool set_has(const char *p, const char *close, unsigned char letter)
{
    bool negated = *p == '!' || *p == '^';

    for (p += negated; p < close; p++) {
        unsigned char low = *p, high = *p;
        if (p + 2 < close && p[1] == '-') {
            high = p[2];
            p += 2;
        }
        if (low <= letter && letter <= high)
            return !negated;
    }
    return negated;
}

/* Returns what follows the glob's first element if that matches the letter, else NULL. */
static const char *match_letter(const char *glob, const char *end, char letter)
{
    const char *close = *glob == '[' ? set_end(glob, end) : NULL;

    if (close)
        return set_has(glob + 1, close, letter) ? close + 1 : NULL;
    if (*glob == '\\' && glob + 1 < end)
        return glob[1] == letter ? glob + 2 : NULL;
    return *glob == '?' || *glob == letter ? glob + 1 : NULL;
}

/* Only the latest star is ever retried, so the time is at most the product of the lengths. */
static bool glob_matches(struct span glob, const char *text, bool up_to_dot)
{
    const char *p = glob.start, *after_star = NULL, *star_text = NULL;

    for (;;) {
        if (p < glob.end && *p == '*') {
            after_star = ++p;
            star_text = text;
            continue;
        }
        if (p == glob.end && (!*text || (up_to_dot && *text == '.')))
            return true;
        if (!*text)
            return false;
        const char *next = p < glob.end ? match_letter(p, glob.end, *text) : NULL;
        if (!next && !after_star)
            return false;
        p = next ? next : after_star;
        text = next ? text + 1 : ++star_text;
    }
}

static bool library_matches(struct span glob, const char *path)
{
    const char *name = path;

    for (const char *p = glob.start; p < glob.end; p++)
        if (*p == '/')
            return glob_matches(glob, path, true);
    for (const char *p = path; *p; p++)
        if (*p == '/')
            name = p + 1;
    return glob_matches(glob, name, true);
}

/* Two colons begin a C++ name instead. */
static bool is_group(struct span symbol)
{
    return symbol.start[0] == ':' && symbol.start[1] != ':';
}

static const struct filter_group *find_group(struct span name)
{
    for (const struct filter_group *group = filter_groups; group->name; group++)
        if (glob_matches(name, group->name, false))
            return group;
    return NULL;
}

enum { LONGEST_MEMBER = 96 };

/* What glibc's headers put before a name when they redirect it. */
static const char prefixes[] = "__isoc99_ __isoc23_ _IO_ __ ";

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (word[length] != ' ')
        length++;
    return length;
}

static bool starts_with(const char *text, const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] != word[i])
            return false;
    return true;
}

static bool group_has(const struct filter_group *group, const char *symbol)
{
    char name[LONGEST_MEMBER];
    size_t length = 0;

    for (const char *prefix = prefixes; *prefix; prefix += word_length(prefix) + 1)
        if (starts_with(symbol, prefix, word_length(prefix)))
            symbol += word_length(prefix);
    for (; (name[length] = symbol[length]); length++)
        if (length + 1 == sizeof name)
            return false;
    if (filter_words_match(group->members, name))
        return true;
    /* Suffixes come off in the order listed: __fread_unlocked_chk, __open64_2. */
    for (const char *suffix = group->suffixes; *suffix; suffix += word_length(suffix) + 1) {
        size_t cut = word_length(suffix);
        if (cut >= length || !starts_with(name + length - cut, suffix, cut))
            continue;
        length -= cut;
        name[length] = '\0';
        if (filter_words_match(group->members, name))
            return true;
    }
    return false;
}

static bool symbol_matches(struct span symbol, const char *name)
{
    if (!is_group(symbol))
        return glob_matches(symbol, name, false);
    const struct filter_group *group = find_group(symbol);
    return group && group_has(group, name);
}

const char *filter_problem(const char *list)
{
    for (struct item item; next_item(&list, &item);) {
        if (item.symbol.start == item.symbol.end)
            return "a symbol is missing before @; write *@LIBRARY";
        if (item.library.start && item.library.start == item.library.end)
            return "a library is missing after @";
        if (is_group(item.symbol) && !find_group(item.symbol))
            return "unknown group; the groups are :io, :memory, :string, :locks and :math";
    }
    return NULL;
}

bool filter_matches(const char *list, const char *symbol, const char *library)
{
    for (struct item item; next_item(&list, &item);)
        if ((!item.library.start || !library || library_matches(item.library, library)) &&
            symbol_matches(item.symbol, symbol))
            return true;
    return false;
}

bool filter_matches_library(const char *list, const char *library)
{
    for (struct item item; next_item(&list, &item);)
        if (library_matches(item.symbol, library))
            return true;
    return false;
}

bool filter_names_libraries(const char *list)
{
    for (struct item item; next_item(&list, &item);)
        if (item.library.start)
            return true;
    return false;
}

size_t filter_next_item(const char **list)
{
    const char *end = *list;
    struct item item;

    if (!next_item(&end, &item))
        return 0;
    *list = item.symbol.start;
    return end - *list;
}

bool filter_glob_matches(const char *glob, size_t glob_length, const char *text)
{
    return glob_matches((struct span){ glob, glob + glob_length }, text, false);
}

bool filter_words_match(const char *globs, const char *text)
{
    for (const char *end = globs; *globs; globs = ++end) {
        while (*end != ' ')
            end++;
        /* Most globs start with a letter, which rules them out at once. */
        if ((*globs == *text || *globs < '_') && filter_glob_matches(globs, end - globs, text))
            return true;
    }
    return false;
}

size_t filter_exact_name(const char *item, size_t length)
{
    size_t end = 0;
    for (; end < length && item[end] != '@'; end++)
        if (item[end] == '*' || item[end] == '?' || item[end] == '[' || item[end] == '\\' ||
            item[end] == ':')
            return 0;
    return end;
}
