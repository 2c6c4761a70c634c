/* Code under test that was built without --coverage is in no report, and so lowers no total. */
#ifndef PLUGINS_COVERAGE_UNCOUNTED_H
#define PLUGINS_COVERAGE_UNCOUNTED_H

#include "plugins/coverage/gather.h"

#include <tine/plugin.h>

/* The sources in the measured folder, tests aside, that the suites hold and no notes describe. If
 * nothing but tests is counted, all others in that folder. */
string_list uncounted_sources(const struct gathering *gathering, const struct tine_run *run);

#endif
