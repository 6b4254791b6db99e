#include "sampler/space.h"

#include "common/code_mark.h"

#include <string.h>
#include <sys/uio.h>

/* The index of the first mapping that ends above `address`. */
static size_t first_above(const struct space *space, uint64_t address)
{
    size_t low = 0, high = space->mappings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct mapping *mapping_at(const struct space *space, uint64_t address)
{
    size_t index = first_above(space, address);
    const struct mapping *mapping =
        index < space->mappings.count ? &space->mappings.items[index] : NULL;
    return mapping && mapping->start <= address ? mapping : NULL;
}

/* The kernel does not report what is unmapped, so a mapping stays until another replaces it. */
static void replace(struct space *space, struct mapping added)
{
    size_t first = first_above(space, added.start), last = first, count = space->mappings.count;
    while (last < count && space->mappings.items[last].start < added.end)
        last++;
    struct mapping pieces[3];
    size_t piece_count = 0;
    if (first < last && space->mappings.items[first].start < added.start) {
        pieces[piece_count] = space->mappings.items[first];
        pieces[piece_count++].end = added.start;
    }
    pieces[piece_count++] = added;
    if (first < last && space->mappings.items[last - 1].end > added.end) {
        struct mapping rest = space->mappings.items[last - 1];
        rest.offset += added.end - rest.start;
        rest.start = added.end;
        pieces[piece_count++] = rest;
    }
    for (size_t i = 0; i < piece_count; i++)
        ARRAY_PUSH(space->mappings, added);
    struct mapping *mappings = space->mappings.items;
    memmove(mappings + first + piece_count, mappings + last, (count - last) * sizeof *mappings);
    memcpy(mappings + first, pieces, piece_count * sizeof *mappings);
    space->mappings.count = count - (last - first) + piece_count;
}

static void note_module(struct space *space, struct code_files *files, struct code_file *file,
                        const struct event_map *map)
{
    uint64_t address;
    if (space->module || !code_file_address(files, file, map->offset, &address))
        return;
    space->module = file;
    space->module_start = map->start - address;
    space->module_end = space->module_start + code_file_end(file);
}

static bool is_trampoline(const struct space *space, uint64_t address)
{
    ARRAY_EACH (pages, space->trampolines)
        if (address >= pages->start && address < pages->end)
            return true;
    return false;
}

void space_map(struct space *space, struct code_files *files, const struct event_map *map)
{
    struct code_file *file = map->path ? code_files_get(files, map) : NULL;
    if (!space->program)
        space->program = file;
    if (file && file->role == CODE_MODULE)
        note_module(space, files, file, map);
    struct mapping added = { map->start, map->start + map->bytes, map->offset, file };
    if (!file && map->protection == CODE_MARK_PROTECTION && !is_trampoline(space, map->start))
        ARRAY_PUSH(space->trampolines, added);
    replace(space, added);
}

struct space space_copy(const struct space *space)
{
    struct space copy = { .program = space->program,
                          .module = space->module,
                          .module_start = space->module_start,
                          .module_end = space->module_end };
    ARRAY_EACH (mapping, space->mappings)
        ARRAY_PUSH(copy.mappings, *mapping);
    ARRAY_EACH (pages, space->trampolines)
        ARRAY_PUSH(copy.trampolines, *pages);
    return copy;
}

void space_free(struct space *space)
{
    ARRAY_FREE(space->mappings);
    ARRAY_FREE(space->trampolines);
    ARRAY_FREE(space->words);
    index_map_free(&space->word_indexes);
}

static bool is_in_module(const struct space *space, uint64_t address)
{
    return address >= space->module_start && address < space->module_end;
}

struct code space_code_at(const struct space *space, struct code_files *files, uint64_t address)
{
    if (is_in_module(space, address))
        return (struct code){ IN_FILE, space->module, address - space->module_start };
    const struct mapping *mapping = mapping_at(space, address);
    if (!mapping)
        return (struct code){ .kind = IN_NOTHING };
    if (!mapping->file)
        return (struct code){ .kind = is_trampoline(space, address) ? IN_TRAMPOLINE
                                                                    : IN_GENERATED_CODE };
    struct code code = { .kind = IN_FILE, .file = mapping->file };
    if (!code_file_address(files, code.file, address - mapping->start + mapping->offset,
                           &code.address))
        code.kind = IN_UNREADABLE_FILE;
    return code;
}

bool space_read_module(struct space *space, pid_t tid, uintptr_t address, uintptr_t *word)
{
    if (!is_in_module(space, address))
        return false;
    struct index_key key = { .a = address };
    uint32_t index = index_map_find(&space->word_indexes, key);
    if (index != NO_INDEX) {
        *word = space->words.items[index];
        return true;
    }
    struct iovec ours = { word, sizeof *word }, theirs = { (void *)address, sizeof *word };
    if (process_vm_readv(tid, &ours, 1, &theirs, 1, 0) != sizeof *word)
        return false;
    index_map_intern(&space->word_indexes, key, space->words.count);
    ARRAY_PUSH(space->words, *word);
    return true;
}
