#include "profile/coverage.h"

#include "common/filter.h"

bool coverage_note_is_gap(const struct profile *profile, const struct note *note)
{
    /* Version 1 notes in every run that the C and C++ runtimes take some addresses. */
    if (note->kind == REC_NOTE_ADDRESS_TAKEN && note->object != NO_INDEX)
        return !filter_matches_library("libc,libm,libgcc_s,libstdc++,libc++,libc++abi",
                                       profile->objects.items[note->object].path);
    return note->kind != REC_NOTE_LAUNCHED;
}

bool coverage_may_be_short(const struct profile *profile, const struct function *function)
{
    struct index_key key = index_key_of(function->mangled);
    for (uint32_t i; (i = index_map_find(&profile->notes_by_name, key)) != NO_INDEX; key.c++) {
        const struct note *note = &profile->notes.items[i];
        bool names_definer = note->kind >= REC_NOTE_PLAN_SKIPPED && note->object != NO_INDEX;
        if (coverage_note_is_gap(profile, note) &&
            (!names_definer || profile->objects.items[note->object].name == function->library))
            return true;
    }
    return false;
}

bool coverage_matches_version_1(const struct function *function)
{
    return !(function->flags & REC_FUNCTION_AT_ENTRY);
}
