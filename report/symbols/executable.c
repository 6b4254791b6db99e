#include "symbols/executable.h"

#include "symbols/elf_file.h"

#include <string.h>

static Elf_Data *segment_data(Elf *elf, const GElf_Phdr *segment, Elf_Type type)
{
    return elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, type);
}

static bool names_musl(Elf *elf, const GElf_Phdr *interpreter)
{
    static const char name[] = "ld-musl";
    Elf_Data *path = segment_data(elf, interpreter, ELF_T_BYTE);
    return path && memmem(path->d_buf, path->d_size, name, sizeof name - 1);
}

/* The loader can be run as a program. It has no interpreter, like a static PIE, but has a name. */
static bool has_soname(Elf *elf, const GElf_Phdr *dynamic)
{
    Elf_Data *entries = segment_data(elf, dynamic, ELF_T_DYN);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_SONAME)
            return true;
    return false;
}

static enum linkage linkage_of(Elf *elf)
{
    enum linkage linkage = LINKAGE_STATIC;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_INTERP)
            return names_musl(elf, &segment) ? LINKAGE_MUSL : LINKAGE_DYNAMIC;
        if (segment.p_type == PT_DYNAMIC && has_soname(elf, &segment))
            linkage = LINKAGE_DYNAMIC;
    }
    return linkage;
}

bool executable_inspect(const char *path, struct executable *executable)
{
    struct stat status;
    Elf *elf = elf_file_open(open_regular_file(NULL, path, &status));
    GElf_Ehdr header;
    bool is_elf = gelf_getehdr(elf, &header);
    if (is_elf)
        *executable = (struct executable){ .word_bits = gelf_getclass(elf) == ELFCLASS64 ? 64 : 32,
                                           .machine = header.e_machine,
                                           .linkage = linkage_of(elf) };
    elf_end(elf);
    return is_elf;
}
