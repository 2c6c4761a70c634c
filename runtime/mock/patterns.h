/* A call as a test expects it, and calls as a report shows them. */
#ifndef RUNTIME_MOCK_PATTERNS_H
#define RUNTIME_MOCK_PATTERNS_H

#include "runtime/mock/call_log.h"
#include "runtime/mock/clauses.h"

struct call_pattern {
    tine_site site;
    const struct callee *callee;
    const struct clause_value *arguments; /* one for each parameter; NULL for any */
};

/* Ends the case unless the arguments suit the function. */
struct call_pattern call_pattern_of(tine_site site, const struct callee *callee,
                                    const struct clause_value *arguments, size_t count);

bool call_matches(const struct call *call, const struct call_pattern *pattern);

/* The first of the patterns that is for the call's function, or NULL. `call` may be NULL too. */
const struct call_pattern *call_pattern_for(const struct call *call,
                                            const struct call_pattern *patterns, size_t count);

/* Shows a pointer as what it led to, if the pattern has that in its place. */
void call_print(struct draft *draft, const struct call *call, const struct call_pattern *pattern);

/* Adds a note, with its place, for each call of the patterns' functions. */
void calls_note(const struct call_pattern *patterns, size_t count);

#endif
