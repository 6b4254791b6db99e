/* Takes the input as a loaded object: unwind tables from its first byte, and x86-64 code. */
// NOLINTBEGIN(bugprone-suspicious-include): the module is not a library to link with.
#include "arch/x86_64/got_proof.c"
#include "arch/x86_64/leaf_step.c"
#include "arch/x86_64/register_use.c"
#include "stubs/leaf.c"
// NOLINTEND(bugprone-suspicious-include)

#include <stdlib.h>

enum { MAX_LANDINGS = 64, MAX_REFERENCES = 64 };

static void prove_every_candidate(const struct got_function *function)
{
    struct got_reference references[MAX_REFERENCES];
    size_t count = 0;
    for (size_t at = 2; at + 4 <= function->bytes && count < MAX_REFERENCES; at++)
        if ((function->code[at - 1] & 0xc7) == 0x05)
            references[count++] = (struct got_reference){ .operand = (uintptr_t)function->code + at,
                                                          .use = GOT_USE_ADDRESS };
    void *scratch = malloc(function->bytes * GOT_SCRATCH_BYTES_PER_CODE_BYTE);
    arch_prove_got_references(function, references, count, scratch);
    free(scratch);
    for (size_t i = 0; i < count; i++)
        if (references[i].use == GOT_USE_CALL &&
            ((const uint8_t *)references[i].operand)[-2] != 0x8b)
            abort(); /* only a load can be promoted from GOT_USE_ADDRESS */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct eh_index index = eh_index_open(data, size, data);
    struct eh_landing landings[MAX_LANDINGS];
    struct got_function function = { .code = data, .bytes = size, .landings = landings };
    struct eh_function bounds;

    if (index.count && eh_find_function(&index, eh_function_start(&index, 0), &bounds)) {
        function.has_unknown_entries =
            !eh_read_landings(&index, &bounds, landings, MAX_LANDINGS, &function.landing_count);
        uintptr_t offset = bounds.start - (uintptr_t)data;
        if (offset < size && bounds.bytes <= size - offset) {
            function.code += offset;
            function.bytes = bounds.bytes;
        }
    }
    if (function.bytes)
        prove_every_candidate(&function);
    leaf_is_at(data, size, size / 2);
    return 0;
}
