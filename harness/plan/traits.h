/* What a case's markers mean for running it. */
#ifndef HARNESS_PLAN_TRAITS_H
#define HARNESS_PLAN_TRAITS_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

/* What asks for the attempts of a case that has more than one (run/driver.h). */
enum driver_kind {
    DRIVER_NONE,
    DRIVER_SWEEP,
    DRIVER_PROPERTY,
    DRIVER_KIND_COUNT
};

struct traits {
    double timeout;
    const char *skip_reason;  /* NULL to run it */
    const char *xfail_reason; /* NULL unless it must fail */
    const char *xfail_match;  /* or NULL */
    const char *unchecked;    /* why a check that the run asks for cannot be made, or NULL */
    bool is_serial;
    bool is_of_program;
    enum driver_kind driver;
    string_list locks;
};

/* What was worked out for earlier cases; neighbours mostly share it. Zeroed, it is empty. */
struct traits_memo {
    struct map missing_programs; /* from a name to the reason to skip, or "" */
    marker_list markers;
    const struct traits *of_markers;
    const struct command *command;
    const struct traits *of_program;
};

const struct traits *traits_of(struct traits_memo *memo, const struct settings *settings,
                               const struct tine_case *test);

double traits_timeout(const struct settings *settings, const marker_list *markers);

/* The timeout of whatever has no marker for it. */
double traits_default_timeout(const struct settings *settings);

/* The time that a written timeout allows in this run: more under valgrind. */
double traits_allowance(const struct settings *settings, double timeout);

#endif
