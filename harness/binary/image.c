#include "harness/binary/image.h"

#include "harness/binary/debug_info.h"
#include "harness/paths.h"
#include "harness/stamp.h"
#include "runtime/support/text.h"

#include <gelf.h>
#include <stdlib.h>
#include <sys/param.h>

#define BITCODE_MAGIC "BC\xc0\xde"

/* The bytes round a relocation that a linker may write, with the instruction that it may relax. */
enum {
    LINKED_BEFORE = 4,
    LINKED_AFTER = 8
};

struct definition {
    struct elf_symbol symbol;
    const struct definition *namesake;
};

struct image {
    struct elf_file file;
    struct Dwarf *debug_info;
    struct tine_text bytes; /* of the file, as far as it is loaded */
    string_list units;
    struct arena arena;
    struct map definitions;
};

/* A section of the object. */
struct piece {
    GElf_Shdr about;
    const char *name;
    struct tine_text bytes;
    Elf_Data *relocations;
    const struct definition *anchor; /* the binary's symbols that are named as one of its own */
    uint64_t anchor_offset;
    bool is_reached;
};

struct comparison {
    struct image *image;
    Elf *object;
    struct arena arena;
    struct piece *pieces;
    size_t piece_count;
    Elf_Data *symbols;
    size_t symbol_names;
    LIST(struct piece *) reached;
    LIST(struct tine_text) merged; /* the strings and constants that those refer to */
    struct share share;
};

static void note_definition(const struct elf_symbol *symbol, void *context) {
    struct image *image = context;
    if (symbol->is_defined && *symbol->name) {
        void **slot =
            map_slot(&image->arena, &image->definitions, symbol->name, strlen(symbol->name));
        struct definition *definition = ARENA_NEW(&image->arena, struct definition);
        *definition = (struct definition){*symbol, *slot};
        *slot = definition;
    }
}

static struct tine_text loaded_bytes(Elf *elf) {
    struct tine_text bytes = {.bytes = elf_rawfile(elf, NULL)};
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        bytes.size = MAX(bytes.size, segment.p_offset + segment.p_filesz);
    }
    return bytes;
}

struct image *image_open(const char *binary) {
    struct image *image = ARENA_NEW(lasting, struct image);
    if (elf_file_open(&image->file, binary)) {
        return NULL;
    }
    image->bytes = loaded_bytes(image->file.elf);
    image->debug_info = debug_info_open(&image->file);
    image->units = elf_file_units(&image->file);
    uint32_t table = image->units.count > 0 ? SHT_SYMTAB : SHT_DYNSYM;
    map_reserve(&image->arena, &image->definitions, elf_file_symbol_count(&image->file, table));
    elf_file_symbols(&image->file, table, note_definition, image);
    return image;
}

void image_close(struct image *image) {
    if (image) {
        debug_info_close(image->debug_info);
        elf_file_close(&image->file);
        arena_dispose(&image->arena);
    }
}

/* Empty for an address that the file has no bytes for. */
static struct tine_text bytes_at(const struct image *image, uint64_t address) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->file.elf, i, &segment); i++) {
        uint64_t offset = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && offset < segment.p_filesz) {
            return (struct tine_text){image->bytes.bytes + segment.p_offset + offset,
                                      segment.p_filesz - offset};
        }
    }
    return (struct tine_text){0};
}

/* One flag for each of its bytes; the caller frees them. */
static bool *find_linked_bytes(const struct piece *piece) {
    size_t size = piece->bytes.size;
    bool *is_linked = memory_new(size, sizeof *is_linked);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(piece->relocations, i, &entry) && entry.r_offset < size; i++) {
        size_t start = entry.r_offset - MIN(entry.r_offset, LINKED_BEFORE);
        memset(is_linked + start, true, MIN(entry.r_offset + LINKED_AFTER, size) - start);
    }
    return is_linked;
}

/* Where the longest stretch that no linker touches starts; its size goes to `longest`. */
static size_t find_stretch(size_t *longest, const bool *is_linked, size_t size) {
    size_t start = 0;
    for (size_t i = 0, stretch = 0; i < size; i++) {
        stretch = is_linked[i] ? 0 : stretch + 1;
        if (stretch > *longest) {
            *longest = stretch;
            start = i + 1 - stretch;
        }
    }
    return start;
}

static bool starts_with(struct tine_text whole, struct tine_text part, const bool *is_linked) {
    size_t same = 0;
    while (same < MIN(part.size, whole.size) &&
           (is_linked[same] || whole.bytes[same] == part.bytes[same])) {
        same++;
    }
    return same == part.size;
}

static bool holds_bytes(struct tine_text whole, struct tine_text part, const bool *is_linked) {
    size_t stretch_size = 0;
    size_t stretch = find_stretch(&stretch_size, is_linked, part.size);
    for (size_t start = 0; start + part.size <= whole.size; start++) {
        const char *found =
            memmem(whole.bytes + start + stretch, whole.size - start - part.size + stretch_size,
                   part.bytes + stretch, stretch_size);
        if (!found) {
            return false;
        }
        start = (size_t)(found - whole.bytes) - stretch;
        if (starts_with((struct tine_text){whole.bytes + start, part.size}, part, is_linked)) {
            return true;
        }
    }
    return false;
}

/* Where a symbol says; without one, anywhere in `whole`. */
static bool holds_piece(const struct image *image, struct tine_text whole,
                        const struct piece *piece) {
    bool *is_linked = find_linked_bytes(piece);
    bool holds = !piece->anchor && holds_bytes(whole, piece->bytes, is_linked);
    for (const struct definition *each = piece->anchor; each && !holds; each = each->namesake) {
        uint64_t address = each->symbol.address - piece->anchor_offset;
        holds = starts_with(bytes_at(image, address), piece->bytes, is_linked);
    }
    free(is_linked);
    return holds;
}

/* A linker merges strings and constants with those of other objects, one by one. */
static struct tine_text merged_item(const struct piece *piece, uint64_t offset) {
    if (offset >= piece->bytes.size) {
        return (struct tine_text){"", 0};
    }
    const char *start = piece->bytes.bytes + offset;
    size_t room = piece->bytes.size - offset;
    size_t size =
        piece->about.sh_flags & SHF_STRINGS ? strnlen(start, room) + 1 : piece->about.sh_entsize;
    return (struct tine_text){start, MIN(size, room)};
}

static bool holds_text(struct tine_text whole, struct tine_text part) {
    return memmem(whole.bytes, whole.size, part.bytes, part.size) != NULL;
}

static void read_pieces(struct comparison *comparison) {
    Elf *object = comparison->object;
    size_t names = 0;
    if (elf_getshdrstrndx(object, &names) != 0 ||
        elf_getshdrnum(object, &comparison->piece_count) != 0) {
        return;
    }
    comparison->pieces =
        arena_alloc(&comparison->arena, comparison->piece_count * sizeof(struct piece));
    for (size_t i = 0; i < comparison->piece_count; i++) {
        struct piece *piece = &comparison->pieces[i];
        Elf_Scn *section = elf_getscn(object, i);
        const GElf_Shdr *about = gelf_getshdr(section, &piece->about);
        const char *name = about ? elf_strptr(object, names, about->sh_name) : NULL;
        piece->name = name ? name : "";
        if (piece->about.sh_type == SHT_RELA && piece->about.sh_info < comparison->piece_count) {
            comparison->pieces[piece->about.sh_info].relocations = elf_getdata(section, NULL);
        } else if (piece->about.sh_type == SHT_SYMTAB) {
            comparison->symbols = elf_getdata(section, NULL);
            comparison->symbol_names = piece->about.sh_link;
        } else {
            const Elf_Data *data = elf_rawdata(section, NULL);
            if (data && data->d_buf) {
                piece->bytes = (struct tine_text){data->d_buf, data->d_size};
            }
        }
    }
}

static const char *name_of(const struct comparison *comparison, const GElf_Sym *symbol) {
    const char *name = elf_strptr(comparison->object, comparison->symbol_names, symbol->st_name);
    return name ? name : "";
}

/* NULL unless it is loaded. What is weak may have been taken from another object. */
static struct piece *piece_of(const struct comparison *comparison, const GElf_Sym *symbol) {
    bool is_own = symbol->st_shndx < MIN(comparison->piece_count, SHN_LORESERVE) &&
                  GELF_ST_BIND(symbol->st_info) != STB_WEAK;
    struct piece *piece = is_own ? &comparison->pieces[symbol->st_shndx] : NULL;
    return piece && piece->about.sh_flags & SHF_ALLOC && piece->bytes.size > 0 ? piece : NULL;
}

static void reach(struct comparison *comparison, struct piece *piece) {
    if (!piece->is_reached) {
        piece->is_reached = true;
        LIST_ADD(&comparison->arena, &comparison->reached, piece);
    }
}

/* A static of that name may be another file's, but mold makes statics of a program's globals. */
static bool may_be_global(const struct definition *definition, uint64_t size) {
    return definition && (!definition->symbol.is_static || definition->symbol.size == size ||
                          may_be_global(definition->namesake, size));
}

/* Returns false if it was compiled from another file. */
static bool read_symbols(struct comparison *comparison, const char *source) {
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(comparison->symbols, i, &symbol); i++) {
        const char *name = name_of(comparison, &symbol);
        int type = GELF_ST_TYPE(symbol.st_info);
        if (type == STT_FILE && !text_equal(path_name(name), path_name(source))) {
            return false;
        }
        struct piece *piece = piece_of(comparison, &symbol);
        const struct definition *definition = map_get(&comparison->image->definitions, name);
        if (!piece || !definition || (type != STT_FUNC && type != STT_OBJECT) ||
            piece->about.sh_flags & SHF_MERGE) {
            continue;
        }
        piece->anchor = definition;
        piece->anchor_offset = symbol.st_value;
        if (GELF_ST_BIND(symbol.st_info) == STB_GLOBAL &&
            may_be_global(definition, symbol.st_size)) {
            LIST_ADD(lasting, &comparison->share.symbols, arena_string(lasting, name));
            reach(comparison, piece);
        }
    }
    return true;
}

/* No symbol names a constructor's entry, nor hidden code in a stripped binary. */
static void reach_unnamed(struct comparison *comparison) {
    const struct image *image = comparison->image;
    for (size_t i = 0; i < comparison->piece_count; i++) {
        struct piece *piece = &comparison->pieces[i];
        bool may_be_hidden = image->units.count == 0 && piece->about.sh_flags & SHF_EXECINSTR;
        if (piece->bytes.size > 0 && (piece->about.sh_type == SHT_INIT_ARRAY ||
                                      (may_be_hidden && holds_piece(image, image->bytes, piece)))) {
            reach(comparison, piece);
        }
    }
}

static void add_to_share(struct share *share, struct tine_text bytes) {
    share->size += bytes.size;
    share->digest = hash_bytes(share->digest, bytes.bytes, bytes.size);
}

static void follow_relocations(struct comparison *comparison, const struct piece *piece) {
    struct share *share = &comparison->share;
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(piece->relocations, i, &entry) &&
                    gelf_getsym(comparison->symbols, (int)GELF_R_SYM(entry.r_info), &symbol);
         i++) {
        struct piece *target = piece_of(comparison, &symbol);
        uint64_t addend = (uint64_t)entry.r_addend;
        if (target && target->about.sh_flags & SHF_MERGE) {
            bool is_section = GELF_ST_TYPE(symbol.st_info) == STT_SECTION;
            LIST_ADD(&comparison->arena, &comparison->merged,
                     merged_item(target, is_section ? addend : symbol.st_value));
            continue;
        }
        const uint64_t aim[] = {addend, symbol.st_size};
        share->digest = hash_string(share->digest, name_of(comparison, &symbol));
        share->digest = hash_bytes(share->digest, aim, sizeof aim);
        if (symbol.st_shndx == SHN_UNDEF) {
            share->imports = hash_string(share->imports, name_of(comparison, &symbol));
        }
        if (target) {
            reach(comparison, target);
        }
    }
}

static bool holds_reached(struct comparison *comparison) {
    const struct image *image = comparison->image;
    for (size_t i = 0; i < comparison->reached.count; i++) {
        const struct piece *piece = comparison->reached.items[i];
        if (!holds_piece(image, image->bytes, piece)) {
            return false;
        }
        add_to_share(&comparison->share, piece->bytes);
        follow_relocations(comparison, piece);
    }
    for (size_t i = 0; i < comparison->merged.count; i++) {
        if (!holds_text(image->bytes, comparison->merged.items[i])) {
            return false;
        }
        add_to_share(&comparison->share, comparison->merged.items[i]);
    }
    return true;
}

static const struct piece *find_piece(const struct comparison *comparison, const char *prefix) {
    for (size_t i = 0; i < comparison->piece_count; i++) {
        if (text_starts_with(comparison->pieces[i].name, prefix)) {
            return &comparison->pieces[i];
        }
    }
    return NULL;
}

static void note_section(const struct elf_section *section, void *bytes) {
    *(struct tine_text *)bytes = (struct tine_text){section->bytes, section->size};
}

/* The compiler with its flags, or a folder. The others are too many to seek. */
static bool tells_of_compiling(struct tine_text item) {
    return *item.bytes == '/' || holds_text(item, (struct tine_text){"GNU C", strlen("GNU C")}) ||
           holds_text(item, (struct tine_text){"clang", strlen("clang")});
}

static bool holds_debug_piece(const struct image *image, const struct piece *piece) {
    struct tine_text whole = {0};
    elf_file_sections(&image->file, piece->name, note_section, &whole);
    if (whole.size == 0 || piece->bytes.size == 0 || piece->about.sh_flags & SHF_COMPRESSED) {
        return true;
    }
    if (!(piece->about.sh_flags & SHF_STRINGS)) {
        return holds_piece(image, whole, piece);
    }
    for (size_t done = 0; done < piece->bytes.size;) {
        struct tine_text item = merged_item(piece, done);
        if (tells_of_compiling(item) && !holds_text(whole, item)) {
            return false;
        }
        done += item.size;
    }
    return true;
}

/* The line table tells an edit that has left the code as it was, and the strings other flags. */
static bool holds_debug_info(const struct comparison *comparison, const char *source) {
    const struct image *image = comparison->image;
    if (!image->debug_info) {
        return true;
    }
    bool has_lines = false;
    for (size_t i = 0; i < comparison->piece_count; i++) {
        const struct piece *piece = &comparison->pieces[i];
        has_lines |= strstr(piece->name, "debug_line") != NULL;
        if (TEXT_MATCHES_ANY(text_equal, piece->name, ".debug_line", ".debug_str") &&
            !holds_debug_piece(image, piece)) {
            return false;
        }
    }
    return has_lines || !debug_info_has_unit(image->debug_info, source);
}

/* gcc's link-time optimiser leaves the names of the sources out, and clang's may not. */
static bool may_be_optimised_in(const struct comparison *comparison, const char *source) {
    const struct image *image = comparison->image;
    size_t size = 0;
    const char *bytes = elf_rawfile(comparison->object, &size);
    if (bytes && size > strlen(BITCODE_MAGIC) && text_starts_with(bytes, BITCODE_MAGIC)) {
        return elf_file_section_has(&image->file, ".comment", "clang");
    }
    return find_piece(comparison, ".gnu.lto_") && !string_list_has(image->units, path_name(source));
}

struct share image_share(struct image *image, const struct object *object, const char *source) {
    struct elf_file file = object_read(object);
    struct comparison comparison = {.image = image, .object = file.elf};
    struct share share = {0};
    read_pieces(&comparison);
    if (image->bytes.bytes && read_symbols(&comparison, source)) {
        reach_unnamed(&comparison);
        if (holds_reached(&comparison) && comparison.share.size > 0 &&
            holds_debug_info(&comparison, source)) {
            share = comparison.share;
        }
        share.is_unknown = share.size == 0 && may_be_optimised_in(&comparison, source);
    }
    arena_dispose(&comparison.arena);
    elf_file_close(&file);
    return share;
}
