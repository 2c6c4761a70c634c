/* The one stream of events, which every plugin and the terminal report read. */
#ifndef HARNESS_EVENTS_EVENTS_H
#define HARNESS_EVENTS_EVENTS_H

#include "harness/settings/settings.h"

/* Configures the settings' plugins, and then the `built_in` ones, which end with NULL. */
struct tine_run *events_open(const struct settings *settings,
                             const struct tine_plugin *const *built_in);

void events_select(void);
void events_start(void);
void events_result(const struct tine_result *result);
void events_notice(const struct tine_notice *notice);
PRINTF_LIKE(3, 4)
void events_notify(enum tine_notice_kind kind, const char *subject, const char *format, ...);
void events_idle(void);

/* Ends the run early. The first reason stands; `is_interruption` makes the exit status 2. */
void events_stop(const char *reason, bool is_interruption);
bool events_are_stopped(void);

/* Returns the exit status. `status` is the one for a run in which nothing went wrong. */
enum tine_exit events_finish(enum tine_exit status);

#endif
