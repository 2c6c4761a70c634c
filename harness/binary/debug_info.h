/* What DWARF tells of a file's functions. Each call takes NULL for a file without it. */
#ifndef HARNESS_BINARY_DEBUG_INFO_H
#define HARNESS_BINARY_DEBUG_INFO_H

#include "harness/binary/elf.h"

struct Dwarf *debug_info_open(const struct elf_file *file);
void debug_info_close(struct Dwarf *debug_info);

struct compilation {
    const char *folder; /* absolute */
    const char *source; /* as the compiler was given it */
};

typedef LIST(struct compilation) compilation_list;

/* The folders in which its parts were compiled, each with its first source. */
compilation_list debug_info_compilations(struct Dwarf *debug_info);

/* Whether it describes a unit that was compiled from this absolute path. */
bool debug_info_has_unit(struct Dwarf *debug_info, const char *source);

/* Visits each source and header that its units name. A relative name starts in `folder`, which may
 * be relative too. Afterwards the handle knows no lines. */
typedef void debug_file_visitor(const char *folder, const char *name, void *context);
void debug_info_files(struct Dwarf *debug_info, debug_file_visitor *visit, void *context);

/* Strings last until the debug info is closed. */
struct debug_function {
    const char *name;
    const char *symbol;
    uint64_t address;   /* 0 if it has no code in one piece of its own */
    const char *folder; /* where the next two paths start, if they are relative */
    const char *unit;
    struct tine_place place;
    bool is_external;
    bool is_method;
    bool is_void_of_void;
    bool is_optimised; /* or may be, or is inlined somewhere */
    bool is_inlined;
    bool has_types; /* without them, every function looks like `void (void)` */
};

/* Visits the definition of each function whose name starts with `prefix`. */
typedef void debug_function_visitor(const struct debug_function *function, void *context);
void debug_info_functions(struct Dwarf *debug_info, const char *prefix,
                          debug_function_visitor *visit, void *context);

/* Whether a static function may have left no trace: clang, when it optimises, describes only what
 * survives, and some of `sources`, which elf_file_units() gives, may have no debug info. */
bool debug_info_may_omit_statics(struct Dwarf *debug_info, string_list sources);

/* Visits the functions that a unit is known to call, and to leave for others to define. */
void debug_info_callees(struct Dwarf *debug_info, elf_name_visitor *visit, void *context);

/* Compilers list the calls that survive in code that they optimise. */
enum calling {
    CALLING_UNKNOWN,
    CALLING_UNOPTIMISED,
    CALLING_NONE,
    CALLING_SOME
};

/* Whether the unit of that file name calls the function. */
enum calling debug_info_calling(struct Dwarf *debug_info, const char *unit, const char *callee);

struct debug_frame {
    const char *function;    /* NULL if unknown */
    const char *folder;      /* where the place's file starts, if that is relative */
    struct tine_place place; /* its file is NULL if unknown */
};

typedef LIST(struct debug_frame) debug_frame_list;

/* The functions that hold the address, those that were inlined first; at least one frame. */
debug_frame_list debug_info_frames(struct Dwarf *debug_info, uint64_t address);

#endif
