#include "harness/binary/objects.h"

#include "harness/paths.h"
#include "runtime/support/text.h"

#include <ar.h>
#include <endian.h>
#include <fcntl.h>
#include <gelf.h>

#define THIN_MAGIC "!<thin>\n"

static struct elf_file open_any(const char *path) {
    struct elf_file file = {.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file.fd >= 0 && elf_version(EV_CURRENT) != EV_NONE) {
        file.elf = elf_begin(file.fd, ELF_C_READ_MMAP, NULL);
    }
    return file;
}

object_list archive_members(const char *path) {
    object_list members = {0};
    struct elf_file file = open_any(path);
    Elf *member = NULL;
    for (Elf_Cmd command = ELF_C_READ_MMAP;
         elf_kind(file.elf) == ELF_K_AR && (member = elf_begin(file.fd, command, file.elf));) {
        const Elf_Arhdr *about = elf_getarhdr(member);
        if (about && about->ar_name) {
            LIST_ADD(lasting, &members,
                     {path, arena_string(lasting, about->ar_name), (size_t)elf_getaroff(member)});
        }
        command = elf_next(member);
        elf_end(member);
    }
    elf_file_close(&file);
    return members;
}

/* libelf reads no thin archive. Its first member is the index: a count, as many offsets, and as
 * many names. */
static void visit_thin_index(struct tine_text archive, elf_name_visitor *visit, void *context) {
    size_t at = SARMAG + sizeof(struct ar_hdr);
    uint32_t count = 0;
    if (archive.size < at + sizeof count || !text_starts_with(archive.bytes, THIN_MAGIC "/ ")) {
        return;
    }
    memcpy(&count, archive.bytes + at, sizeof count);
    count = be32toh(count);
    at += sizeof count + (size_t)count * sizeof(uint32_t);
    for (; count > 0 && at < archive.size && memchr(archive.bytes + at, '\0', archive.size - at);
         count--) {
        visit(archive.bytes + at, context);
        at += strlen(archive.bytes + at) + 1;
    }
}

void archive_symbols(const char *path, elf_name_visitor *visit, void *context) {
    struct elf_file file = open_any(path);
    size_t count = 0;
    const Elf_Arsym *index = elf_kind(file.elf) == ELF_K_AR ? elf_getarsym(file.elf, &count) : NULL;
    for (size_t i = 0; index && i < count && index[i].as_name; i++) {
        visit(index[i].as_name, context);
    }
    struct tine_text whole = {0};
    if (!index && (whole.bytes = elf_rawfile(file.elf, &whole.size))) {
        visit_thin_index(whole, visit, context);
    }
    elf_file_close(&file);
}

/* A member keeps its archive open. */
struct elf_file object_read(const struct object *object) {
    struct elf_file file = open_any(object->path);
    if (object->offset > 0) {
        Elf *archive = file.elf;
        bool is_there = elf_rand(archive, object->offset) == object->offset;
        file.elf = is_there ? elf_begin(file.fd, ELF_C_READ_MMAP, archive) : NULL;
        elf_end(archive);
    }
    return file;
}

bool object_names_file(const struct object *object, const char *path) {
    struct elf_file file = object_read(object);
    size_t size = 0;
    const char *bytes = elf_rawfile(file.elf, &size);
    const char *name = path_name(path);
    bool is_found = false;
    for (const char *at = bytes; at && size > 0 && !is_found;) {
        at = memmem(at + 1, size - (size_t)(at + 1 - bytes), name, strlen(name) + 1);
        is_found = at && (at[-1] == '\0' || at[-1] == '/');
    }
    elf_file_close(&file);
    return is_found;
}
