#include "guard/static_tls.h"

#include "arch/arch.h"
#include "base/text.h"
#include "base/warn.h"
#include "guard/dynamic_tls.h"
#include "guard/restart.h"

enum {
    /* What the loader adds for an auditor's own libc, less what the module uses. Needing no more
       leaves dlopen the room that it has without the module. */
    FREE_BYTES = 248,
    FIXED_SURPLUS_BYTES = 1600, /* all there is without the tunable */
    /* Of the whole block, unless the program itself asks for more. */
    ALIGNMENT = ARCH_STATIC_TLS_ALIGNMENT,
};

struct demand {
    size_t bytes;
    size_t alignment;
};

/* Of all libraries, and of those known to need static TLS. */
static struct demand possible, certain;
static size_t block_alignment = ALIGNMENT;
/* Some object reaches into another's TLS at a fixed offset, so any of it may have to be static. */
static bool is_imported;
/* An allocator may call any library, so all TLS is then made static, as it is with no auditor. */
static bool has_allocator;

/* Returns whether the object's own TLS must be static. */
static bool scan_relocations(const struct object *object)
{
    /* Variables of libc, which is counted anyway, and libstdc++'s two for std::call_once. */
    static const char small[] = "errno __h_errno __resp __libc_* _ZSt* ";
    bool needs_own = false;

    FOR_EACH_RELOCATION (relocation, object->data_relocations) {
        if (RELOCATION_TYPE(relocation) != ARCH_RELOCATION_STATIC_TLS)
            continue;
        const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol == object->symbols || symbol->st_shndx != SHN_UNDEF)
            needs_own = true;
        else if (!text_is_among(object->strings + symbol->st_name, small))
            is_imported = true;
    }
    return needs_own;
}

static void add(struct demand *demand, const ElfW(Phdr) * segment)
{
    demand->bytes += segment->p_memsz + MAXIMUM(segment->p_align, 8) - 8;
    demand->alignment = MAXIMUM(demand->alignment, segment->p_align);
}

static bool holds_text(const struct object *object, const ElfW(Phdr) * segment, const char *text)
{
    const char *start = (const char *)(object->image.bias + segment->p_vaddr);
    size_t length = text_length(text);

    for (size_t i = 0; segment->p_type == PT_LOAD && i + length <= segment->p_filesz; i++)
        if (start[i] == *text && !memcmp(start + i, text, length))
            return true;
    return false;
}

/* It came with glibc 2.32, and distributions added it to older releases. */
static bool loader_has_tunable(void)
{
    for (struct image *image = image_list(); image; image = image->next) {
        const struct object *object = object_of(image);
        for (size_t i = 0; object->is_loader && i < object->header_count; i++)
            if (holds_text(object, &object->headers[i], "optional_static_tls"))
                return true;
    }
    return false;
}

static void give_up(const struct object *object)
{
    WARN("not recording: under any auditor, the loader has no place for the thread-local data of ",
         object->image.path);
    restart_without_auditors();
}

/* Returns false if the room may be missing. */
static bool make_room_for(size_t bytes, const struct object *object)
{
    if (bytes <= FREE_BYTES + restart_extra_tls_bytes())
        return true;
    if (loader_has_tunable()) {
        restart_with_extra_tls(align_up(bytes, ALIGNMENT));
        return false;
    }
    if ((has_allocator ? possible : certain).bytes <= FIXED_SURPLUS_BYTES)
        return true;
    give_up(object);
    return false;
}

static void make_all_static(void)
{
    for (struct image *image = image_list(); image; image = image->next) {
        struct object *object = object_of(image);
        const ElfW(Phdr) *segment = object->has_static_tls ? NULL : object_segment(object, PT_TLS);
        if (segment && segment->p_align <= block_alignment)
            dynamic_tls_make_static(object);
        object->has_static_tls = true;
    }
}

void static_tls_make_room(struct object *object)
{
    static bool lacks_room;
    const ElfW(Phdr) *segment = object_segment(object, PT_TLS);
    bool is_allocator = dynamic_tls_is_allocator(object);

    object->has_static_tls = scan_relocations(object) || object->is_program;
    has_allocator |= is_allocator;
    if (segment && object->is_program) {
        block_alignment = MAXIMUM(block_alignment, segment->p_align);
    } else if (segment) {
        add(&possible, segment);
        if (object->has_static_tls || is_allocator)
            add(&certain, segment);
    }
    if (certain.alignment > block_alignment)
        give_up(object);
    lacks_room = lacks_room ||
                 !make_room_for((is_imported || has_allocator ? possible : certain).bytes, object);
    if (has_allocator && !lacks_room)
        make_all_static();
}
