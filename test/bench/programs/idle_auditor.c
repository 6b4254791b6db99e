/* Asks the loader for what the module does, and does nothing: what is left is the loader's cost. */
#include <link.h>

unsigned la_version(unsigned version)
{
    return version;
}

unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie)
{
    (void)map, (void)namespace, (void)cookie;
    return LA_FLG_BINDTO | LA_FLG_BINDFROM;
}

uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *importer, uintptr_t *definer,
                       unsigned *flags, const char *name)
{
    (void)index, (void)importer, (void)definer, (void)flags, (void)name;
    return symbol->st_value;
}
