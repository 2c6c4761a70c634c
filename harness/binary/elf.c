#include "harness/binary/elf.h"

#include "runtime/support/text.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* The linker defines this: the runner's own header, which a loadable file has to match. */
extern const Elf64_Ehdr __ehdr_start;

static bool fits(const struct elf_file *file, uint64_t offset, uint64_t size) {
    uint64_t file_size = (uint64_t)file->status.st_size;
    return offset <= file_size && size <= file_size - offset;
}

static bool segments_fit(const struct elf_file *file, const GElf_Ehdr *header) {
    for (int i = 0; i < header->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(file->elf, i, &segment) ||
            !fits(file, segment.p_offset, segment.p_filesz)) {
            return false;
        }
    }
    return true;
}

static bool sections_fit(const struct elf_file *file, const GElf_Ehdr *header) {
    if (!fits(file, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize)) {
        return false;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr about;
        if (!gelf_getshdr(section, &about) ||
            (about.sh_type != SHT_NOBITS && !fits(file, about.sh_offset, about.sh_size))) {
            return false;
        }
    }
    return true;
}

static Elf_Scn *find_section(GElf_Shdr *about, const struct elf_file *file, uint32_t type) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (gelf_getshdr(section, about) && about->sh_type == type) {
            return section;
        }
    }
    return NULL;
}

static const char *why_no_header(const struct elf_file *file) {
    char magic[SELFMAG] = "";
    ssize_t got = pread(file->fd, magic, sizeof magic, 0);
    if (got == 0) {
        return "is empty; rebuild it";
    }
    return got > 0 && memcmp(magic, ELFMAG, (size_t)got) == 0 ? "is cut short; rebuild it"
                                                              : "is not an ELF file";
}

static const char *why_unusable(const struct elf_file *file, bool may_be_executable) {
    GElf_Ehdr header;
    if (!file->elf || !gelf_getehdr(file->elf, &header)) {
        return why_no_header(file);
    }
    if (header.e_machine != __ehdr_start.e_machine ||
        header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA]) {
        return "was built for another machine";
    }
    if (header.e_type != ET_DYN && !(may_be_executable && header.e_type == ET_EXEC)) {
        return "is not a shared object; link it with -shared";
    }
    if (!segments_fit(file, &header) || !sections_fit(file, &header)) {
        return "is cut short; rebuild it";
    }
    GElf_Shdr about;
    return may_be_executable || find_section(&about, file, SHT_DYNSYM)
               ? NULL
               : "has no symbol section; rebuild it";
}

static const char *open_file(struct elf_file *file, const char *path, bool may_be_executable) {
    *file = (struct elf_file){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    const char *problem = NULL;
    if (file->fd < 0 || fstat(file->fd, &file->status) != 0) {
        problem = arena_format(lasting, "cannot be read: %s", strerror(errno));
    } else if (elf_version(EV_CURRENT) == EV_NONE) {
        problem = "cannot be read: libelf is too old";
    } else {
        file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
        problem = why_unusable(file, may_be_executable);
    }
    if (problem) {
        elf_file_close(file);
    }
    return problem;
}

const char *elf_file_open_shared(struct elf_file *file, const char *path) {
    return open_file(file, path, false);
}

const char *elf_file_open(struct elf_file *file, const char *path) {
    return open_file(file, path, true);
}

/* A position-independent executable has the same type. Unless it is static, it names a loader. */
static bool can_be_started(const struct elf_file *file) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_INTERP) {
            return true;
        }
    }
    GElf_Shdr about;
    Elf_Data *data = elf_getdata(find_section(&about, file, SHT_DYNAMIC), NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE) {
            return true;
        }
    }
    return false;
}

bool elf_is_shared_object(const char *path) {
    struct elf_file file;
    bool is_shared = !elf_file_open_shared(&file, path) && !can_be_started(&file);
    elf_file_close(&file);
    return is_shared;
}

void elf_file_close(struct elf_file *file) {
    elf_end(file->elf);
    if (file->fd >= 0) {
        close(file->fd);
    }
    file->elf = NULL;
    file->fd = -1;
}

/* libelf reads from the descriptor where a file cannot be mapped, unless it is told not to. */
void elf_file_detach(struct elf_file *file) {
    if (elf_cntl(file->elf, ELF_C_FDREAD) == 0) {
        close(file->fd);
        file->fd = -1;
    }
}

static const char *section_name(const struct elf_file *file, const GElf_Shdr *about) {
    size_t names = 0;
    const char *name = NULL;
    if (elf_getshdrstrndx(file->elf, &names) == 0) {
        name = elf_strptr(file->elf, names, about->sh_name);
    }
    return name ? name : "";
}

static bool is_variable(const struct elf_file *file, const GElf_Sym *symbol) {
    int type = GELF_ST_TYPE(symbol->st_info);
    GElf_Shdr about;
    return (type == STT_OBJECT || type == STT_TLS) && GELF_ST_BIND(symbol->st_info) == STB_GLOBAL &&
           gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &about) &&
           (about.sh_flags & SHF_WRITE) && !text_equal(section_name(file, &about), ".data.rel.ro");
}

/* Checked once, where elf_strptr() would check each name. Empty if it is damaged. */
static struct tine_text string_table(const struct elf_file *file, size_t index) {
    const Elf_Data *data = elf_rawdata(elf_getscn(file->elf, index), NULL);
    const char *bytes = data ? data->d_buf : NULL;
    bool is_whole = bytes && data->d_size > 0 && bytes[data->d_size - 1] == '\0';
    return (struct tine_text){bytes, is_whole ? data->d_size : 0};
}

/* Local symbols come first, and the table's header says how many they are. */
static void visit_symbols(const struct elf_file *file, uint32_t table, bool only_local,
                          elf_symbol_visitor *visit, void *context) {
    GElf_Shdr about = {0};
    Elf_Data *data = elf_getdata(find_section(&about, file, table), NULL);
    struct tine_text names = data ? string_table(file, about.sh_link) : (struct tine_text){0};
    /* Statics follow the name of their source file; GNU ld puts hidden symbols after an empty one,
     * and other linkers leave their visibility marked. */
    bool in_source_file = false;
    size_t end = only_local ? about.sh_info : SIZE_MAX;
    GElf_Sym raw;
    for (int i = 1; data && (size_t)i < end && gelf_getsym(data, i, &raw); i++) {
        const char *name = raw.st_name < names.size ? names.bytes + raw.st_name : NULL;
        int type = GELF_ST_TYPE(raw.st_info);
        if (name && type == STT_FILE) {
            in_source_file = *name != '\0';
        } else if (name) {
            bool is_local = GELF_ST_BIND(raw.st_info) == STB_LOCAL;
            bool is_hidden = GELF_ST_VISIBILITY(raw.st_other) != STV_DEFAULT;
            const struct elf_symbol symbol = {
                .name = name,
                .address = raw.st_value,
                .size = raw.st_size,
                .is_weak = GELF_ST_BIND(raw.st_info) == STB_WEAK,
                .is_defined = raw.st_shndx != SHN_UNDEF,
                .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
                .is_indirect = type == STT_GNU_IFUNC,
                .is_variable = is_variable(file, &raw),
                .is_local = is_local,
                .is_static = is_local && in_source_file && !is_hidden,
            };
            visit(&symbol, context);
        }
    }
}

void elf_file_symbols(const struct elf_file *file, uint32_t table, elf_symbol_visitor *visit,
                      void *context) {
    visit_symbols(file, table, false, visit, context);
}

void elf_file_local_symbols(const struct elf_file *file, elf_symbol_visitor *visit, void *context) {
    visit_symbols(file, SHT_SYMTAB, true, visit, context);
}

/* Returns false past the last. */
static bool read_relocation(Elf_Data *data, int index, GElf_Rela *out) {
    GElf_Rel plain;
    if (data->d_type == ELF_T_REL && gelf_getrel(data, index, &plain)) {
        *out = (GElf_Rela){.r_info = plain.r_info};
        return true;
    }
    return gelf_getrela(data, index, out) != NULL;
}

void elf_file_relocations(const struct elf_file *file, elf_relocation_visitor *visit,
                          void *context) {
    GElf_Shdr table = {0};
    Elf_Data *symbols = elf_getdata(find_section(&table, file, SHT_DYNSYM), NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr about;
        bool is_wanted = gelf_getshdr(section, &about) && about.sh_flags & SHF_ALLOC &&
                         (about.sh_type == SHT_RELA || about.sh_type == SHT_REL);
        Elf_Data *data = is_wanted ? elf_getdata(section, NULL) : NULL;
        bool is_in_plt = data && text_ends_with(section_name(file, &about), ".plt");
        GElf_Rela relocation;
        for (int i = 0; data && read_relocation(data, i, &relocation); i++) {
            GElf_Sym symbol;
            const char *name = gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)
                                   ? elf_strptr(file->elf, table.sh_link, symbol.st_name)
                                   : NULL;
            if (name) {
                visit(&(struct elf_relocation){name, GELF_R_TYPE(relocation.r_info),
                                               (uint64_t)relocation.r_addend, is_in_plt,
                                               relocation.r_offset},
                      context);
            }
        }
    }
}

string_list elf_file_units(const struct elf_file *file) {
    string_list names = {0};
    GElf_Shdr about = {0};
    Elf_Data *data = elf_getdata(find_section(&about, file, SHT_SYMTAB), NULL);
    GElf_Sym raw;
    for (int i = 1; data && (size_t)i < about.sh_info && gelf_getsym(data, i, &raw); i++) {
        bool is_file = GELF_ST_TYPE(raw.st_info) == STT_FILE;
        const char *name = is_file ? elf_strptr(file->elf, about.sh_link, raw.st_name) : NULL;
        if (name) {
            LIST_ADD(lasting, &names, arena_string(lasting, name));
        }
    }
    return names;
}

size_t elf_file_symbol_count(const struct elf_file *file, uint32_t table) {
    GElf_Shdr about;
    const Elf_Data *data = elf_getdata(find_section(&about, file, table), NULL);
    return data ? data->d_size / sizeof(Elf64_Sym) : 0;
}

struct export_search {
    const char *name;
    bool found;
};

static void match_export(const struct elf_symbol *symbol, void *context) {
    struct export_search *search = context;
    search->found |= symbol->is_defined && text_equal(symbol->name, search->name);
}

bool elf_file_exports(const struct elf_file *file, const char *name) {
    struct export_search search = {.name = name};
    elf_file_symbols(file, SHT_DYNSYM, match_export, &search);
    return search.found;
}

string_list elf_file_dynamic_strings(const struct elf_file *file, int64_t tag) {
    string_list strings = {0};
    GElf_Shdr about = {0};
    Elf_Data *data = elf_getdata(find_section(&about, file, SHT_DYNAMIC), NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char *text =
            entry.d_tag == tag ? elf_strptr(file->elf, about.sh_link, entry.d_un.d_val) : NULL;
        if (text) {
            LIST_ADD(lasting, &strings, arena_string(lasting, text));
        }
    }
    return strings;
}

/* Those whose names start with `size` bytes of `name`. */
static void visit_sections(const struct elf_file *file, const char *name, size_t size,
                           elf_section_visitor *visit, void *context) {
    size_t index = 0;
    struct tine_text names = elf_getshdrstrndx(file->elf, &index) == 0 ? string_table(file, index)
                                                                       : (struct tine_text){0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const Elf64_Shdr *about = elf64_getshdr(section);
        if (!about || about->sh_name >= names.size ||
            strncmp(names.bytes + about->sh_name, name, size) != 0) {
            continue;
        }
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (data && data->d_buf) {
            visit(&(struct elf_section){data->d_buf, data->d_size, about->sh_addr}, context);
        }
    }
}

void elf_file_sections(const struct elf_file *file, const char *name, elf_section_visitor *visit,
                       void *context) {
    visit_sections(file, name, strlen(name) + 1, visit, context);
}

struct text_search {
    const char *text;
    size_t size;
    bool found;
};

static void match_text(const struct elf_section *section, void *context) {
    struct text_search *search = context;
    search->found |= memmem(section->bytes, section->size, search->text, search->size) != NULL;
}

bool elf_file_section_has(const struct elf_file *file, const char *name, const char *text) {
    struct text_search search = {.text = text, .size = strlen(text)};
    elf_file_sections(file, name, match_text, &search);
    return search.found;
}

/* mold keeps strings in sections of their own. */
void elf_file_strings(const struct elf_file *file, elf_section_visitor *visit, void *context) {
    visit_sections(file, ".rodata", strlen(".rodata"), visit, context);
}

bool elf_file_has_string(const struct elf_file *file, const char *text) {
    struct text_search search = {.text = text, .size = strlen(text) + 1};
    elf_file_strings(file, match_text, &search);
    return search.found;
}

bool elf_file_needs_executable_stack(const struct elf_file *file) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_GNU_STACK) {
            return segment.p_flags & PF_X;
        }
    }
    return true;
}

static bool has_dynamic_flag(const struct elf_file *file, uint64_t flag) {
    GElf_Shdr about = {0};
    Elf_Data *data = elf_getdata(find_section(&about, file, SHT_DYNAMIC), NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        if (entry.d_tag == DT_FLAGS) {
            return entry.d_un.d_val & flag;
        }
    }
    return false;
}

size_t elf_file_static_tls(const struct elf_file *file) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_TLS) {
            return has_dynamic_flag(file, DF_STATIC_TLS) ? segment.p_memsz : 0;
        }
    }
    return 0;
}
