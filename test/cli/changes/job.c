/* job LINES: splits a text into lines, and keeps a node for each. Each macro makes one change, for
   the gate to judge. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 200 };

struct node {
    struct node *next;
    char *label;
};

#ifndef WRAPPER
#define WRAPPER __attribute__((noinline))
#endif

static WRAPPER void *xcalloc(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
#ifndef UNCHECKED
    if (!memory)
        abort();
#endif
    return memory;
}

#ifdef RENAMED
#define find_line_end next_newline
#endif

__attribute__((noinline)) const char *find_line_end(const char *text, const char *end)
{
#ifdef MEMCHR
    return memchr(text, '\n', end - text);
#else
    for (const volatile char *at = text; at < end; at++)
        if (*at == '\n')
            return (const char *)at;
    return NULL;
#endif
}

static __attribute__((noinline)) struct node *add_node(struct node *list, int number)
{
    struct node *node = xcalloc(1, sizeof *node);
#ifdef LARGER
    node->label = xcalloc(1, 87);
#else
    node->label = xcalloc(1, 64);
#endif
#ifdef ALLOCATES
    free(xcalloc(1, 1)); /* the extra allocation */
#endif
    char digits[16];
    snprintf(digits, sizeof digits - number % 2, "%d", number);
    node->label[0] = digits[0];
    node->next = list;
    return node;
}

static __attribute__((noinline)) int count_nodes(const struct node *list, int known)
{
#ifdef QUADRATIC
    known = 0;
    for (const volatile struct node *node = list; node; node = node->next, known++) {
    }
#endif
    return known + !list;
}

int main(int argc, char **argv)
{
    size_t lines = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    static char text[LINE_BYTES];
    memset(text, 'x', sizeof text - 1);
    text[sizeof text - 1] = '\n';
    struct node *list = NULL;
    int count = 0;
    for (size_t line = 0; line < lines; line++) {
        for (int pass = 0; pass < 10; pass++)
            if (!find_line_end(text + pass, text + sizeof text))
                return 1;
        list = add_node(list, count);
        count = count_nodes(list, count + 1);
    }
    return count != (int)lines;
}
