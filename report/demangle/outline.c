#include "demangle/outline.h"

#include "base/memory.h"
#include "base/text.h"

#include <libiberty/safe-ctype.h>
#include <string.h>

enum { MAX_NESTING = 256 };

/* After a failure the input looks empty, so every loop ends. */
struct reader {
    const char *at, *end;
    bool failed;
    bool marks_templates;
    unsigned nesting;
    unsigned cutting; /* while above 0, nothing is written */
    ARRAY(char) outline;
};

static void read_encoding(struct reader *reader);
static void read_name(struct reader *reader);
static void read_type(struct reader *reader);
static void read_expression(struct reader *reader);
static void read_argument(struct reader *reader);

static void fail(struct reader *reader)
{
    reader->failed = true;
    reader->at = reader->end;
}

static void put(struct reader *reader, const char *text, size_t bytes)
{
    for (size_t i = 0; i < bytes && !reader->cutting; i++)
        ARRAY_PUSH(reader->outline, text[i]);
}

static void copy(struct reader *reader, size_t bytes)
{
    if (bytes > (size_t)(reader->end - reader->at)) {
        fail(reader);
        return;
    }
    put(reader, reader->at, bytes);
    reader->at += bytes;
}

static bool is_next(const struct reader *reader, const char *letters)
{
    return *reader->at && strchr(letters, *reader->at);
}

static bool accept(struct reader *reader, const char *text)
{
    if (!text_starts_with(reader->at, text))
        return false;
    copy(reader, strlen(text));
    return true;
}

static void expect(struct reader *reader, const char *text)
{
    if (!accept(reader, text))
        fail(reader);
}

/* Every cycle in the grammar passes through here. */
static void nest(struct reader *reader, void (*read)(struct reader *))
{
    if (++reader->nesting > MAX_NESTING || !*reader->at)
        fail(reader);
    else
        read(reader);
    reader->nesting--;
}

/* Up to the "E" that closes the list, and past it. */
static void read_list(struct reader *reader, void (*read)(struct reader *))
{
    while (!reader->failed && !accept(reader, "E"))
        nest(reader, read);
}

static void cut(struct reader *reader, void (*read)(struct reader *), const char *replacement)
{
    reader->cutting++;
    nest(reader, read);
    reader->cutting--;
    put(reader, replacement, strlen(replacement));
}

static size_t read_number(struct reader *reader)
{
    size_t number = 0;
    for (; ISDIGIT(*reader->at) && number < SIZE_MAX / 16; copy(reader, 1))
        number = number * 10 + (*reader->at - '0');
    return number;
}

/* Of a substitution, a parameter or an unnamed type: "S_", "T0_", "12_". */
static void read_index(struct reader *reader)
{
    while (ISDIGIT(*reader->at) || ISUPPER(*reader->at))
        copy(reader, 1);
    expect(reader, "_");
}

static void read_identifier(struct reader *reader)
{
    size_t bytes = read_number(reader);
    if (!bytes)
        fail(reader);
    copy(reader, bytes);
}

static void read_arguments(struct reader *reader)
{
    expect(reader, "I");
    read_list(reader, read_argument);
}

static void read_any_arguments(struct reader *reader)
{
    if (*reader->at == 'I')
        cut(reader, read_arguments, reader->marks_templates ? "IzE" : "");
}

/* A parameter of a function, a lambda or a template, or the requires clause among them. */
static void read_parameter(struct reader *reader)
{
    if (accept(reader, "Q"))
        nest(reader, read_expression);
    else if (accept(reader, "Tk"))
        nest(reader, read_name);
    else if (accept(reader, "Tt"))
        read_list(reader, read_parameter);
    else if (accept(reader, "Tp"))
        nest(reader, read_parameter);
    else if (accept(reader, "Tn") || !accept(reader, "Ty"))
        nest(reader, read_type);
}

static void read_parameters(struct reader *reader)
{
    if (accept(reader, "Ua9enable_if"))
        read_arguments(reader);
    while (*reader->at && !is_next(reader, "E."))
        read_parameter(reader);
}

static void skip_value(struct reader *reader)
{
    while (ISDIGIT(*reader->at) || ISLOWER(*reader->at) || *reader->at == '_')
        reader->at++;
}

static void read_literal(struct reader *reader)
{
    if (accept(reader, "_Z") || accept(reader, "Z")) {
        nest(reader, read_encoding);
    } else {
        nest(reader, read_type);
        skip_value(reader);
    }
    expect(reader, "E");
}

static void read_argument(struct reader *reader)
{
    if (accept(reader, "X"))
        read_list(reader, read_expression);
    else if (accept(reader, "J") || accept(reader, "I"))
        read_list(reader, read_argument);
    else if (accept(reader, "L"))
        read_literal(reader);
    else
        read_parameter(reader);
}

static void read_operator(struct reader *reader)
{
    if (accept(reader, "cv")) {
        cut(reader, read_type, "z");
    } else {
        bool has_identifier = text_starts_with(reader->at, "li") || *reader->at == 'v';
        copy(reader, 2);
        if (has_identifier)
            read_identifier(reader);
    }
}

static void skip_letter(struct reader *reader)
{
    reader->at++;
}

/* One part of a qualified name, with its ABI tags and template arguments. */
static void read_component(struct reader *reader)
{
    while (accept(reader, "WP") || accept(reader, "W")) /* a module */
        read_identifier(reader);
    if (is_next(reader, "FL")) /* a constrained friend, or internal linkage */
        skip_letter(reader);
    if (ISDIGIT(*reader->at)) {
        read_identifier(reader);
    } else if (ISLOWER(*reader->at)) {
        read_operator(reader);
    } else if (accept(reader, "Ul")) {
        cut(reader, read_parameters, "z");
        expect(reader, "E");
        read_index(reader);
    } else if (accept(reader, "Ut") || accept(reader, "Ub")) {
        read_index(reader);
    } else if ((*reader->at == 'S' && ISLOWER(reader->at[1])) ||
               (is_next(reader, "CD") && ISDIGIT(reader->at[1]))) {
        copy(reader, 2); /* std and its common classes, a constructor or a destructor */
    } else if (reader->cutting && is_next(reader, "ST")) {
        /* A reference to an earlier part. If it were kept, cuts would change its meaning. */
        if (accept(reader, "TL"))
            read_index(reader);
        read_index(reader);
    } else if (accept(reader, "DC")) {
        read_list(reader, read_identifier);
    } else if (accept(reader, "Dt") || accept(reader, "DT")) {
        read_list(reader, read_expression);
    } else if (text_starts_with(reader->at, "CI")) { /* an inherited constructor */
        copy(reader, 1);
        skip_letter(reader);
        copy(reader, 1);
        cut(reader, read_type, "");
    } else {
        fail(reader);
    }
    while (accept(reader, "B"))
        read_identifier(reader);
    read_any_arguments(reader);
}

static void read_nested_component(struct reader *reader)
{
    read_component(reader);
    accept(reader, "M"); /* the variable that a lambda initialises */
}

static void read_local_name(struct reader *reader)
{
    nest(reader, read_encoding);
    expect(reader, "E");
    if (*reader->at == 'd' && (ISDIGIT(reader->at[1]) || reader->at[1] == '_')) {
        copy(reader, 1); /* in a default argument */
        read_index(reader);
    }
    if (!accept(reader, "s"))
        nest(reader, read_name);
    if (reader->at[0] == '_' && ISDIGIT(reader->at[1])) {
        copy(reader, 2);
    } else if (reader->at[0] == '_' && reader->at[1] == '_' && ISDIGIT(reader->at[2])) {
        copy(reader, 2);
        read_index(reader);
    }
}

static void read_name(struct reader *reader)
{
    if (accept(reader, "Z")) {
        read_local_name(reader);
    } else if (accept(reader, "N")) {
        while (is_next(reader, "HrVKRO")) /* what kind of `this` it takes */
            skip_letter(reader);
        read_list(reader, read_nested_component);
    } else {
        accept(reader, "St");
        read_component(reader);
    }
}

/* The rest of the grammar is always cut, so tables will do. A production begins with one of its
   keys, where "0" looks ahead to any digit. Then come its parts:

       t type         e expression    a template argument    n name    i identifier    o operator
       f part of a function type      r requirement          s what follows "sr"
       # any digits   q any cv-qualifiers    v any value     < any template arguments

   Other signs stand for themselves. "X?" is optional, and "X*Y" repeats X up to the sign Y. */
struct production {
    const char *keys; /* each followed by a space; NULL at the end of a table */
    const char *parts;
};

static const struct production types[] = {
    { "Dp Do Dx P R O C G r V K A_ ", "t" },
    { "a b c d e f g h i j l m n o s t v w x y z Da Dc Dd De Df Dh Di Dn Ds Du DF16b ", "" },
    { "DF DB0 DU0 ", "#_?x?" },
    { "DB DU ", "e_" },
    { "Dv0 A0 ", "#_t" },
    { "Dv_ Dv A ", "e_t" },
    { "DO ", "eEt" },
    { "Dw ", "t*Et" },
    { "Dy ", "te" },
    { "Dk DK Ts Tu Te ", "n" },
    { "F ", "Y?f*E" },
    { "M ", "tt" },
    { "U0 ", "i<t" },
    { "u ", "i<" },
    { NULL, "n" },
};

static const struct production expressions[] = {
    { "fpT tr ", "" },
    { "fp ", "q#_" },
    { "fL0 ", "#pq#_" },
    { "ad aw az co da de dl gs ng nt nx ps sZ sp sz te tw ", "e" },
    { "mm pp ", "_?e" },
    { "aN aS aa an cm dV ds dt dv dx eO eo eq ge gt ix lS le ls lt mI mL mi ml ne oR oo or "
      "pL pl pm pt rM rS rm rs ss sy ",
      "ee" },
    { "dX qu ", "eee" },
    { "at dn st ti ", "t" },
    { "cc cv dc rc sc ", "te" },
    { "cl cp il pi _ ", "e*E" }, /* the last two only inside `new` and a conversion */
    { "di ", "ie" },
    { "fl fr ", "oe" },
    { "fL fR ", "oee" },
    { "mc so ", "tevE" },
    { "na nw ", "e*_te" },
    { "E ", "" }, /* ends a `new` that has no initialiser */
    { "on ", "o<" },
    { "rq ", "r*E" },
    { "rQ ", "t*_r*E" },
    { "sP ", "a*E" },
    { "sr ", "se" },
    { "tl ", "te*E" },
    { "u0 ", "ia*E" },
    { NULL, "n" },
};

static const struct production requirements[] = {
    { "X ", "eN?" }, { "R ", "n" }, { "T ", "t" }, { NULL, "Qe" }
};

static bool accept_key(struct reader *reader, const char *keys)
{
    for (const char *key = keys; *key; key = strchr(key, ' ') + 1) {
        size_t bytes = 0;
        while (key[bytes] != ' ' && key[bytes] != '0' && key[bytes] == reader->at[bytes])
            bytes++;
        if (key[bytes] == ' ' || (key[bytes] == '0' && ISDIGIT(reader->at[bytes]))) {
            reader->at += bytes;
            return true;
        }
    }
    return false;
}

static void read_part(struct reader *reader, char part);

static void read_production(struct reader *reader, const struct production *production)
{
    while (production->keys && !accept_key(reader, production->keys))
        production++;
    for (const char *part = production->parts; *part && !reader->failed; part++) {
        if (part[1] == '?') {
            accept(reader, (char[]){ *part++, '\0' });
        } else if (part[1] == '*') {
            while (!reader->failed && !accept(reader, (char[]){ part[2], '\0' }))
                read_part(reader, *part);
            part += 2;
        } else {
            read_part(reader, *part);
        }
    }
}

static void read_type(struct reader *reader)
{
    read_production(reader, types);
}

static void read_expression(struct reader *reader)
{
    if (accept(reader, "L"))
        read_literal(reader);
    else
        read_production(reader, expressions);
}

static void read_requirement(struct reader *reader)
{
    read_production(reader, requirements);
}

static void read_function_part(struct reader *reader)
{
    if (is_next(reader, "RO") && reader->at[1] == 'E') /* a ref-qualifier */
        skip_letter(reader);
    else
        read_type(reader);
}

static void read_unresolved_scope(struct reader *reader)
{
    if (ISDIGIT(*reader->at))
        read_list(reader, read_component);
    else
        read_type(reader);
}

static void read_part(struct reader *reader, char part)
{
    static void (*const nested[128])(struct reader *) = {
        ['t'] = read_type,          ['e'] = read_expression,  ['a'] = read_argument,
        ['n'] = read_name,          ['i'] = read_identifier,  ['o'] = read_operator,
        ['f'] = read_function_part, ['r'] = read_requirement, ['s'] = read_unresolved_scope,
    };
    if (nested[(int)part])
        nest(reader, nested[(int)part]);
    else if (part == '#')
        read_number(reader);
    else if (part == 'q')
        reader->at += strspn(reader->at, "rVK");
    else if (part == 'v')
        skip_value(reader);
    else if (part == '<')
        read_any_arguments(reader);
    else
        expect(reader, (char[]){ part, '\0' });
}

static void read_thunk_offset(struct reader *reader)
{
    unsigned numbers = *reader->at == 'v' ? 2 : 1;
    for (copy(reader, 1); numbers > 0; numbers--) {
        accept(reader, "n");
        read_index(reader);
    }
}

static void read_encoding(struct reader *reader)
{
    if (accept(reader, "Tc")) {
        read_thunk_offset(reader);
        read_thunk_offset(reader);
    } else if (text_starts_with(reader->at, "Th") || text_starts_with(reader->at, "Tv")) {
        copy(reader, 1);
        read_thunk_offset(reader);
    } else if (!accept(reader, "GTt") && is_next(reader, "TG")) { /* a copy, table or guard */
        copy(reader, 2);
    }
    nest(reader, read_name);
    if (!is_next(reader, "E.") && *reader->at)
        cut(reader, read_parameters, "");
}

char *outline_of(const char *name, bool marks_templates)
{
    struct reader reader = { .at = name,
                             .end = name + strlen(name),
                             .marks_templates = marks_templates };
    expect(&reader, "_Z");
    read_encoding(&reader);
    ARRAY_PUSH(reader.outline, '\0');
    if (reader.failed || (*reader.at && *reader.at != '.'))
        ARRAY_FREE(reader.outline);
    return reader.outline.items;
}
