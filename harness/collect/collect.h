/* Collection: from the files to every case that was asked for, in the fixed order. */
#ifndef HARNESS_COLLECT_COLLECT_H
#define HARNESS_COLLECT_COLLECT_H

#include "harness/collect/cases.h"
#include "harness/collect/discover.h"
#include "harness/collect/providers.h"

struct collection {
    case_list cases;
    module_list suites;
    module_list providers;
    module_list libraries; /* that were met in a folder, and that something links by their name */
};

/* Runs the body of a PARAMS_FROM, and gives the table its rows or its module an error. */
typedef void table_lister(const struct settings *settings, struct table *table);

/* Runs the `main` of each program, and gives its module the tests that it lists, or an error. */
typedef void program_lister(const struct settings *settings, const module_list *suites);

/* Errors and warnings go out as notices; a suite with an error gives no cases. An id that names
 * nothing ends the program with status 4. */
struct collection collect(const struct settings *settings, found_files files,
                          table_lister *list_table, program_lister *list_programs);

#endif
