#include "record/callee.h"

#include "base/text.h"
#include "record/object.h"

const char *callee_caller_name(const struct callee *callee, const struct arch_call *call)
{
    const struct image *caller =
        callee->importer ? callee->importer : image_at(call->return_address);

    return caller ? text_file_name(caller->path) : "";
}

static struct function *function_of(struct callee *callee)
{
    struct function *function = load_acquire(&callee->function);

    if (function)
        return function;
    /* Static functions may share a name, so a patched entry is a function of its own. */
    function = trie_intern(&callee->definer->functions, callee->importer ? NULL : callee,
                           text_hash(callee->name, text_length(callee->name)), sizeof *function);
    store_release(&callee->function, function);
    return function;
}

static rec_offset find_record(const struct callee *callee, rec_offset object)
{
    for (rec_offset offset = load_acquire(&store_header->functions); store_is_mapped(offset);) {
        const struct rec_function *record = store_at(offset);
        if (record->object == object && record->flags == callee->flags &&
            text_equals(store_at(record->name), callee->name))
            return offset;
        offset = record->next;
    }
    return 0;
}

static uintptr_t elf_address_of(const struct callee *callee)
{
    if (callee->patched_entry || image_near(callee->definer, callee->target) != callee->definer)
        return callee->patched_entry;
    return callee->target - callee->definer->bias;
}

static rec_offset add_record(const struct callee *callee, rec_offset object)
{
    rec_offset name = store_text(callee->name, STORE_ESSENTIAL);
    struct rec_function *record = name ? store_allocate(sizeof *record, STORE_ESSENTIAL) : NULL;

    if (!record)
        return 0;
    *record = (struct rec_function){
        .name = name, .object = object, .flags = callee->flags, .address = elf_address_of(callee)
    };
    push_atomically(&store_header->functions, &record->next, store_offset(record));
    return store_offset(record);
}

rec_offset callee_record(struct callee *callee)
{
    struct function *function = function_of(callee);
    rec_offset offset = function ? store_recall(&function->record) : 0;
    rec_offset object = function && !offset ? image_record(callee->definer) : 0;

    if (!object)
        return offset;
    /* Children that share a file are short of room, and mostly call what their siblings did. */
    if (store_is_borrowed && callee->importer)
        offset = find_record(callee, object);
    if (offset || (offset = add_record(callee, object)))
        store_remember(&function->record, offset);
    return offset;
}

void callee_count_loose(struct callee *callee)
{
    rec_offset offset = callee_record(callee);
    struct rec_function *record = store_at(offset);

    add_atomically(offset ? &record->loose_calls : &store_header->lost_calls, 1);
}

/* The finaliser of SplitMix64. */
uintptr_t callee_key(const struct callee *callee)
{
    uint64_t key = (uintptr_t)callee;

    key = (key ^ key >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    key = (key ^ key >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uintptr_t)(key ^ key >> 31);
}

/* The names are libc's and its replacements'. Elsewhere one may mean anything. */
static const struct call_facts *facts_of(const struct callee *callee)
{
    struct object *definer = object_of(callee->definer);
    const struct call_facts *facts = call_facts_of(callee->name);

    return facts->names && (text_after(callee->name, "_Z") || object_exports(definer, "malloc") ||
                            object_exports(definer, "pthread_create"))
               ? facts
               : NULL;
}

/* The kernel's tick word may repeat each second, and so hide a timeout of whole seconds. */
static bool may_time_out(const struct call_facts *facts)
{
    return facts && facts->role == ROLE_IDLES && facts->awaited != AWAITS_WORK;
}

bool callees_count_by_file;

void callee_prepare(struct callee *callee, bool is_straight)
{
    bool is_untimed = callee->flags & REC_FUNCTION_UNTIMED;
    bool only_counts = is_untimed || store_header->mode == REC_MODE_COUNT;

    function_of(callee);
    const struct call_facts *facts = is_untimed ? NULL : facts_of(callee);
    bool compares = facts && facts->compares;
    callee->facts = compares ? NULL : facts;
    callee->copies = call_facts_are_a_copy(facts);
    callee->leaf_below = !callee->facts && (only_counts || is_straight) ? UINTPTR_MAX
                         : compares || callee->copies                   ? FAST_SMALL_BYTES
                                                                        : 0;
    bool times_all = store_header->mode == REC_MODE_TIME || may_time_out(facts);
    callee->pace = only_counts ? PACE_SELDOM : times_all ? PACE_EVERY_CALL : PACE_AS_NEEDED;
    callee->counts_by_file = callee->facts && callee->facts->file && callees_count_by_file;
    if (callee->counts_by_file)
        callee->pace = PACE_EVERY_CALL;
    /* A namespace that is loaded again may have its libc elsewhere. */
    store_relaxed(&callee->errno_location, 0);
    store_release(&callee->key, callee_key(callee));
}
