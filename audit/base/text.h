/* Strings without libc. All are signal-safe. */
#ifndef AUDITPROF_BASE_TEXT_H
#define AUDITPROF_BASE_TEXT_H

#include "base/memory.h"

size_t text_length(const char *text);
bool text_equals(const char *a, const char *b);
/* Returns what follows the prefix, or NULL if the text does not start with it. */
const char *text_after(const char *text, const char *prefix);
const char *text_file_name(const char *path);
/* Whether `words`, in which a space follows each, has this one. A final * matches any ending. */
bool text_is_among(const char *word, const char *words);
/* Reads decimal digits and moves past them. Saturates. */
uint64_t text_take_number(const char **text);
uint64_t text_hash(const void *bytes, size_t length);

/* Builds NUL-terminated text in a fixed buffer, cutting off what does not fit. */
struct text_builder {
    char *start;
    size_t capacity;
    size_t length;
    bool was_cut;
};

#define TEXT_BUILDER(array) ((struct text_builder){ .start = (array), .capacity = sizeof(array) })

void text_add_bytes(struct text_builder *builder, const char *bytes, size_t length);
void text_add(struct text_builder *builder, const char *text);
#define TEXT_ADD_ALL(builder, ...) text_add_all(builder, (const char *const[]){ __VA_ARGS__, NULL })
void text_add_all(struct text_builder *builder, const char *const *texts);
void text_add_number(struct text_builder *builder, uint64_t number);

#endif
