#include "plan/object_plan.h"

#include "plan/inlining.h"
#include "plan/return_address.h"
#include "plan/runtime.h"
#include "plan/survey.h"
#include "symbols/binary_private.h"

static struct plan_identity identity_of(struct binary *binary)
{
    const uint8_t *id;
    size_t id_bytes = binary_build_id(binary, &id);
    if (id_bytes)
        return plan_identity_of(id, id_bytes);

    uint64_t hash = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary_elf(binary), i, &segment); i++) {
        size_t available;
        const uint8_t *code = binary_bytes(binary, segment.p_vaddr, &available);
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && segment.p_filesz <= available)
            hash = plan_hash(hash, code, segment.p_filesz);
    }
    return plan_identity_of(&hash, sizeof hash);
}

static const char *refusal_of(const struct code_map *map, struct return_analysis *returns,
                              const struct routine *routine)
{
    uint64_t entry = routine->code.address;
    const char *refusal = runtime_function_refusal(routine);
    if (refusal)
        return refusal;
    if (!routine->code.size)
        return ENTRY_HAS_NO_END;
    if (routine->facts & FACT_NESTED)
        return "it begins inside another function";
    if (routine->facts & FACT_UNDECODABLE)
        return ENTRY_IS_UNDECODABLE;
    if (routine->facts & FACT_LOOPS_TO_ENTRY)
        return ENTRY_IS_LOOP;
    if (routine->facts & FACT_CALLS_OWN_INTERIOR)
        return "it calls into its own body";
    if (code_map_marked(map, MARK_READS_SCRATCH, entry) ||
        code_map_marked(map, MARK_TRUSTED, entry))
        return "it has a private calling convention";
    if (!return_address_is_present(returns, routine))
        return "it is not entered by a call";
    return NULL;
}

/* The analysis keeps its verdicts, which are cheapest while a routine is still decoded. */
static void survey(struct code_map *map, struct return_analysis *returns,
                   const struct object_plan *plan)
{
    struct sweep sweep;
    survey_begin(&sweep, map);
    ARRAY_EACH (function, plan->functions) {
        survey_choose(&sweep, &map->routines.items[function->routine]);
        if (map->decoded.routine == &map->routines.items[function->routine])
            return_address_is_used(returns, map->decoded.routine);
    }
    survey_finish(&sweep);
}

static void plan_functions(struct code_map *map, struct object_plan *plan)
{
    struct inlining *inlining = inlining_read(map->binary);
    struct return_analysis *returns = return_analysis_new(map);
    struct patcher patcher = { .map = map };
    survey(map, returns, plan);

    ARRAY_EACH (function, plan->functions) {
        const struct routine *routine = &map->routines.items[function->routine];
        function->refusal = refusal_of(map, returns, routine);
        if (!function->refusal)
            function->refusal = patcher_add(&patcher, routine, &function->patch);
        if (!function->refusal && return_address_is_used(returns, routine))
            function->patch.function.flags |= PLAN_UNTIMED;
        if (inlining_covers(inlining, routine))
            function->patch.function.flags |= PLAN_INLINED;
    }
    plan->moved = patcher.moved;
    return_analysis_free(returns);
    inlining_free(inlining);
}

struct object_plan object_plan_new(struct binary *binary)
{
    struct object_plan plan = { .binary = binary, .file_name = binary_file_name(binary) };
    if (binary_elf(binary))
        plan.identity = identity_of(binary);
    return plan;
}

void object_plan_make(struct object_plan *plan, struct selection *selection)
{
    struct binary *binary = plan->binary;
    if (!selection_may_match_in(selection, binary_path(binary)))
        return;
    struct code_map map;
    code_map_init(&map, binary);
    ARRAY_EACH (routine, map.routines) {
        const char *name = routine->facts & FACT_COLD
                               ? NULL
                               : selection_match(selection, routine, binary_path(binary));
        if (name)
            ARRAY_PUSH(plan->functions,
                       (struct chosen_function){ .name = name,
                                                 .routine = routine - map.routines.items,
                                                 .isa = routine->isa,
                                                 .address = routine->code.address,
                                                 .size = routine->code.size });
    }

    plan->refusal = plan->functions.count ? runtime_object_refusal(binary) : NULL;
    if (plan->functions.count && !plan->refusal)
        plan_functions(&map, plan);
    ARRAY_EACH (function, plan->functions)
        function->refusal = plan->refusal ? plan->refusal : function->refusal;
    code_map_free(&map);
}

void object_plan_free(struct object_plan *plan)
{
    ARRAY_FREE(plan->functions);
    block_free(&plan->moved);
}
