/* Takes the input as a loaded object: unwind tables from its first byte, and code. */
// NOLINTBEGIN(bugprone-suspicious-include): the module is not a library to link with.
#include "arch/x86_64/leaf_step.c"
#include "stubs/leaf.c"
// NOLINTEND(bugprone-suspicious-include)

#include "common/eh_frame.h"
#include "common/entry_patch.h"

#include <stdlib.h>

static void patch_entry(const struct isa *isa, const uint8_t *code, size_t bytes)
{
    struct entry_patch patch;
    if (!entry_patch_make(isa, &(struct code_span){ code, 0, bytes }, bytes, false, &patch) &&
        (patch.window.end > bytes || patch.moved.size > MOVED_MAX_BYTES))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct eh_index index = eh_index_open(data, size, data);
    struct eh_function bounds;

    for (size_t at = 0; at < size; at++) {
        eh_find_function(&index, (uintptr_t)data + at, &bounds);
        eh_find_rule(&index, (uintptr_t)data + at, 7, 6);
        patch_entry(&isa_x86_64, data + at, size - at);
        patch_entry(&isa_aarch64, data + at, size - at);
    }
    leaf_is_straight(data, size);
    return 0;
}
