#include "store.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *store_fault = "";

static int has_fault(const char *name) {
    return strcmp(store_fault, name) == 0;
}

/* NOLINTBEGIN(clang-analyzer-*): the faults are planted */
struct store *store_new(void) {
    struct store *store = calloc(1, sizeof *store);
    if (!store && !has_fault("unchecked")) {
        return NULL;
    }
    store->name = strdup("store");
    while (!store->name && has_fault("hang")) {
    }
    if (!store->name && !has_fault("null_kept")) {
        if (has_fault("double_free")) {
            store_free(store);
        }
        if (!has_fault("leak")) {
            free(store);
        }
        return NULL;
    }
    return store;
}

int store_add(struct store *store, const char *word) {
    char **words = realloc(store->words, (store->count + 1) * sizeof *words);
    if (!words) {
        if (has_fault("lost_by_realloc")) {
            *store = (struct store){.name = store->name};
        }
        return -1;
    }
    store->words = words;
    int file = has_fault("descriptor") ? open("/dev/null", O_RDONLY) : -1;
    words[store->count] = strdup(word);
    if (!words[store->count]) {
        return -1;
    }
    if (file >= 0) {
        close(file);
    }
    store->count++;
    return 0;
}

size_t store_name_length(const struct store *store) {
    return strlen(store->name);
}

int store_save(const struct store *store, const char *path) {
    FILE *file = fopen(path, "wx");
    if (!file) {
        return -1;
    }
    for (size_t i = 0; i < store->count; i++) {
        fprintf(file, "%zu %s\n", i, store->words[i]);
    }
    if (ferror(file)) {
        if (!has_fault("stream")) {
            fclose(file);
        }
        return -1;
    }
    return fclose(file) == 0 || has_fault("close_ignored") ? 0 : -1;
}

void store_free(struct store *store) {
    for (size_t i = 0; store && i < store->count; i++) {
        free(store->words[i]);
    }
    if (store) {
        free(store->words);
        free(store->name);
    }
    free(store);
}
/* NOLINTEND(clang-analyzer-*) */
