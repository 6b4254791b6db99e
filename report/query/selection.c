#include "query/selection.h"

#include "base/near_names.h"
#include "base/notice.h"
#include "base/text.h"
#include "common/filter.h"
#include "profile/coverage.h"
#include "profile/notices.h"
#include "symbols/name_match.h"

#include <string.h>

enum { UNSEEN_NOTICES = 10 };

static bool function_matches(const struct profile *profile, const struct function *function,
                             const char *list)
{
    return name_matches(list, function->mangled, profile->objects.items[function->object].path);
}

static bool is_from(const struct profile *profile, const struct site *site, const bool *objects)
{
    uint32_t object = profile_calling_object(profile, site);
    return object != NO_INDEX && objects[object];
}

bool *selection_of(const struct filters *filters, const struct profile *profile)
{
    bool *functions = allocate(profile->functions.count, sizeof *functions);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        functions[i] =
            (!filters->include || function_matches(profile, function, filters->include)) &&
            (!filters->exclude || !function_matches(profile, function, filters->exclude));
    }
    bool *objects = allocate(profile->objects.count, sizeof *objects);
    for (size_t i = 0; filters->from && i < profile->objects.count; i++)
        objects[i] = filter_matches_library(filters->from, profile->objects.items[i].path);

    bool *selected = allocate(profile->sites.count, sizeof *selected);
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        selected[i] =
            functions[site->function] && (!filters->from || is_from(profile, site, objects));
    }
    free(objects);
    free(functions);
    return selected;
}

static bool note_matches(const struct note *note, const char *list)
{
    return note->kind != REC_NOTE_LAUNCHED && name_matches(list, note->name, NULL);
}

char *selection_suggest(const struct profile *profile, const char *name)
{
    struct near_names near = { .wanted = name };
    ARRAY_EACH (function, profile->functions)
        near_names_offer(&near, function->short_name);
    return near_names_finish(&near);
}

static struct error *no_such_function(const struct profile *profile, const char *name)
{
    ARRAY_EACH (note, profile->notes)
        if (note_matches(note, name))
            return error_new("no call of '%s' was seen, but there may have been some: %s", name,
                             notices_cause(note));
    char *suggestion = selection_suggest(profile, name);
    struct error *error = error_new(
        "no profiled function matches '%s'%s", name,
        *suggestion
            ? suggestion
            : "; for one that is called within its own binary, record with auditprof --functions");
    free(suggestion);
    return error;
}

struct error *selection_keep_named(const struct profile *profile, const char *name, bool *selected)
{
    bool *named = allocate(profile->functions.count, sizeof *named);
    bool any_named = false, any_selected = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        named[i] = function_matches(profile, function, name) || !strcmp(function->short_name, name);
        any_named |= named[i];
    }
    for (size_t i = 0; i < profile->sites.count; i++) {
        selected[i] &= named[profile->sites.items[i].function];
        any_selected |= selected[i];
    }
    free(named);
    if (!any_named)
        return no_such_function(profile, name);
    return any_selected ? NULL : error_new("no call of '%s' passes the filters", name);
}

void selection_warn_of_unseen(const struct profile *profile, const char *list)
{
    size_t count = 0;
    ARRAY_EACH (note, profile->notes) {
        if (!list || !note_matches(note, list))
            continue;
        bool is_named = strstr(list, note->name) || strstr(list, note->short_name);
        if ((!is_named && !coverage_note_is_gap(profile, note)) || count++ >= UNSEEN_NOTICES)
            continue;
        const char *object = note->object == NO_INDEX ? "an unknown object"
                                                      : profile->objects.items[note->object].name;
        notice("%s in %s: %s", note->short_name, object, notices_cause(note));
    }
    if (count > UNSEEN_NOTICES)
        notice("and %s more like those (see --unseen)", figure_count(count - UNSEEN_NOTICES).text);
}
