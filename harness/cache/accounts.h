/* One run's dealings with the store: what was known of each suite, and what its results change. */
#ifndef HARNESS_CACHE_ACCOUNTS_H
#define HARNESS_CACHE_ACCOUNTS_H

#include "harness/cache/data.h"
#include "harness/collect/collect.h"

struct account {
    const struct module *suite;
    struct dossier *dossier;
    size_t path_size;     /* where the name starts in an id */
    uint64_t fingerprint; /* 0 until it is needed */
    struct data_state data;
    bool has_failures;
    bool has_lost_failure; /* one that names none of today's cases, so that any may be the one */
    uint64_t watched;      /* the fingerprint, made particular to this session of --watch */
    size_t selected;
    size_t finished;
    size_t settled; /* results that running again cannot be expected to change */
};

typedef LIST(struct account *) account_list;

/* Opens an account for each suite, from all of the collected cases. */
const account_list *accounts_open(const struct settings *settings,
                                  const struct collection *collection);

struct account *accounts_account(const struct tine_case *test);
bool accounts_has_suite(const char *shown);

/* What is remembered of a case; 0 if nothing. */
uint64_t accounts_fact(const struct tine_case *test, enum fact fact);

/* Whether FACT_GREEN or FACT_WATCHED was set with this fingerprint, and with today's data files. */
bool accounts_knows(const struct account *account, enum fact fact, uint64_t fingerprint);

/* The files with failures that have left the folders of this run, perhaps for another name. */
const dossier_list *accounts_missing(void);

void accounts_add_result(const struct tine_result *result);

/* Enters in the store what follows for whole suites. */
void accounts_close(const struct tine_run *run);

#endif
