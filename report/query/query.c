#include "query/query.h"

#include "base/output.h"

void filters_free(struct filters *filters)
{
    free(filters->include);
    free(filters->exclude);
    free(filters->from);
}

bool query_names_report(const struct query *query)
{
    return query->view || query->format || query->output_path || query->keys || query->sort ||
           query->top;
}

struct error *query_protect(const struct query *query, const char *path)
{
    return output_replaces(query->output_path, path)
               ? error_new("the report would replace %s; give it a file of its own", path)
               : NULL;
}

struct search_paths query_search_paths(const struct query *query)
{
    return (struct search_paths){ .sysroot = query->sysroot,
                                  .debug_dirs = query->debug_dirs.items,
                                  .debug_dir_count = query->debug_dirs.count,
                                  .source_dirs = query->source_dirs.items,
                                  .source_dir_count = query->source_dirs.count };
}

void query_free(struct query *query)
{
    filters_free(&query->filters);
    ARRAY_FREE(query->debug_dirs);
    ARRAY_FREE(query->source_dirs);
}
