#include "record/site.h"

#include "record/object.h"

static struct site *intern(struct callee *callee, struct image *holder, uintptr_t address,
                           bool is_tail_call)
{
    struct site *site = trie_intern(&callee->sites, holder, address, sizeof *site);

    if (!site || load_acquire(&site->shown_as))
        return site;
    site->callee = callee;
    site->is_tail_call = is_tail_call;
    /* An import has passed AUDITPROF_FROM already, but a patched entry has any number of callers.
     */
    site->is_unlisted = !callee->definer ||
                        (holder && !callee->importer && !(callee->flags & REC_FUNCTION_PLANNED) &&
                         !object_of(holder)->is_profiled_caller);
    store_release(&site->shown_as, is_tail_call && address ? intern(callee, NULL, 0, true) : site);
    return site->shown_as ? site : NULL;
}

struct site *site_at(struct callee *callee, uintptr_t return_address, bool is_tail_call)
{
    /* A call to a function that never returns may be an object's last instruction. */
    struct image *holder = is_tail_call ? NULL : image_near(callee->importer, return_address - 1);

    return intern(callee, holder, return_address - (holder ? holder->bias : 0), is_tail_call);
}

static uint32_t flags_of(const struct site *site)
{
    const struct callee *callee = site->callee;

    return (site->is_tail_call ? REC_SITE_TAIL_CALL : 0) |
           (callee_is_leaf(callee) ? REC_SITE_LEAF : 0) |
           (callee->facts && callee->facts->size ? REC_SITE_SIZED : 0) |
           (callee->facts && callee->facts->failure ? REC_SITE_FALLIBLE : 0) |
           (callee->counts_by_file ? REC_SITE_BY_FILE : 0);
}

struct rec_site *site_record(struct site *site)
{
    site = site->shown_as;
    rec_offset offset = store_recall(&site->record);
    if (offset)
        return store_at(offset);

    rec_offset function = site->is_unlisted ? 0 : callee_record(site->callee);
    struct rec_site *record = function ? store_allocate(sizeof *record, STORE_FOLDED) : NULL;
    if (!record)
        return NULL;
    record->function = function;
    record->object = image_record(site_image(site));
    record->from_object = image_record(site->callee->importer);
    record->return_address = record->object ? site->node.number : 0;
    record->flags = flags_of(site);
    push_atomically(&store_header->sites, &record->next, store_offset(record));
    store_remember(&site->record, store_offset(record));
    return record;
}
