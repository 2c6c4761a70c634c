/* The metadata that Tine's macros leave in a suite, for the runner to read without loading it.
 *
 * Records lie in the section `tine_records`, with zero padding between them. Each is a header and
 * then NUL-terminated strings: the source file, the file that was compiled, and the fields named
 * for its kind below. Records hold no pointers. */
#ifndef TINE_INTERNAL_RECORD_H
#define TINE_INTERNAL_RECORD_H

#include <tine/internal/macros.h>

#pragma GCC system_header

#define TINE_RECORD_SECTION "tine_records"
#define TINE_RECORD_MAGIC 0x656e6954U
#define TINE_RECORD_VERSION 2U

/* The body of TEST(name) is the function tine_test_name, so that it replaces no other. */
#define TINE_TEST_PREFIX "tine_test_"

/* After a GROUP, this follows the name, and then the record's line, "_" and its sequence. */
#define TINE_TEST_SUFFIX "_tine_"

/* In `.comment`, if a file has included Tine's headers under NDEBUG. */
#define TINE_NDEBUG_MARK "Tine: NDEBUG"

enum tine_record_kind {
    TINE_RECORD_TEST = 1,    /* name and arguments */
    TINE_RECORD_FIXTURE,     /* name; type; scope and arguments */
    TINE_RECORD_DECLARATION, /* name; type */
    TINE_RECORD_TABLE,       /* name; type; rows as typed; rows with macros expanded */
    TINE_RECORD_LIVE_TABLE,  /* name; type */
    TINE_RECORD_MARK,        /* name and markers */
    TINE_RECORD_MARK_FILE,   /* markers */
    TINE_RECORD_MARK_ROW,    /* table, row id and markers */
    TINE_RECORD_GROUP,       /* name and markers */
    TINE_RECORD_END_GROUP,
    TINE_RECORD_LAST_KIND = TINE_RECORD_END_GROUP
};

struct tine_record {
    uint32_t magic;
    uint16_t version;
    uint16_t kind;
    uint32_t size; /* of the header and the strings */
    uint32_t line;
    uint32_t sequence; /* orders the records of one line */
    uint32_t type_size;
    uint32_t arithmetic; /* which arithmetic type, whatever its spelling; else 0 */
    uint32_t rows;
};

#if defined(__has_attribute) && __has_attribute(retain)
#define TINE_RETAIN used, retain
#define TINE_RECORD_FLAGS "aR"
#else
#define TINE_RETAIN used
#define TINE_RECORD_FLAGS "a"
#endif

/* From version 22, clang's -pedantic objects to __COUNTER__. */
#if defined(__clang__) && __clang_major__ >= 22
#define TINE_ALLOW_COUNTER \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#define TINE_END_ALLOW_COUNTER _Pragma("clang diagnostic pop")
#else
#define TINE_ALLOW_COUNTER
#define TINE_END_ALLOW_COUNTER
#endif

#define TINE_RECORD(kind, fields) TINE_RECORD_NEXT(kind, 0, 0, 0, fields)
#define TINE_RECORD_NEXT(...) \
    TINE_ALLOW_COUNTER TINE_RECORD_NUMBERED(__COUNTER__, __VA_ARGS__) TINE_END_ALLOW_COUNTER
#define TINE_RECORD_NUMBERED(sequence, ...) \
    TINE_RECORD_NAMED(TINE_PASTE(tine_record_, sequence), sequence, __VA_ARGS__)
#define TINE_RECORD_NAMED(name, sequence, kind, type_size, arithmetic, rows, fields) \
    TINE_RECORD_OF(name, sequence, kind, type_size, arithmetic, rows,                \
                   __FILE__ "\0" __BASE_FILE__ "\0" fields)
#define TINE_RECORD_OF(name, sequence, kind, type_size, arithmetic, rows, strings)                \
    __extension__ static const struct {                                                           \
        struct tine_record header;                                                                \
        char text[sizeof(strings)];                                                               \
    } name __attribute__((TINE_RETAIN, section(TINE_RECORD_SECTION), aligned(4))) = {             \
        {TINE_RECORD_MAGIC, TINE_RECORD_VERSION, kind,                                            \
         sizeof(struct tine_record) + sizeof(strings), __LINE__, sequence, type_size, arithmetic, \
         rows},                                                                                   \
        strings}

/* A test's record is written in assembly, which compiles in a fraction of a struct's time. The
 * numbers are the magic, the version and TINE_RECORD_TEST. */
/* clang-format off */
#define TINE_TEST_RECORD(line, sequence, file, unit, fields)                                   \
    __asm__(".pushsection " TINE_RECORD_SECTION ",\"" TINE_RECORD_FLAGS "\"\n.balign 4\n"      \
            "1: .4byte 0x656e6954\n.2byte 2, 1\n.4byte 2f - 1b, "                              \
            TINE_QUOTE_(line, sequence, 0, 0, 0; .asciz file, unit, fields) "\n2: .popsection")
/* clang-format on */

#ifdef __cplusplus
#define TINE_ARITHMETIC(type) 0
#else
/* clang-format off */
#define TINE_ARITHMETIC(type)                                                        \
    _Generic(*(type *)0, _Bool: 1, char: 2, signed char: 3, unsigned char: 4,        \
             short: 5, unsigned short: 6, int: 7, unsigned: 8, long: 9,              \
             unsigned long: 10, long long: 11, unsigned long long: 12, float: 13,    \
             double: 14, long double: 15, default: 0)
/* clang-format on */
#endif

#endif
