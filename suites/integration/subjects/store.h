/* A small library whose error paths are sound, unless `store_fault` names one that is not. */
#ifndef STORE_H
#define STORE_H

#include <stddef.h>

struct store {
    char **words;
    size_t count;
    char *name;
};

extern const char *store_fault;

struct store *store_new(void);
int store_add(struct store *store, const char *word);
size_t store_name_length(const struct store *store);
int store_save(const struct store *store, const char *path);
void store_free(struct store *store);

#endif
