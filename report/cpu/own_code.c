#include "cpu/own_code.h"

#include "common/filter.h"

/* Returns text to free, such as "read in fill_window". */
static char *describe_call(const struct profile *profile, uint32_t index, const char *otherwise,
                           bool with_caller)
{
    if (index == NO_INDEX)
        return format_text("%s", otherwise);
    const struct site *site = &profile->sites.items[index];
    const char *callee = profile->functions.items[site->function].short_name;
    if (with_caller && site->source.mangled)
        return format_text("%s in %s", callee, site->source.short_name);
    return format_text("%s", callee);
}

/* Returns text to free. */
static char *name_gap(const struct profile *profile, const struct breakdown *gap, bool with_callers)
{
    char *from = describe_call(profile, gap->earlier_site, "the start", with_callers);
    char *to = describe_call(profile, gap->site, "the end", with_callers);
    char *name = format_text(OWN_CODE " between %s and %s", from, to);
    free(from);
    free(to);
    return name;
}

static bool is_in_own_code(const struct profile *profile, uint32_t site)
{
    uint32_t object = site == NO_INDEX ? NO_INDEX : profile->sites.items[site].object;
    return object != NO_INDEX &&
           !filter_matches_library("libc,ld-*", profile->objects.items[object].path);
}

uint32_t own_code_node(struct builder *builder, const struct breakdown *gap)
{
    const struct profile *source = builder->source;
    /* The C library also makes calls of its own, before main and after it. */
    bool is_after = gap->earlier_site != NO_INDEX && !is_in_own_code(source, gap->site);
    uint32_t index = is_after ? gap->earlier_site : gap->site;
    const struct site *site = index == NO_INDEX ? NULL : &source->sites.items[index];
    char *name = name_gap(source, gap, true), *short_name = name_gap(source, gap, false);
    uint32_t node =
        builder_named_node(builder, gap->thread, name, short_name, site ? site->object : NO_INDEX);
    free(name);
    free(short_name);
    return site ? builder_line_node(builder, node, &site->source) : node;
}
