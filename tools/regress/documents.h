/* JSON outputs, compared by their values. */
#ifndef TOOLS_REGRESS_DOCUMENTS_H
#define TOOLS_REGRESS_DOCUMENTS_H

#include "tools/regress/rule.h"

/* If either file does not parse, that is the problem. */
struct file_diff documents_compare(struct arena *arena, const struct rule *rule, const char *before,
                                   const char *after);

#endif
