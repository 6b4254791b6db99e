#include "guard/inline_calls.h"

#include "arch/arch.h"
#include "base/system.h"
#include "base/text.h"
#include "common/instruction.h"
#include "record/object.h"

enum { MOST_SEARCHED_BYTES = 2 << 20 };

static bool refers_to(const struct object *object, struct relocations table, const char *name)
{
    FOR_EACH_RELOCATION (relocation, table) {
        const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol->st_shndx == SHN_UNDEF && text_equals(object->strings + symbol->st_name, name))
            return true;
    }
    return false;
}

static bool may_enter_kernel(const struct code_span *code)
{
#ifdef ARCH_DECODER
    struct instruction instruction;

    if (code->size > MOST_SEARCHED_BYTES || !system_can_read(code->bytes))
        return true;
    for (size_t at = 0; at < code->size; at += instruction.length)
        if (ARCH_DECODER(code, at, &instruction) && instruction.traits & TRAIT_ENTERS_KERNEL)
            return true;
    return false;
#else
    return code->size;
#endif
}

static bool makes_system_calls(const struct object *object)
{
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        uintptr_t start = object->image.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            may_enter_kernel(&(struct code_span){ (const void *)start, start, segment->p_filesz }))
            return true;
    }
    return false;
}

bool inline_calls_beside(const char *import)
{
    for (struct image *image = image_list(); image; image = image->next) {
        const struct object *object = object_of(image);
        if (object->map &&
            (refers_to(object, object->slot_relocations, import) ||
             refers_to(object, object->data_relocations, import)) &&
            makes_system_calls(object))
            return true;
    }
    return false;
}
