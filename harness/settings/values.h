/* Turns the text of an option or setting into a field of struct settings. */
#ifndef HARNESS_SETTINGS_VALUES_H
#define HARNESS_SETTINGS_VALUES_H

#include "harness/settings/options.h"

enum {
    MOST_JOBS = 1024
};

option_store store_bool;         /* bool: the flag's constant */
option_store store_action;       /* enum action: the flag's constant */
option_store store_one;          /* size_t */
option_store store_text;         /* const char * */
option_store store_item;         /* string_list, which grows */
option_store store_int;          /* int, within the option's range */
option_store store_size;         /* size_t, likewise */
option_store store_jobs;         /* int, likewise; 0 for "auto" */
option_store store_choice;       /* an enum, in the order of the option's "a|b|c" */
option_store store_seconds;      /* double; needs no spec */
option_store store_seed;         /* uint64_t, chosen if the text is empty */
option_store store_example_seed; /* uint64_t, chosen if the text is "random" */
option_store store_code;         /* const char *, which names an example */
option_store store_shard;        /* struct shard */

#endif
