#include "guard/static_tls.h"

#include "arch/arch.h"
#include "base/startup.h"
#include "base/text.h"
#include "base/warn.h"
#include "guard/dynamic_tls.h"
#include "guard/restart.h"

enum {
    AUDITOR_BYTES = 288,        /* what the loader adds for an auditor's own libc */
    FIXED_SURPLUS_BYTES = 1600, /* all there is without the tunable */
    /* Its list of objects with TLS has room for 62, some of which auditors take, and at start-up it
       stops the program instead of lengthening that. */
    MOST_LIBRARIES = 60,
    /* Of the whole block, unless the program itself asks for more. */
    ALIGNMENT = ARCH_STATIC_TLS_ALIGNMENT,
};

struct demand {
    size_t bytes;
    size_t alignment;
    size_t libraries;
};

/* Of all libraries, and of those known to need static TLS. */
static struct demand possible, certain;
static size_t block_alignment = ALIGNMENT;
/* Some object reaches into another's TLS at a fixed offset, so any of it may have to be static. */
static bool is_imported;
/* An allocator may call any library, so all TLS is then made static, as it is with no auditor. */
static bool has_allocator;
static const struct object *loader;

/* Returns whether the object reaches its own TLS by a relocation of this type. */
static bool scan_relocations(const struct object *object, struct relocations table, uint32_t type)
{
    /* Variables of libc, which is counted anyway, and libstdc++'s two for std::call_once. */
    static const char small[] = "errno __h_errno __resp __libc_* _ZSt* ";
    bool reaches_own = false;

    FOR_EACH_RELOCATION (relocation, table) {
        if (RELOCATION_TYPE(relocation) != type)
            continue;
        const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol == object->symbols || symbol->st_shndx != SHN_UNDEF)
            reaches_own = true;
        else if (!text_is_among(object->strings + symbol->st_name, small))
            is_imported = true;
    }
    return reaches_own;
}

/* The loader gives these static TLS while it has room, even room that another object cannot do
   without. Linkers differ on which table holds them. */
static bool uses_descriptors(const struct object *object)
{
    bool in_data =
        scan_relocations(object, object->data_relocations, ARCH_RELOCATION_TLS_DESCRIPTOR);

    return scan_relocations(object, object->slot_relocations, ARCH_RELOCATION_TLS_DESCRIPTOR) ||
           in_data;
}

static void add(struct demand *demand, const ElfW(Phdr) * segment)
{
    demand->bytes += segment->p_memsz + MAXIMUM(segment->p_align, 8) - 8;
    demand->libraries++;
    demand->alignment = MAXIMUM(demand->alignment, segment->p_align);
}

/* Returns what follows this text in the loader's constants, or NULL. */
static const char *after_loader_text(const char *text)
{
    for (size_t i = loader ? loader->header_count : 0; i--;) {
        const ElfW(Phdr) *segment = &loader->headers[i];
        const char *start = (const char *)(loader->image.bias + segment->p_vaddr);
        size_t length = text_length(text);
        for (size_t at = 0; segment->p_type == PT_LOAD && at + length < segment->p_filesz; at++)
            if (start[at] == *text && !memcmp(start + at, text, length))
                return start + at + length;
    }
    return NULL;
}

/* It came with glibc 2.32, and distributions added it to older releases. */
static bool loader_has_tunable(void)
{
    return restart_extra_tls_bytes() || after_loader_text("optional_static_tls");
}

/* A descriptor of TLS that is not static calls the loader, which must keep every register. */
static bool loader_keeps_registers(void)
{
    const char *release = after_loader_text("release version 2.");

    return (release ? (int)text_take_number(&release) : 0) >= ARCH_FIRST_SOUND_TLS_DESCRIPTORS;
}

static void give_up(const struct object *object)
{
    static bool has_tried;

    if (has_tried)
        return;
    has_tried = true;
    WARN("not recording: under any auditor, the loader has no place for the thread-local data of ",
         object->image.path);
    restart_without_auditors();
}

/* Needing no more than this leaves dlopen the room that it has without the module. */
static size_t free_bytes(void)
{
    const struct object module = {
        .headers = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff),
        .header_count = __ehdr_start.e_phnum,
    };

    return AUDITOR_BYTES - align_up(object_segment(&module, PT_TLS)->p_memsz, sizeof(uint64_t));
}

/* Returns false if the room may be missing. */
static bool make_room_for(size_t bytes, const struct object *object)
{
    if (bytes <= free_bytes() + restart_extra_tls_bytes())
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

static void make_static(struct object *object)
{
    const ElfW(Phdr) *segment = object->has_static_tls ? NULL : object_segment(object, PT_TLS);

    if (segment && segment->p_align <= block_alignment)
        dynamic_tls_make_static(object);
    object->has_static_tls = true;
}

static void add_demand(const struct object *object, bool is_allocator, bool has_descriptors)
{
    const ElfW(Phdr) *segment = object_segment(object, PT_TLS);

    if (!segment)
        return;
    if (object->is_program) {
        block_alignment = MAXIMUM(block_alignment, segment->p_align);
        return;
    }
    add(&possible, segment);
    if (object->has_static_tls || is_allocator ||
        (has_descriptors && (segment->p_align <= block_alignment || !loader_keeps_registers())))
        add(&certain, segment);
}

void static_tls_make_room(struct object *object)
{
    static bool lacks_room;
    bool is_allocator = dynamic_tls_is_allocator(object);
    bool is_first_allocator = is_allocator && !has_allocator;

    if (object->is_loader)
        loader = object;
    object->has_static_tls =
        scan_relocations(object, object->data_relocations, ARCH_RELOCATION_STATIC_TLS) ||
        object->is_program;
    has_allocator |= is_allocator;
    add_demand(object, is_allocator, uses_descriptors(object));
    if (certain.alignment > block_alignment || possible.libraries > MOST_LIBRARIES)
        give_up(object);
    lacks_room = lacks_room ||
                 !make_room_for((is_imported || has_allocator ? possible : certain).bytes, object);
    if (!has_allocator || lacks_room)
        return;
    make_static(object);
    for (struct image *image = image_list(); is_first_allocator && image; image = image->next)
        make_static(object_of(image));
}
