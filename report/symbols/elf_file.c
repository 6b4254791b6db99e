#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __has_include(<linux/openat2.h>)
#include <linux/openat2.h>
#endif

static int open_inside(const char *root, const char *path, int flags)
{
    if (!root)
        return open(path, flags);
    int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    int fd = -1;
    errno = ENOSYS;
#if defined RESOLVE_IN_ROOT && defined SYS_openat2
    struct open_how how = { .flags = flags, .resolve = RESOLVE_IN_ROOT };
    fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
#endif
    /* Before Linux 5.6 an absolute link leads out of the root, to a file that will not match. */
    if (fd < 0 && (errno == ENOSYS || errno == EPERM))
        fd = openat(folder, path + strspn(path, "/"), flags);
    close(folder);
    return fd;
}

static int open_if_regular(const char *root, const char *path, int flags, struct stat *status)
{
    int fd = open_inside(root, path, flags | O_CLOEXEC);
    if (fd >= 0 && (fstat(fd, status) != 0 || !S_ISREG(status->st_mode))) {
        close(fd);
        return -1;
    }
    return fd;
}

int open_regular_file(const char *root, const char *path, struct stat *status)
{
    int probe = open_if_regular(root, path, O_PATH, status);
    if (probe < 0)
        return -1;
    close(probe);
    return open_if_regular(root, path, O_RDONLY | O_NONBLOCK | O_NOCTTY, status);
}

Elf *elf_file_open(int fd)
{
    if (fd < 0)
        return NULL;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    /* A run can name more objects than a process has descriptors. */
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

struct build_id elf_file_build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    return (struct build_id){ bytes, length > 0 ? length : 0 };
}

const char *build_id_text(struct store *store, struct build_id id)
{
    char *text = allocate(id.length + 1, 2);
    for (size_t i = 0; i < id.length; i++)
        sprintf(text + 2 * i, "%02x", id.bytes[i]);
    const char *kept = store_intern(store, text);
    free(text);
    return kept;
}

unsigned elf_file_machine(Elf *elf)
{
    GElf_Ehdr header;
    return elf && gelf_getehdr(elf, &header) ? header.e_machine : EM_NONE;
}

Elf_Scn *elf_file_next_section(Elf *elf, Elf_Scn *section, GElf_Shdr *header, const char **name)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    section = elf_nextscn(elf, section);
    if (!section || !gelf_getshdr(section, header))
        return NULL;
    *name = elf_strptr(elf, names, header->sh_name);
    if (!*name)
        *name = "";
    return section;
}

static bool is_in_code(Elf *elf, const GElf_Sym *symbol)
{
    GElf_Shdr header;
    return symbol->st_shndx == SHN_XINDEX ||
           (gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header) &&
            header.sh_flags & SHF_EXECINSTR);
}

static Elf_Data *symbol_versions(Elf *elf)
{
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));)
        if (header.sh_type == SHT_GNU_versym)
            return elf_getdata(at, NULL);
    return NULL;
}

void elf_file_visit_symbols(Elf *elf, unsigned section_type,
                            void (*visit)(void *context, const struct elf_symbol *symbol),
                            void *context)
{
    enum { HIDDEN_VERSION = 0x8000 };
    Elf_Data *versions = section_type == SHT_DYNSYM ? symbol_versions(elf) : NULL;
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        Elf_Data *data = header.sh_type == section_type ? elf_getdata(at, NULL) : NULL;
        struct elf_symbol symbol;
        for (int i = 1; data && gelf_getsym(data, i, &symbol.entry); i++) {
            GElf_Versym version;
            symbol.superseded =
                versions && gelf_getversym(versions, i, &version) && version & HIDDEN_VERSION;
            symbol.name = elf_strptr(elf, header.sh_link, symbol.entry.st_name);
            symbol.in_code = is_in_code(elf, &symbol.entry);
            if (symbol.name && *symbol.name)
                visit(context, &symbol);
        }
    }
}

bool elf_file_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    const char *found;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, header, &found));)
        if (strcmp(found, name) == 0)
            return true;
    return false;
}

static unsigned section_type(Elf *elf, const char *name)
{
    GElf_Shdr header;
    return elf_file_section(elf, name, &header) ? header.sh_type : SHT_NULL;
}

bool elf_file_has_code(Elf *elf)
{
    return section_type(elf, ".text") != SHT_NOBITS;
}

bool elf_file_has_dwarf(Elf *elf)
{
    return section_type(elf, ".debug_info") == SHT_PROGBITS ||
           section_type(elf, ".zdebug_info") == SHT_PROGBITS;
}

bool elf_file_has_symbol_table(Elf *elf)
{
    return section_type(elf, ".symtab") == SHT_SYMTAB;
}

void elf_file_hide_unused_dwarf(Elf *elf)
{
    static const char *const unused[] = { ".debug_loc",     ".debug_loclists", ".debug_macro",
                                          ".debug_macinfo", ".debug_frame",    ".debug_pubnames",
                                          ".debug_pubtypes" };
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        for (size_t i = 0; i < LENGTH_OF(unused); i++) {
            if (strcmp(name, unused[i]) == 0) {
                header.sh_type = SHT_NOBITS;
                gelf_update_shdr(at, &header);
            }
        }
    }
}
