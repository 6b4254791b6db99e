#include "symbols/finder.h"

#include "symbols/debuginfod.h"

struct finder *finder_new(const struct search_paths *paths)
{
    struct store *store = store_new();
    struct finder *finder = store_alloc(store, sizeof *finder);
    finder->store = store;
    if (paths)
        finder->paths = *paths;
    return finder;
}

void finder_free(struct finder *finder)
{
    if (!finder)
        return;
    ARRAY_FREE(finder->notices);
    ARRAY_FREE(finder->stripped_programs);
    store_free(finder->store);
}

/* `text` is interned. */
static bool is_new(struct finder *finder, const char *text)
{
    void **said = store_answer(finder->store, QUESTION_NOTICE, text, 0);
    bool was_said = *said;
    *said = finder;
    return !was_said;
}

const char *finder_add_notice(struct finder *finder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = store_take(finder->store, format_text_list(format, arguments));
    va_end(arguments);
    if (is_new(finder, sentence))
        ARRAY_PUSH(finder->notices, sentence);
    return sentence;
}

void finder_note_stripped(struct finder *finder, const char *file_name)
{
    file_name = store_intern(finder->store, file_name);
    if (is_new(finder, file_name))
        ARRAY_PUSH(finder->stripped_programs, file_name);
}

char *finder_explain_stripped(const struct finder *finder, const char *const *file_names,
                              size_t count)
{
    enum { MAX_NAMED = 3 };
    char *text = NULL;
    for (size_t i = 0; i < count && i < MAX_NAMED; i++)
        append_text(&text, "%s%s", !i ? "" : i + 1 == count ? " and " : ", ", file_names[i]);
    if (count > MAX_NAMED)
        append_text(&text, " and %zu more", count - MAX_NAMED);
    const char *download = !debuginfod_has_servers()  ? "set DEBUGINFOD_URLS, "
                           : finder->paths.is_offline ? "run --cpu to ask DEBUGINFOD_URLS, "
                                                      : "";
    append_text(
        &text,
        " %s stripped. For names, install a -dbgsym or -debuginfo package, %sor give --debug-dir",
        count == 1 ? "is" : "are", download);
    return text;
}

const char *finder_notice(const struct finder *finder, size_t index)
{
    if (index < finder->notices.count)
        return finder->notices.items[index];
    if (index > finder->notices.count || !finder->stripped_programs.count)
        return NULL;
    char *text = finder_explain_stripped(finder, finder->stripped_programs.items,
                                         finder->stripped_programs.count);
    append_text(&text, ".");
    return store_take(finder->store, text);
}
