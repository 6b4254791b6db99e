#include "stubs/constructors.h"

#include "base/clock.h"
#include "base/heap.h"
#include "loader/binding.h"
#include "record/span.h"
#include "stubs/pool.h"

/* Quick constructors share a span until it has lasted this long, so that thousands cost little. */
enum { SHARED_SPAN_US = 250 };
/* A span is named after its last constructor if that took this many times as long as the rest. */
enum { NAMING_RATIO = 8 };

struct numbered_span {
    struct trie_node node;
    struct span span;
};

struct constructors {
    struct trie_node node; /* by object */
    struct callee marker;
    uintptr_t marker_stub;
    uintptr_t init;         /* DT_INIT, which goes first, or 0 */
    const uintptr_t *array; /* DT_INIT_ARRAY */
    size_t count, begun;    /* of both */
    uintptr_t *list;
    ElfW(Dyn) list_entry, size_entry;
    struct trie_node *spans; /* by the position of their first constructor */
    struct span *span;       /* in progress, or NULL */
    uint64_t span_began_ticks, marker_ticks;
};

static void do_nothing(void)
{
}

static void finish_constructor(struct constructors *all, uint64_t now)
{
    if (all->begun < all->count &&
        (int64_t)(now - all->span_began_ticks) < clock_us(SHARED_SPAN_US))
        return;
    if (now - all->marker_ticks < NAMING_RATIO * (all->marker_ticks - all->span_began_ticks))
        span_set_function(all->span, 0);
    span_end(all->span);
    all->span = NULL;
}

static void begin_span(struct constructors *all, const struct arch_call *call)
{
    struct numbered_span *numbered = trie_intern(&all->spans, NULL, all->begun, sizeof *numbered);

    if (!numbered)
        return;
    all->span = &numbered->span;
    /* A constructor may end in a jump to a function, which then has the marker's stack pointer. */
    span_begin(all->span, RECORDING_CONSTRUCTORS, all->marker.definer, arch_call_sp(call) + 1,
               call->return_address);
    all->span_began_ticks = all->marker_ticks = clock_after();
}

static uintptr_t pass_marker(struct callee *marker, struct arch_call *call)
{
    struct constructors *all = CONTAINER_OF(marker, struct constructors, marker);
    uint64_t now = clock_after();

    if (all->span)
        finish_constructor(all, now);
    all->marker_ticks = now;
    if (all->begun == all->count)
        return marker->target;
    /* Each is read as late as the loader would read it. */
    uintptr_t next = all->init && !all->begun ? all->init : all->array[all->begun - !!all->init];
    all->list[2 * all->begun + 1] = next;
    if (!all->span)
        begin_span(all, call);
    if (all->span)
        span_set_function(all->span, image_near(marker->definer, next) == marker->definer
                                         ? next - marker->definer->bias
                                         : 0);
    all->begun++;
    return marker->target;
}

/* An object that is loaded again keeps its list. NULL when there is no memory. */
static struct constructors *list_for(struct object *object, size_t count)
{
    static struct trie_node *lists;
    struct constructors *all = trie_intern(&lists, object, count, sizeof *all);

    if (!all || all->list)
        return all;
    all->marker = (struct callee){ .target = (uintptr_t)do_nothing, .definer = &object->image };
    all->count = count;
    uintptr_t stub = stubs_entry(&all->marker_stub, &all->marker, pass_marker);
    if (!stub || !(all->list = heap_allocate((2 * count + 1) * sizeof *all->list)))
        return NULL;
    for (size_t i = 0; i <= count; i++)
        all->list[2 * i] = stub;
    return all;
}

void constructors_expect(struct object *object)
{
    ElfW(Dyn) **index = object_dynamic_index(object);
    uintptr_t bias = object->image.bias;

    if (!index || store_header->mode == REC_MODE_COUNT ||
        !binding_is_wanted(&object->image, RECORDING_CONSTRUCTORS))
        return;
    const ElfW(Dyn) *init = index[DT_INIT], *array = index[DT_INIT_ARRAY];
    size_t count = !!init + (array ? object_dynamic(object, DT_INIT_ARRAYSZ) / sizeof(void *) : 0);
    struct constructors *all = count ? list_for(object, count) : NULL;
    if (!all)
        return;
    all->init = init ? bias + init->d_un.d_ptr : 0;
    all->array = array ? (const uintptr_t *)(bias + array->d_un.d_ptr) : NULL;
    all->begun = 0;
    all->span = NULL;
    all->list_entry = (ElfW(Dyn)){ DT_INIT_ARRAY, { (uintptr_t)all->list - bias } };
    all->size_entry = (ElfW(Dyn)){ DT_INIT_ARRAYSZ, { (2 * count + 1) * sizeof *all->list } };
    index[DT_INIT] = NULL;
    index[DT_INIT_ARRAY] = &all->list_entry;
    index[DT_INIT_ARRAYSZ] = &all->size_entry;
}
