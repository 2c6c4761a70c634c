/* What bears on a task's output, and yet is missing from the dependency file that it writes. */
#ifndef HARNESS_BUILD_UNLISTED_H
#define HARNESS_BUILD_UNLISTED_H

#include "harness/build/task.h"

/* The task's command, with the words of each @file after its name. It runs in `folder`. */
string_list unlisted_words(const struct task *task, const char *folder);

/* The files that its options name, as in @flags.txt, -specs=FILE or -Wl,@FILE. */
string_list unlisted_in_command(const struct task *task, const char *folder);

/* The headers that these sources ask about with __has_include, which count even when absent. */
string_list unlisted_in_sources(const string_list *sources);

/* Whether one of them has the assembler read a file. Macros can make its name, so it is unknown. */
bool unlisted_may_be_assembled(const string_list *sources);

#endif
