#include "plan/dynamic.h"

#include "symbols/elf_file.h"

static void take_entry(struct dynamic *dynamic, const GElf_Dyn *entry, const char *text)
{
    if (entry->d_tag == DT_TEXTREL || (entry->d_tag == DT_FLAGS && entry->d_un.d_val & DF_TEXTREL))
        dynamic->relocates_code = true;
    else if (entry->d_tag == DT_NEEDED && text)
        ARRAY_PUSH(dynamic->needed, text);
    else if (entry->d_tag == DT_SONAME)
        dynamic->soname = text;
    else if (entry->d_tag == DT_RPATH)
        dynamic->rpath = text;
    else if (entry->d_tag == DT_RUNPATH)
        dynamic->runpath = text;
}

struct dynamic dynamic_of(struct binary *binary)
{
    struct dynamic dynamic = { 0 };
    Elf *elf = binary_elf(binary);
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        Elf_Data *data = header.sh_type == SHT_DYNAMIC ? elf_getdata(at, NULL) : NULL;
        GElf_Dyn entry;
        for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
            take_entry(&dynamic, &entry, elf_strptr(elf, header.sh_link, entry.d_un.d_val));
    }
    return dynamic;
}

void dynamic_free(struct dynamic *dynamic)
{
    ARRAY_FREE(dynamic->needed);
}
