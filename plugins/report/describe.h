/* Results and runs in words, the same in every report. All that is appended is visible text. */
#ifndef PLUGINS_REPORT_DESCRIBE_H
#define PLUGINS_REPORT_DESCRIBE_H

#include "plugins/report/style.h"

/* The outcome of that name. An unknown one is TINE_ERROR, never a pass. */
enum tine_outcome describe_read_outcome(const char *name);

/* The first finding that fails the case, or NULL. */
const struct tine_finding *describe_first_failure(const struct tine_result *result);

/* Where the case failed, or else where it is defined. */
struct tine_place describe_place(const struct tine_result *result);

/* Whether there is a failure to explain: the case fails the run, or is FLAKY. */
bool describe_has_failure(const struct tine_result *result);

const char *describe_phase(enum tine_phase phase);

/* Lines: each failure with its source and frames, then notes, table rows and kept files. */
void describe_failure(struct buffer *out, const struct style *style,
                      const struct tine_result *result);

/* Lines: the captured output, under headings. */
void describe_output(struct buffer *out, const struct style *style,
                     const struct tine_result *result);

/* Lines: the commands that run a failed case again. */
void describe_rerun(struct buffer *out, const struct tine_run *run,
                    const struct tine_result *result);

/* A line with the label, median and spread. */
void describe_measurement(struct buffer *out, const struct tine_finding *finding);

/* Whether no nearer marker of the case has the same name. */
bool describe_marker_is_new(const struct tine_case *test, size_t index);

/* The names of the case's markers, each once, with spaces between them. */
void describe_markers(struct buffer *out, const struct tine_case *test);

/* The notice's subject and text, ending in a newline. */
void describe_notice(struct buffer *out, const struct tine_notice *notice);

/* Such as "1 failed, 5 passed, 2 deselected". */
void describe_totals(struct buffer *out, const struct tine_run *run);

/* Whether a case or a notice has failed the run so far. */
bool describe_any_failure(const struct tine_run *run);

/* Why a finished run is no pass although no case or notice may show it, or NULL. */
const char *describe_unfinished(const struct tine_run *run);

bool describe_is_error(const struct tine_notice *notice);

#endif
