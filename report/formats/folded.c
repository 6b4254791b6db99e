#include "formats/folded.h"

#include "base/text.h"
#include "profile/tree.h"

#include <inttypes.h>
#include <string.h>

/* The format has no quoting: ';' ends a frame, and a last word that is a number would be read as a
   second weight. Returns text to free. */
static char *folded_name(const char *name)
{
    char *clean = text_clean(name);
    for (char *at = clean; (at = strchr(at, ';'));)
        *at = ':';
    char *space = strrchr(clean, ' ');
    if (space && !space[1 + strspn(space + 1, "0123456789.")])
        *space = '_';
    return clean;
}

void folded_write(FILE *stream, const struct profile *profile, const bool *selected,
                  enum folded_weight weight)
{
    struct tree tree = tree_top_down(profile, selected);
    ARRAY(char) stack = { 0 };
    size_t *stack_ends = allocate(tree.count, sizeof *stack_ends);
    for (uint32_t index = 0; (index = tree_next(&tree, index)) != NO_INDEX;) {
        const struct tree_node *node = &tree.items[index];
        bool is_caller = node->function == NO_INDEX;
        char *name = folded_name(is_caller ? profile->sites.items[node->site].source.name
                                           : profile->functions.items[node->function].name);
        stack.count = stack_ends[node->parent];
        if (node->parent)
            ARRAY_PUSH(stack, ';');
        for (const char *at = name; *at; at++)
            ARRAY_PUSH(stack, *at);
        stack_ends[index] = stack.count;
        free(name);

        uint64_t value = weight == FOLDED_CALLS   ? node->calls
                         : weight == FOLDED_BYTES ? node->self_bytes
                                                  : node->self_ns;
        if (!is_caller && value && stack.count) {
            fwrite(stack.items, 1, stack.count, stream);
            fprintf(stream, " %" PRIu64 "\n", value);
        }
    }
    free(stack_ends);
    ARRAY_FREE(stack);
    tree_free(&tree);
}
