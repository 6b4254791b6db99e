#include "loader/routes.h"

#include "base/startup.h"
#include "base/text.h"
#include "guard/policy.h"
#include "loader/gaps.h"
#include "loader/slots.h"
#include "loader/sought.h"
#include "loader/stand_ins.h"
#include "record/engine.h"
#include "record/process.h"
#include "record/slow.h"

/* The loader and the kernel run these, and nobody calls them. */
static const char never_called[] = "_start _init _fini ";

static void finish(void)
{
    engine->finish_patching();
    slots_protect();
    gaps_flush();
}

/* Returns the entry's binding, or NULL if the function is to be left alone. */
static const struct binding *count_at_entry(struct object *definer, const ElfW(Sym) * symbol,
                                            const char *name)
{
    struct binding *entry = binding_find_entry(definer, symbol->st_value);

    if (entry && !entry->refusal)
        return entry;
    bool is_wanted = binding_is_wanted(&definer->image, name);
    if (definer->is_loader || (!is_wanted && !policy_for(name)) ||
        text_is_among(name, never_called))
        return NULL;
    if (!entry) {
        if (!(entry = binding_for_entry(definer, symbol->st_value, name, REC_FUNCTION_AT_ENTRY)))
            return NULL;
        entry->is_recorded = is_wanted;
        binding_conclude_entry(entry, engine->patch_entry(entry, symbol->st_size));
    }
    if (entry->refusal && is_wanted)
        gaps_note(definer, name, entry->refusal);
    return entry;
}

/* Whether the name is `plain`, or glibc's variant of it: open64 for open, __write for write. */
static bool is_variant_of(const char *name, const char *plain)
{
    const char *suffix = text_after(text_after(name, "__") ? name + 2 : name, plain);

    return text_equals(name, plain) || (suffix && (!*suffix || text_equals(suffix, "64")));
}

static void note_if_alias(struct object *definer, const struct binding *entry, const char *name)
{
    bool is_variant =
        is_variant_of(name, entry->callee.name) || is_variant_of(entry->callee.name, name);

    if (!is_variant && !(entry->callee.flags & REC_FUNCTION_PLANNED) &&
        binding_is_wanted(&definer->image, name))
        gaps_note(definer, name, "its other calls count under another name for the same code");
}

/* For a function whose address is taken. Returns what to use as that address. */
static uintptr_t count_taken(struct object *definer, const ElfW(Sym) * symbol, uintptr_t address)
{
    const char *name = definer->strings + symbol->st_name;
    uintptr_t stub = 0;

    if (SYMBOL_TYPE(symbol) == STT_FUNC) {
        const struct binding *entry = count_at_entry(definer, symbol, name);
        if (entry)
            note_if_alias(definer, entry, name);
        if (entry && entry->refusal && policy_for(name))
            stub = stand_ins_stub(definer, symbol, address);
    } else if (binding_is_wanted(&definer->image, name) && !binding_is_planned(address) &&
               !(stub = stand_ins_stub(definer, symbol, address))) {
        gaps_note(definer, name, "it is an IFUNC, and no stub can stand in for it");
    }
    return stub ? stub : address;
}

static const ElfW(Sym) * ifunc_in(const struct object *object, const char *name, uint32_t hash)
{
    FOR_EACH_SYMBOL (symbol, object, name, hash)
        if (SYMBOL_TYPE(symbol) == STT_GNU_IFUNC && symbol->st_shndx != SHN_UNDEF)
            return symbol;
    return NULL;
}

/* Which symbol a slot's address came from. `*definer` starts as the object that holds the address.
   An IFUNC mostly chooses code in its own object, but it may choose the vDSO's, say. */
static const ElfW(Sym) *
    find_definition(struct object **definer, const char *name, uintptr_t address)
{
    const struct object *holder = *definer;
    uint32_t hash = object_name_hash(name);

    FOR_EACH_SYMBOL (symbol, holder, name, hash)
        if (holder->image.bias + symbol->st_value == address && holder->image.start != startup.vdso)
            return symbol;
    const ElfW(Sym) *symbol = ifunc_in(holder, name, hash);
    if (symbol)
        return symbol;
    /* Thousands of plugins may each ask for the same one of libc's. */
    static struct object *latest;
    symbol = latest && latest->map ? ifunc_in(latest, name, hash) : NULL;
    for (struct image *image = image_list(); !symbol && image; image = image->next)
        if (object_of(image)->map && (symbol = ifunc_in(object_of(image), name, hash)))
            latest = object_of(image);
    *definer = latest;
    return symbol;
}

/* An undefined symbol's address is that of a PLT entry, which counts its own calls. */
static bool is_function(const ElfW(Sym) * symbol)
{
    return (SYMBOL_TYPE(symbol) == STT_FUNC || SYMBOL_TYPE(symbol) == STT_GNU_IFUNC) &&
           symbol->st_shndx != SHN_UNDEF;
}

/* Returns true if other slots for the same symbol need nothing more. */
static bool follow_slot(struct object *taker, uintptr_t *slot, const ElfW(Sym) * import)
{
    uintptr_t address = slot_read(slot);
    struct object *definer = object_of(image_at(address));

    if (!definer || !definer->map)
        return true;
    const ElfW(Phdr) *segment = object_segment_at(definer, address);
    const char *name = taker->strings + import->st_name;
    const ElfW(Sym) *symbol =
        segment && segment->p_flags & PF_X ? find_definition(&definer, name, address) : NULL;
    uintptr_t stub =
        symbol && is_function(symbol) ? count_taken(definer, symbol, address) : address;
    if (stub != address && !stand_ins_replace(taker, slot, stub))
        gaps_note(definer, name, "a pointer to it cannot be changed");
    return stub == address;
}

/* Objects pass their own functions around all the time, and those calls stay inside. But one built
   with -fno-plt calls its exports through the GOT where others use the PLT. Each costs a copied
   page at worst, hence the limit. */
static bool calls_itself_through_got(const struct object *object)
{
    enum { MOST_OWN_FUNCTIONS = 1024, START_UP_PLT_SLOTS = 2 };
    size_t plt_slots = relocations_count(object->slot_relocations), functions = 0, own = 0;

    if (relocations_count(object->data_relocations) + START_UP_PLT_SLOTS <= plt_slots)
        return false;
    FOR_EACH_RELOCATION (relocation, object->data_relocations) {
        const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
        if (RELOCATION_TYPE(relocation) != ARCH_RELOCATION_ADDRESS ||
            SYMBOL_TYPE(symbol) != STT_FUNC)
            continue;
        functions++;
        if (symbol->st_shndx != SHN_UNDEF && ++own > MOST_OWN_FUNCTIONS)
            return false;
    }
    return functions + START_UP_PLT_SLOTS > plt_slots;
}

static void follow_slots(struct object *taker)
{
    const struct image *image = &taker->image;
    bool has_own_calls = calls_itself_through_got(taker);
    const ElfW(Sym) *settled = NULL; /* linkers keep a symbol's relocations together */

    FOR_EACH_RELOCATION (relocation, taker->data_relocations) {
        uint32_t type = RELOCATION_TYPE(relocation);
        if (type != ARCH_RELOCATION_ADDRESS && type != ARCH_RELOCATION_POINTER)
            continue;
        const ElfW(Sym) *import = &taker->symbols[RELOCATION_SYMBOL(relocation)];
        uintptr_t *slot = slot_of(taker, relocation);
        bool has_addend = taker->data_relocations.stride == sizeof(ElfW(Rela)) &&
                          ((const ElfW(Rela) *)relocation)->r_addend;
        bool is_own = slot_read(slot) - image->start < image->end - image->start;
        if (import != settled && SYMBOL_TYPE(import) != STT_OBJECT && import->st_name &&
            !has_addend &&
            (!is_own || SYMBOL_TYPE(import) == STT_GNU_IFUNC ||
             (has_own_calls && type == ARCH_RELOCATION_ADDRESS)))
            settled = follow_slot(taker, slot, import) ? import : NULL;
    }
}

/* Older versions mostly call the default one, which would count twice. */
static bool is_default_version(const struct object *object, const ElfW(Sym) * symbol)
{
    enum { HIDDEN = 0x8000 };
    const uint16_t *versions = object_dynamic_address(object, DT_VERSYM);

    return !versions || !(versions[symbol - object->symbols] & HIDDEN);
}

static void count_sought(struct object *definer, struct sought_list list)
{
    for (const struct sought *sought = list.items; sought < list.items + list.count; sought++) {
        FOR_EACH_SYMBOL (symbol, definer, sought->symbol, sought->hash) {
            if (symbol->st_shndx == SHN_UNDEF || !is_default_version(definer, symbol))
                continue;
            uintptr_t choice =
                SYMBOL_TYPE(symbol) == STT_GNU_IFUNC ? stand_ins_own_choice(definer, symbol) : 0;
            if (choice)
                count_taken(definer, symbol, stand_ins_original(choice));
            else if (SYMBOL_TYPE(symbol) == STT_FUNC)
                count_at_entry(definer, symbol, sought->name);
        }
    }
}

static struct object *open_from(struct object *object)
{
    while (object && (!object->map || object->is_loader || object->image.start == startup.vdso))
        object = object->next_pending;
    return object;
}

#define FOR_EACH_OPEN(object, first)                            \
    for (struct object * (object) = open_from(first); (object); \
         (object) = open_from((object)->next_pending))

/* Code with several names gets the first that is asked for: the user's, or else the program's. */
void routes_find(struct object *first)
{
    FOR_EACH_OPEN (object, first)
        count_sought(object, sought_by_name());
    FOR_EACH_OPEN (object, first)
        follow_slots(object);
    FOR_EACH_OPEN (object, first)
        count_sought(object, sought_in_glibc());
    finish();
}

uintptr_t routes_look_up(const struct object *asker, struct object *definer, unsigned symbol_index,
                         uintptr_t address)
{
    if (!asker || !definer || !definer->is_ready)
        return address;
    const ElfW(Sym) *symbol = &definer->symbols[symbol_index];
    const char *name = definer->strings + symbol->st_name;

    /* An interposer looks up what it stands in for, and its own calls are counted already. Another
       auditor may have changed the answer. */
    if (!is_function(symbol) ||
        (SYMBOL_TYPE(symbol) == STT_FUNC && address != definer->image.bias + symbol->st_value) ||
        (asker != definer && object_exports(asker, name)))
        return address;
    uint64_t paused_ticks = slow_pause();
    process_epoch();
    address = count_taken(definer, symbol, address);
    finish();
    slow_resume(paused_ticks);
    return address;
}
