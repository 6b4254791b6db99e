#include "loader/gaps.h"

#include "base/text.h"
#include "store/notes.h"

/* One note serves a run of functions with the same definer and reason. */
static char buffer[4096];
static struct text_builder lines = { .start = buffer, .capacity = sizeof buffer };
static struct object *their_definer;
static const char *their_reason;

void gaps_flush(void)
{
    if (lines.length)
        notes_add(REC_NOTE_ENTRY_SKIPPED, image_record(&their_definer->image), buffer);
    lines.length = 0;
}

void gaps_note(struct object *definer, const char *name, const char *reason)
{
    static struct trie_node *noted;
    size_t length = text_length(name);
    uint64_t hash = text_hash(name, length);

    if (trie_find(&noted, definer, hash))
        return;
    trie_intern(&noted, definer, hash, sizeof(struct trie_node));
    if (definer != their_definer || reason != their_reason ||
        lines.length + length + 2 > lines.capacity)
        gaps_flush();
    their_definer = definer;
    their_reason = reason;
    if (lines.length)
        TEXT_ADD_ALL(&lines, "\n", name);
    else
        TEXT_ADD_ALL(&lines, name, "\t", reason);
}
