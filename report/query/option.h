/* How a folder describes its options. The parser, --help, the man pages and the completions all
   follow from these tables. */
#ifndef AUDITPROF_QUERY_OPTION_H
#define AUDITPROF_QUERY_OPTION_H

#include "query/query.h"

/* The headings of --help, in order. */
enum option_section {
    SECTION_RECORDING,
    SECTION_ROWS,
    SECTION_VIEWS,
    SECTION_FORMATS,
    SECTION_LIVE,
    SECTION_KEEPING,
    SECTION_CODE,
    SECTION_COMPARING,
    SECTION_GENERAL,
    SECTION_COUNT,
};

enum program { IN_REPORTER = 1 << 0, IN_LAUNCHER = 1 << 1, IN_BOTH = IN_REPORTER | IN_LAUNCHER };

struct option_spec {
    const char *name;     /* with no dashes */
    const char *argument; /* such as "FILE"; NULL if it takes none */
    const char *help;     /* a phrase, which --help wraps */
    const char *choices;  /* for completion, with spaces between; or NULL */
    enum option_section section;
    enum program programs; /* 0 is IN_REPORTER */
    char letter;
    /* What the option chooses, if anything. Two options cannot choose differently. */
    const struct view *view;
    const struct format *format;
    /* Gets the member at `offset` in the group's struct, which by default is the whole struct. The
       parser puts the option's name before an error. May be NULL. */
    struct error *(*apply)(void *member, const char *value);
    size_t offset;
};

/* The options that fill one struct, which starts out zeroed. */
struct option_group {
    const struct option_spec *specs; /* ends with a NULL name */
    /* Called once all options are read, to refuse what makes no sense. May be NULL. */
    struct error *(*check)(const void *options, const struct query *query);
};

/* For `apply`: these set a bool, set a const char *, and add to one of struct filters' lists. */
struct error *option_set_flag(void *flag, const char *value);
struct error *option_set_text(void *text, const char *value);
struct error *option_add_filter(void *list, const char *globs);

/* A whole number from `least` to `most`. */
struct error *option_integer(const char *text, uint64_t least, uint64_t most, uint64_t *integer);

/* A number that is not negative, with `unit` (such as "%" or "s") after it or not. */
struct error *option_number(const char *text, const char *unit, double *number);

/* Says that two options, named with no dashes, cannot be combined. */
struct error *option_conflict(const char *option, const char *other_option);

#endif
