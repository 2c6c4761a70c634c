/* What is particular to a suite that is an executable or a script. */
#ifndef HARNESS_COLLECT_EXECUTABLES_H
#define HARNESS_COLLECT_EXECUTABLES_H

#include "harness/collect/discover.h"
#include "harness/collect/reading.h"

/* Hears of an executable whose tests will have to be listed. */
typedef void program_preparer(const struct settings *settings, const struct module *suite);

/* Reads those among the files, and puts them on the shelf. Returns the files without the ones that
 * no one has asked for and that use no known framework. */
found_files executables_read(const struct settings *settings, found_files files,
                             program_preparer *prepare);

/* While one is being read, after programs_recognise(): whether there is more to it than one case.
 */
bool executable_is_hosted(struct reading *reading);

#endif
