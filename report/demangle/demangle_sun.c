#include "demangle/demangle_sun.h"

#include "base/memory.h"
#include "demangle/demangle_limits.h"

#include <libiberty/safe-ctype.h>
#include <limits.h>
#include <string.h>

#define PREFIX "__1c"

enum { MAX_NESTING = 128, MAX_NUMBER = 1 << 20, WORK_PER_OUTPUT_BYTE = 16 };

/* A declarator stands between the halves: "void (*" and ")(int)". */
struct type {
    const char *left;
    const char *right;
    enum { TYPE_NAMED, TYPE_POINTER, TYPE_FUNCTION } kind;
};

/* After a failure, every step returns empty text and consumes nothing. */
struct parser {
    const char *at, *end;
    bool failed;
    unsigned nesting;
    size_t work_bytes, max_bytes;
    ARRAY(char *) texts;
    ARRAY(const char *) paths;
    ARRAY(struct type) types;
};

static const char *fail(struct parser *parser)
{
    parser->failed = true;
    return "";
}

static char peek(const struct parser *parser)
{
    return !parser->failed && parser->at < parser->end ? *parser->at : '\0';
}

static char next(struct parser *parser)
{
    char letter = peek(parser);
    if (letter)
        parser->at++;
    else
        fail(parser);
    return letter;
}

static bool accept(struct parser *parser, char letter)
{
    return peek(parser) == letter && next(parser);
}

static void expect(struct parser *parser, char letter)
{
    if (!accept(parser, letter))
        fail(parser);
}

/* References to earlier types can double the text at each step, so all that is built is counted. */
__attribute__((format(printf, 2, 3))) static const char *build(struct parser *parser,
                                                               const char *format, ...)
{
    if (parser->failed)
        return "";
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    ARRAY_PUSH(parser->texts, text);
    size_t bytes = strlen(text);
    parser->work_bytes += bytes;
    if (bytes > parser->max_bytes || parser->work_bytes / WORK_PER_OUTPUT_BYTE > parser->max_bytes)
        return fail(parser);
    return text;
}

static size_t parse_number(struct parser *parser)
{
    size_t number = 0;
    while (ISLOWER(peek(parser)) && number < MAX_NUMBER)
        number = number * 26 + (next(parser) - 'a');
    if (ISUPPER(peek(parser)) && number < MAX_NUMBER)
        return number * 26 + (next(parser) - 'A');
    fail(parser);
    return 0;
}

static const char *parse_identifier(struct parser *parser)
{
    size_t length = parse_number(parser);
    if (length == 0 || length > (size_t)(parser->end - parser->at))
        return fail(parser);
    char *identifier = allocate(length + 1, 1);
    ARRAY_PUSH(parser->texts, identifier);
    for (size_t i = 0; i < length; i++) {
        size_t code = accept(parser, 'Q') ? parse_number(parser) : (unsigned char)next(parser);
        if (code > UCHAR_MAX || !ISGRAPH(code))
            return fail(parser);
        identifier[i] = (char)code;
    }
    return identifier;
}

static const char *look_up(const char *const table[static 128], char letter)
{
    return letter > 0 && (unsigned char)letter < 128 ? table[(unsigned char)letter] : NULL;
}

static struct type parse_type(struct parser *parser);
static const char *parse_class(struct parser *parser);

static const char *type_text(struct parser *parser, struct type type)
{
    return *type.right ? build(parser, "%s%s", type.left, type.right) : type.left;
}

static const char *parse_template_parameter(struct parser *parser)
{
    return build(parser, "__type_%zu", parse_number(parser));
}

static const char *parse_argument(struct parser *parser)
{
    if (accept(parser, 'n'))
        return parse_class(parser);
    if (accept(parser, 'T'))
        return parse_template_parameter(parser);
    expect(parser, 'C');
    return type_text(parser, parse_type(parser));
}

static const char *parse_parameter(struct parser *parser)
{
    return accept(parser, 'E') ? "..." : type_text(parser, parse_type(parser));
}

static const char *parse_list(struct parser *parser, const char *(*parse_item)(struct parser *))
{
    const char *list = "";
    if (++parser->nesting > MAX_NESTING)
        return fail(parser);
    while (!parser->failed && !accept(parser, '_')) {
        const char *item = parse_item(parser);
        list = *list ? build(parser, "%s, %s", list, item) : item;
    }
    parser->nesting--;
    return list;
}

struct path {
    const char *text;
    const char *last_identifier;
    bool has_no_result; /* a constructor or destructor */
};

static const char *parse_operator(struct parser *parser, struct path *path)
{
    static const char *const operators[128] = {
        ['n'] = " new", ['N'] = " new[]", ['k'] = " delete", ['K'] = " delete[]",
        ['G'] = "=",    ['e'] = "==",     ['E'] = "!=",      ['F'] = "[]",
        ['f'] = "()",   ['l'] = "<<",     ['r'] = ">>",
    };
    char letter = next(parser);
    if ((letter == 't' || letter == 'T') && path->last_identifier) {
        /* Which variant: the one for a base class reads the same as the complete one. */
        if (accept(parser, '5'))
            parse_number(parser);
        path->has_no_result = true;
        return build(parser, "%s%s", letter == 'T' ? "~" : "", path->last_identifier);
    }
    const char *sign = look_up(operators, letter);
    return sign ? build(parser, "operator%s", sign) : fail(parser);
}

static bool ends_with(const char *text, char letter)
{
    return *text && text[strlen(text) - 1] == letter;
}

static bool component_follows(const struct parser *parser)
{
    return ISALPHA(peek(parser)) || peek(parser) == '2';
}

static void add_component(struct parser *parser, struct path *path, const char *name)
{
    if (accept(parser, '4')) {
        const char *arguments = parse_list(parser, parse_argument);
        name = build(parser, "%s%s<%s%s>", name, ends_with(name, '<') ? " " : "", arguments,
                     ends_with(arguments, '>') ? " " : "");
    }
    path->text = *path->text ? build(parser, "%s::%s", path->text, name) : name;
}

static struct type remember_type(struct parser *parser, struct type type)
{
    ARRAY_PUSH(parser->types, type);
    return type;
}

/* Each enclosing scope, even a namespace, takes a number among the types as well as the paths. */
static struct path parse_path(struct parser *parser, bool is_class)
{
    struct path path = { .text = "" };
    if (accept(parser, '0')) {
        size_t index = parse_number(parser);
        path.text = index < parser->paths.count ? parser->paths.items[index] : fail(parser);
    }
    while (component_follows(parser)) {
        if (!is_class && accept(parser, '2')) {
            add_component(parser, &path, parse_operator(parser, &path));
            break;
        }
        path.last_identifier = parse_identifier(parser);
        add_component(parser, &path, path.last_identifier);
        if (is_class || component_follows(parser))
            ARRAY_PUSH(parser->paths, path.text);
        if (component_follows(parser))
            remember_type(parser, (struct type){ path.text, "", TYPE_NAMED });
    }
    if (!*path.text)
        fail(parser);
    return path;
}

static const char *parse_class(struct parser *parser)
{
    const char *name = parse_path(parser, true).text;
    expect(parser, '_');
    return name;
}

static struct type pointer_to(struct parser *parser, struct type type, char sign)
{
    if (type.kind != TYPE_FUNCTION)
        return (struct type){ build(parser, "%s%c", type.left, sign), type.right, TYPE_POINTER };
    return (struct type){ build(parser, "%s(%c", type.left, sign), build(parser, ")%s", type.right),
                          TYPE_POINTER };
}

static struct type qualified(struct parser *parser, struct type type, const char *qualifier)
{
    type.left = type.kind == TYPE_POINTER ? build(parser, "%s %s", type.left, qualifier)
                                          : build(parser, "%s %s", qualifier, type.left);
    return type;
}

static struct type parse_signature(struct parser *parser, const char *qualifiers, bool has_result)
{
    const char *parameters = parse_list(parser, parse_parameter);
    struct type result = parse_type(parser);
    const char *left = *result.right ? result.left : build(parser, "%s ", result.left);
    return (struct type){ has_result ? left : "",
                          build(parser, "(%s)%s%s", parameters, qualifiers, result.right),
                          TYPE_FUNCTION };
}

static struct type parse_compound_type(struct parser *parser, char letter)
{
    switch (letter) {
    case 'p':
    case 'r':
        return pointer_to(parser, parse_type(parser), letter == 'p' ? '*' : '&');
    case 'k':
    case 'o':
        return qualified(parser, parse_type(parser), letter == 'k' ? "const" : "volatile");
    case 'n':
        return (struct type){ parse_class(parser), "", TYPE_NAMED };
    case 'T':
        return (struct type){ parse_template_parameter(parser), "", TYPE_NAMED };
    case 'F':
        return parse_signature(parser, "", true);
    default:
        return (struct type){ fail(parser), "", TYPE_NAMED };
    }
}

static struct type parse_type(struct parser *parser)
{
    static const char *const builtins[128] = {
        ['v'] = "void",          ['b'] = "bool",
        ['c'] = "char",          ['W'] = "signed char",
        ['C'] = "unsigned char", ['w'] = "wchar_t",
        ['h'] = "short",         ['H'] = "unsigned short",
        ['i'] = "int",           ['I'] = "unsigned",
        ['l'] = "long",          ['L'] = "unsigned long",
        ['x'] = "long long",     ['X'] = "unsigned long long",
        ['f'] = "float",         ['d'] = "double",
        ['D'] = "long double",
    };
    char letter = next(parser);
    const char *builtin = look_up(builtins, letter);
    if (builtin)
        return (struct type){ builtin, "", TYPE_NAMED };
    if (ISDIGIT(letter)) {
        size_t index = letter - '0' + (letter == '9' ? parse_number(parser) : 0);
        if (index < parser->types.count)
            return parser->types.items[index];
    }
    if (++parser->nesting > MAX_NESTING)
        return (struct type){ fail(parser), "", TYPE_NAMED };
    struct type type = parse_compound_type(parser, letter);
    parser->nesting--;
    return remember_type(parser, type);
}

static const char *parse_symbol(struct parser *parser, bool with_signature)
{
    struct path path = parse_path(parser, false);
    struct type type = { "", "", TYPE_NAMED };
    if (accept(parser, '6')) {
        const char *constant = accept(parser, 'k') ? " const" : "";
        const char *qualifiers =
            accept(parser, 'o') ? build(parser, "%s volatile", constant) : constant;
        if (*qualifiers || !accept(parser, 'F'))
            expect(parser, 'M');
        type = parse_signature(parser, qualifiers, !path.has_no_result);
    }
    expect(parser, '_');
    if (parser->at != parser->end)
        return fail(parser);
    return with_signature ? build(parser, "%s%s%s", type.left, path.text, type.right) : path.text;
}

char *demangle_sun(const char *name, size_t bytes, bool with_signature)
{
    if (bytes < strlen(PREFIX) || memcmp(name, PREFIX, strlen(PREFIX)) != 0)
        return NULL;
    struct parser parser = { .at = name + strlen(PREFIX),
                             .end = name + bytes,
                             .max_bytes = demangle_output_limit(bytes) };
    const char *text = parse_symbol(&parser, with_signature);
    char *result = parser.failed ? NULL : format_text("%s", text);
    demangle_spend(bytes, strlen(text) + parser.work_bytes / WORK_PER_OUTPUT_BYTE);
    ARRAY_EACH (built, parser.texts)
        free(*built);
    ARRAY_FREE(parser.texts);
    ARRAY_FREE(parser.paths);
    ARRAY_FREE(parser.types);
    return result;
}
