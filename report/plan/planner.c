#include "plan/planner.h"

#include <string.h>

void planner_init(struct planner *planner, const char *globs, const struct search_paths *paths)
{
    *planner = (struct planner){ .selection = selection_new(globs) };
    load_set_init(&planner->files, paths);
}

void planner_free(struct planner *planner)
{
    ARRAY_EACH (object, planner->objects)
        object_plan_free(object);
    ARRAY_FREE(planner->objects);
    selection_free(&planner->selection);
    load_set_free(&planner->files);
}

static bool is_listed(const struct planner *planner, const struct plan_identity *identity)
{
    ARRAY_EACH (object, planner->objects)
        if (memcmp(&object->identity, identity, sizeof *identity) == 0)
            return true;
    return false;
}

void planner_list(struct planner *planner)
{
    ARRAY_EACH (binary, planner->files.binaries) {
        struct object_plan object = object_plan_new(*binary);
        if (!is_listed(planner, &object.identity))
            ARRAY_PUSH(planner->objects, object);
    }
}

void planner_run(struct planner *planner)
{
    planner_list(planner);
    ARRAY_EACH (object, planner->objects)
        object_plan_make(object, &planner->selection);
}

struct error *planner_check(const struct planner *planner)
{
    return selection_check(&planner->selection, planner->files.binaries.items,
                           planner->files.binaries.count);
}
