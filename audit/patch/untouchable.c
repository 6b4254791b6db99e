#include "patch/untouchable.h"

#include "base/startup.h"
#include "base/text.h"
#include "base/valgrind.h"
#include "common/markers.h"

enum { GO_BUILD_ID_NOTE = 4 };

static const char *find_reason(const struct object *object)
{
    if (valgrind_replaces_functions())
        return "valgrind replaces functions at their entries";
    if (object->image.start == startup.vdso)
        return "it is the kernel's";
    for (size_t i = 0; i < symbol_marker_count; i++)
        if (object_exports(object, symbol_markers[i].name))
            return symbol_markers[i].refusal;
    if (object_note(object, "Go", GO_BUILD_ID_NOTE))
        return WALKS_STACKS("Go's runtime");
    if (text_after(text_file_name(object->image.path), "libHS"))
        return WALKS_STACKS("Haskell code");
    return NULL;
}

const char *untouchable_reason(const struct object *object)
{
    static struct trie_node *answers;
    struct {
        struct trie_node node;
        bool is_known;
        const char *reason;
    } *answer = trie_intern(&answers, object, 0, sizeof *answer);

    /* Patching ends by making all of the code read-only. */
    if (load_relaxed(&object->is_hooked))
        return "the program changes its library's code itself";
    if (!answer)
        return find_reason(object);
    if (!answer->is_known)
        answer->reason = find_reason(object);
    answer->is_known = true;
    return answer->reason;
}
