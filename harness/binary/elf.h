/* What the runner needs to know of a shared object, read without loading it. */
#ifndef HARNESS_BINARY_ELF_H
#define HARNESS_BINARY_ELF_H

#include "harness/harness.h"

#include <elf.h>
#include <sys/stat.h>

struct elf_symbol {
    const char *name;
    uint64_t address;
    uint64_t size;
    bool is_defined;
    bool is_function;
    bool is_indirect; /* its address is that of a function that picks the real one */
    bool is_weak;
    bool is_variable; /* writable, and not one that the linker merges */
    bool is_local;    /* static or hidden */
    bool is_static;   /* only where the linker has left that plain */
};

/* The file is mapped while this is open; names and bytes point into it. */
struct elf_file {
    struct Elf *elf;
    int fd;
    struct stat status;
};

/* Returns NULL, or why the file is unusable, as words that follow its name: "is cut short". */
const char *elf_file_open(struct elf_file *file, const char *path);

/* The same for a file that is to be loaded, which an executable cannot be. */
const char *elf_file_open_shared(struct elf_file *file, const char *path);

void elf_file_close(struct elf_file *file);

/* Whether it is an ELF file that is meant to be loaded, not started. */
bool elf_is_shared_object(const char *path);

/* Gives its descriptor back; it can still be read. */
void elf_file_detach(struct elf_file *file);

/* Calls `visit` for each symbol of a table: SHT_DYNSYM, or SHT_SYMTAB, which `strip` removes. */
typedef void elf_symbol_visitor(const struct elf_symbol *symbol, void *context);
void elf_file_symbols(const struct elf_file *file, uint32_t table, elf_symbol_visitor *visit,
                      void *context);

/* The same for the static and hidden ones alone, which only SHT_SYMTAB has. */
void elf_file_local_symbols(const struct elf_file *file, elf_symbol_visitor *visit, void *context);

struct elf_relocation {
    const char *symbol; /* "" if it has none */
    uint32_t type;
    uint64_t addend;
    bool is_in_plt;
    uint64_t address; /* of what it changes */
};

/* Calls `visit` for each dynamic relocation. */
typedef void elf_relocation_visitor(const struct elf_relocation *relocation, void *context);
void elf_file_relocations(const struct elf_file *file, elf_relocation_visitor *visit,
                          void *context);

typedef void elf_name_visitor(const char *name, void *context);

/* The names, without folders, of the files that it was compiled from; none if it is stripped. */
string_list elf_file_units(const struct elf_file *file);

size_t elf_file_symbol_count(const struct elf_file *file, uint32_t table);

bool elf_file_exports(const struct elf_file *file, const char *name);

/* The strings of the dynamic section with this tag, such as DT_NEEDED; they last for the run. */
string_list elf_file_dynamic_strings(const struct elf_file *file, int64_t tag);

struct elf_section {
    const char *bytes;
    size_t size;
    uint64_t address;
};

typedef void elf_section_visitor(const struct elf_section *section, void *context);
void elf_file_sections(const struct elf_file *file, const char *name, elf_section_visitor *visit,
                       void *context);

/* Whether a string in a section of this name holds the text. */
bool elf_file_section_has(const struct elf_file *file, const char *name, const char *text);

/* Visits the sections that hold its constant strings. */
void elf_file_strings(const struct elf_file *file, elf_section_visitor *visit, void *context);

/* Whether one of its constant strings ends in the text. */
bool elf_file_has_string(const struct elf_file *file, const char *text);

/* As gcc's nested functions do, and assembly that does not say otherwise. */
bool elf_file_needs_executable_stack(const struct elf_file *file);

/* The size of its thread-local variables, if they must lie at a fixed place, as those of the
 * initial-exec model do; otherwise 0. */
size_t elf_file_static_tls(const struct elf_file *file);

#endif
