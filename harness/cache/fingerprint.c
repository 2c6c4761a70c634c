#include "harness/cache/fingerprint.h"

#include "harness/cache/store.h"
#include "harness/collect/linkage.h"
#include "harness/paths.h"
#include "harness/round.h"
#include "harness/stamp.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 16
};

/* A file that cannot be read is known by its stamp. */
static uint64_t read_digest(const char *path, uint64_t stamp) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return stamp;
    }
    char block[BLOCK_SIZE];
    uint64_t digest = 0;
    ssize_t got = 0;
    while ((got = read(fd, block, sizeof block)) > 0) {
        digest = hash_bytes(digest, block, (size_t)got);
    }
    close(fd);
    return got == 0 ? digest : stamp;
}

static uint64_t digest_of(const char *path) {
    struct note *note = &store_dossier(path)->file;
    if (!(note->written & 1U << FACT_DIGEST)) {
        round_depends_on(path);
        uint64_t stamp = file_stamp(path);
        bool is_known = stamp == note->facts[FACT_STAMP];
        store_set(note, FACT_DIGEST,
                  is_known ? note->facts[FACT_DIGEST] : read_digest(path, stamp));
        store_set(note, FACT_STAMP, stamp);
    }
    return note->facts[FACT_DIGEST];
}

/* Installed libraries are many and large, so they count by their stamps. Those in other folders
 * count through the linker's cache, which is written anew with each package. */
static uint64_t system_stamp(const char *name) {
    static struct map known;
    static const char *folder;
    uint64_t *stamp = NULL;
    if (MAP_MAKE(&stamp, lasting, &known, name)) {
        folder = folder ? folder : linkage_system_folder();
        *stamp = hash_number(file_stamp(arena_format(lasting, "%s/%s", folder, name)),
                             file_stamp(arena_format(lasting, "/usr/local/lib/%s", name)));
    }
    return *stamp;
}

static uint64_t hash_circumstances(void) {
    /* Those under which a suite that has passed may fail. */
    static const char *const options[] = {
        "timeout", "isolate",          "valgrind", "require-assertions", "not_tests", "external",
        "leaks",   "fail-allocations", "fail-io",  "fail-call",          "examples",  "seed",
        "replay"};
    uint64_t hash = hash_string(file_stamp("/etc/ld.so.cache"), getenv("LD_PRELOAD"));
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        hash = hash_string(hash, settings_option(options[i]));
    }
    return hash;
}

static bool has_live_table(const struct module *suite) {
    for (const struct module *module = suite; module; module = module->outer) {
        for (size_t i = 0; i < module->tables.count; i++) {
            if (module->tables.items[i]->is_live) {
                return true;
            }
        }
    }
    return false;
}

/* A sum, so that their order is of no account. */
static uint64_t hash_ids(const struct tine_case *const *cases, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += hash_string(0, cases[i]->id + strlen(cases[i]->suite));
    }
    return sum;
}

uint64_t fingerprint_of(const struct module *suite, const struct tine_case *const *cases,
                        size_t count) {
    static uint64_t circumstances;
    circumstances = circumstances ? circumstances : hash_circumstances();
    uint64_t hash = hash_number(circumstances, has_live_table(suite) ? hash_ids(cases, count) : 0);
    hash = suite->command ? hash_number(hash, command_digest(suite->command)) : hash;
    struct linkage linkage = linkage_of(suite);
    for (size_t i = 0; i < linkage.own.count; i++) {
        hash = hash_number(hash, digest_of(linkage.own.items[i]));
    }
    for (size_t i = 0; i < linkage.system.count; i++) {
        hash = hash_number(hash, system_stamp(linkage.system.items[i]));
    }
    return hash | 1U;
}

uint64_t fingerprint_of_binaries(const module_list *suites) {
    uint64_t hash = 0;
    for (size_t i = 0; i < suites->count; i++) {
        string_list files = linkage_of(suites->items[i]).own;
        for (size_t j = 0; j < files.count; j++) {
            hash = hash_number(hash, digest_of(files.items[j]));
        }
    }
    return hash;
}

bool fingerprint_holds(const struct module *suite) {
    string_list files = linkage_of(suite).own;
    bool holds = true;
    for (size_t i = 0; i < files.count && holds; i++) {
        holds = file_stamp(files.items[i]) == store_dossier(files.items[i])->file.facts[FACT_STAMP];
    }
    return holds;
}
