#include "harness/binary/objects.h"

#include "harness/binary/debug_info.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* The bytes round a relocation that a linker may write, with the instruction that it may relax. */
enum {
    LINKED_BEFORE = 3,
    LINKED_AFTER = 8
};

struct image {
    struct tine_text bytes;
    bool has_debug_info;
    bool describes_source; /* so an object without debug info is not the one that was linked */
};

static struct elf_file open_any(const char *path) {
    struct elf_file file = {.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file.fd >= 0 && elf_version(EV_CURRENT) != EV_NONE) {
        file.elf = elf_begin(file.fd, ELF_C_READ_MMAP, NULL);
    }
    return file;
}

void archive_symbols(const char *path, elf_name_visitor *visit, void *context) {
    struct elf_file file = open_any(path);
    size_t count = 0;
    const Elf_Arsym *index = elf_kind(file.elf) == ELF_K_AR ? elf_getarsym(file.elf, &count) : NULL;
    for (size_t i = 0; index && i < count && index[i].as_name; i++) {
        visit(index[i].as_name, context);
    }
    elf_file_close(&file);
}

/* One flag for each of the section's bytes; the caller frees them. */
static bool *find_linked_bytes(Elf *object, size_t section, size_t size) {
    bool *is_linked = memory_new(size, sizeof *is_linked);
    for (Elf_Scn *other = NULL; (other = elf_nextscn(object, other));) {
        GElf_Shdr about;
        bool is_own =
            gelf_getshdr(other, &about) && about.sh_type == SHT_RELA && about.sh_info == section;
        Elf_Data *data = is_own ? elf_getdata(other, NULL) : NULL;
        GElf_Rela entry;
        for (int i = 0; data && gelf_getrela(data, i, &entry) && entry.r_offset < size; i++) {
            size_t start = entry.r_offset - MIN(entry.r_offset, LINKED_BEFORE);
            memset(is_linked + start, true, MIN(entry.r_offset + LINKED_AFTER, size) - start);
        }
    }
    return is_linked;
}

/* Where the longest stretch that no linker touches starts; its size goes to `longest`. */
static size_t find_anchor(size_t *longest, const bool *is_linked, size_t size) {
    size_t anchor = 0;
    for (size_t i = 0, stretch = 0; i < size; i++) {
        stretch = is_linked[i] ? 0 : stretch + 1;
        if (stretch > *longest) {
            *longest = stretch;
            anchor = i + 1 - stretch;
        }
    }
    return anchor;
}

static bool holds_bytes(struct tine_text image, struct tine_text part, const bool *is_linked) {
    size_t anchor_size = 0;
    size_t anchor = find_anchor(&anchor_size, is_linked, part.size);
    for (size_t start = 0; start + part.size <= image.size; start++) {
        const char *found =
            memmem(image.bytes + start + anchor, image.size - start - part.size + anchor_size,
                   part.bytes + anchor, anchor_size);
        if (!found) {
            return false;
        }
        start = (size_t)(found - image.bytes) - anchor;
        size_t same = 0;
        while (same < part.size &&
               (is_linked[same] || image.bytes[start + same] == part.bytes[same])) {
            same++;
        }
        if (same == part.size) {
            return true;
        }
    }
    return false;
}

/* A linker merges strings with those of other objects, in any order. */
static bool holds_strings(struct tine_text image, struct tine_text strings) {
    for (size_t done = 0, size = 0; done < strings.size; done += size + 1) {
        size = strnlen(strings.bytes + done, strings.size - done);
        if (!memmem(image.bytes, image.size, strings.bytes + done, size)) {
            return false;
        }
    }
    return true;
}

/* The line table tells an edit that has left the code as it was, and the strings other flags. */
static bool is_copied_by_linker(const struct image *image, const GElf_Shdr *about,
                                const char *name) {
    if (text_equal(name, ".debug_line") || text_equal(name, ".debug_str")) {
        return image->has_debug_info && !(about->sh_flags & SHF_COMPRESSED);
    }
    return about->sh_type == SHT_PROGBITS && about->sh_flags & SHF_ALLOC &&
           !text_equal(name, ".eh_frame") &&
           (about->sh_flags & (SHF_MERGE | SHF_STRINGS)) != SHF_MERGE;
}

static bool holds_object(const struct image *image, Elf *object) {
    size_t names = 0;
    bool has_code = false;
    bool has_debug_info = false;
    bool holds = elf_getshdrstrndx(object, &names) == 0;
    for (Elf_Scn *section = NULL; holds && (section = elf_nextscn(object, section));) {
        GElf_Shdr about;
        const char *name =
            gelf_getshdr(section, &about) ? elf_strptr(object, names, about.sh_name) : NULL;
        has_debug_info |= name && strstr(name, "debug_line");
        const Elf_Data *data =
            name && is_copied_by_linker(image, &about, name) ? elf_rawdata(section, NULL) : NULL;
        if (!data || !data->d_buf || data->d_size == 0) {
            continue;
        }
        struct tine_text part = {data->d_buf, data->d_size};
        bool *is_linked = find_linked_bytes(object, elf_ndxscn(section), part.size);
        holds = about.sh_flags & SHF_STRINGS ? holds_strings(image->bytes, part)
                                             : holds_bytes(image->bytes, part, is_linked);
        has_code |= (about.sh_flags & SHF_EXECINSTR) != 0;
        free(is_linked);
    }
    return holds && has_code && (has_debug_info || !image->describes_source);
}

bool object_is_made_of(const char *object, const char *source) {
    const char *name = path_name(source);
    size_t stem = (size_t)(strrchr(name, '.') - name);
    const char *own = path_name(object);
    const char *dash = strchr(own, '-');
    return strncmp(own, name, stem + 1) == 0 || (dash && strncmp(dash + 1, name, stem + 1) == 0);
}

static bool holds_member(const struct image *image, const struct elf_file *archive,
                         const char *source) {
    bool holds = false;
    Elf *member = NULL;
    for (Elf_Cmd command = ELF_C_READ_MMAP;
         !holds && (member = elf_begin(archive->fd, command, archive->elf));) {
        const Elf_Arhdr *about = elf_getarhdr(member);
        holds = about && object_is_made_of(about->ar_name, source) && holds_object(image, member);
        command = elf_next(member);
        elf_end(member);
    }
    return holds;
}

bool object_is_linked(const char *path, const char *source, const char *binary) {
    struct elf_file linked;
    if (elf_file_open(&linked, binary)) {
        return false;
    }
    struct Dwarf *debug_info = debug_info_open(&linked);
    struct image image = {.has_debug_info = elf_file_section_has(&linked, ".debug_line", ""),
                          .describes_source = debug_info_has_unit(debug_info, source)};
    debug_info_close(debug_info);
    image.bytes.bytes = elf_rawfile(linked.elf, &image.bytes.size);
    struct elf_file file = open_any(path);
    bool holds =
        image.bytes.bytes && (elf_kind(file.elf) == ELF_K_AR ? holds_member(&image, &file, source)
                                                             : holds_object(&image, file.elf));
    elf_file_close(&file);
    elf_file_close(&linked);
    return holds;
}
