#include "symbols/elf_file.h"

#include "base/text.h"
#include "common/recording.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Elf *elf_file_open(int fd)
{
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    /* A run can name more objects than a process has descriptors. */
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

Elf *elf_file_unpack(struct byte_range packed)
{
    int fd = memfd_create("packed", MFD_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool is_written = pwrite(fd, packed.at, packed.size, 0) == (ssize_t)packed.size;
    Elf *elf = is_written ? dwelf_elf_begin(fd) : NULL;
    close(fd);
    return elf;
}

static void close_elf(void *elf)
{
    elf_end(elf);
}

void elf_file_keep(struct store *store, Elf *elf)
{
    store_defer(store, close_elf, elf);
}

struct shared_file elf_file_supplement(Elf *elf)
{
    enum { VERSION_AND_ROLE_BYTES = 3 };
    struct byte_range section = elf_file_section_bytes(elf, ".debug_sup");
    byte_range_take(&section, VERSION_AND_ROLE_BYTES);
    size_t name_bytes = section.size ? strnlen((char *)section.at, section.size) : 0;
    const char *name = (char *)byte_range_take(&section, name_bytes + 1).at;
    /* The length is a LEB128 number, which takes one byte for any real checksum. */
    struct byte_range checksum = byte_range_take(&section, byte_range_number(&section, 1));
    return (struct shared_file){ name_bytes ? name : NULL, { checksum.at, checksum.size } };
}

struct build_id elf_file_build_id(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    if (length > 0)
        return (struct build_id){ bytes, length };
    struct shared_file supplement = elf_file_supplement(elf);
    return supplement.name ? (struct build_id){ 0 } : supplement.id;
}

struct build_id build_id_as_recorded(struct build_id id)
{
    if (id.length > RECORDING_MAX_BUILD_ID_BYTES)
        id.length = RECORDING_MAX_BUILD_ID_BYTES;
    return id;
}

bool build_ids_match(struct build_id a, struct build_id b)
{
    size_t length = build_id_as_recorded(a).length;
    return length == build_id_as_recorded(b).length &&
           (length == 0 || memcmp(a.bytes, b.bytes, length) == 0);
}

const char *build_id_text(struct store *store, struct build_id id)
{
    return store_take(store, text_hexadecimal(id.bytes, id.length));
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

const char *elf_name_without_version(struct store *store, const char *name)
{
    const char *version = strchr(name, '@');
    return version ? store_format(store, "%.*s", (int)(version - name), name) : name;
}

struct elf_symbols elf_file_symbols(Elf *elf, unsigned section_type)
{
    struct elf_symbols table = { .elf = elf };
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        if (header.sh_type == section_type) {
            table.entries = elf_getdata(at, NULL);
            table.names = header.sh_link;
        } else if (header.sh_type == SHT_GNU_versym && section_type == SHT_DYNSYM) {
            table.versions = elf_getdata(at, NULL);
        }
    }
    size_t count =
        table.entries ? table.entries->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT) : 0;
    table.count = count < INT32_MAX ? count : INT32_MAX;
    return table;
}

bool elf_symbols_read(const struct elf_symbols *table, uint32_t index, struct elf_symbol *symbol)
{
    enum { HIDDEN_VERSION = 0x8000 };
    if (!gelf_getsym(table->entries, (int)index, &symbol->entry))
        return false;
    GElf_Versym version;
    symbol->superseded =
        gelf_getversym(table->versions, (int)index, &version) && version & HIDDEN_VERSION;
    symbol->name = elf_strptr(table->elf, table->names, symbol->entry.st_name);
    symbol->in_code = is_in_code(table->elf, &symbol->entry);
    return symbol->name && *symbol->name;
}

void elf_file_visit_symbols(Elf *elf, unsigned section_type,
                            void (*visit)(void *context, const struct elf_symbol *symbol),
                            void *context)
{
    struct elf_symbols table = elf_file_symbols(elf, section_type);
    struct elf_symbol symbol;
    for (uint32_t i = 1; i < table.count; i++)
        if (elf_symbols_read(&table, i, &symbol))
            visit(context, &symbol);
}

Elf_Scn *elf_file_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    const char *found;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, header, &found));)
        if (strcmp(found, name) == 0)
            return at;
    return NULL;
}

struct byte_range elf_file_section_bytes(Elf *elf, const char *name)
{
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(elf, name, &header);
    if (section && header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
        section = NULL;
    Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct byte_range){ data->d_buf, data->d_size }
                               : (struct byte_range){ 0 };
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

/* libdw overlooks the index in .eh_frame_hdr if that section comes second, as gold puts it, and
   then reads all of .eh_frame. With no section of that name it goes by the program headers. */
Dwarf_CFI *elf_file_unwind_rules(Elf *elf)
{
    GElf_Shdr header, index_header;
    Elf_Scn *rules = elf_file_section(elf, ".eh_frame", &header);
    Elf_Scn *index = elf_file_section(elf, ".eh_frame_hdr", &index_header);
    Dwarf_CFI *indexed = NULL;
    if (rules && index && elf_ndxscn(index) > elf_ndxscn(rules)) {
        GElf_Shdr unnamed = header;
        unnamed.sh_name = 0;
        gelf_update_shdr(rules, &unnamed);
        indexed = dwarf_getcfi_elf(elf);
        gelf_update_shdr(rules, &header);
    }
    return indexed ? indexed : dwarf_getcfi_elf(elf);
}

static bool names_code(const char *kind)
{
    static const char *const kinds[] = { "abbrev",   "addr",     "aranges", "info",
                                         "line",     "line_str", "ranges",  "str",
                                         "rnglists", "sup",      "types",   "str_offsets" };
    size_t length = strcspn(kind, "."); /* ".dwo" may follow */
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (strlen(kinds[i]) == length && text_starts_with(kind, kinds[i]))
            return true;
    return false;
}

static const char *explain_compression(struct store *store, Elf_Scn *section)
{
    enum { COMPRESSED_WITH_ZSTD = 2 }; /* which an older elf.h does not name */
    GElf_Chdr header;
    if (!gelf_getchdr(section, &header) || header.ch_type != COMPRESSED_WITH_ZSTD)
        return "a compressed section is damaged";
    return store_format(
        store,
        "this elfutils (%s) cannot inflate its zstd sections. Use elfutils 0.189 or "
        "later, or objcopy --decompress-debug-sections",
        dwfl_version(NULL));
}

const char *elf_file_inflate_dwarf(struct store *store, Elf *elf)
{
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        if (!text_starts_with(name, ".debug_"))
            continue;
        if (!names_code(name + strlen(".debug_"))) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(at, &header);
        } else if (header.sh_flags & SHF_COMPRESSED && elf_compress(at, 0, 0) < 0) {
            return explain_compression(store, at);
        }
    }
    return NULL;
}
