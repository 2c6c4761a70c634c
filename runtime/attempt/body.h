/* The body of a test, whichever framework it is written for. */
#ifndef RUNTIME_ATTEMPT_BODY_H
#define RUNTIME_ATTEMPT_BODY_H

#include <stdbool.h>

/* Calls and times it. Returns what case_call() does. */
bool body_call(void (*function)(void *), void *argument);

/* The same in two halves, where other code calls the body. */
void body_begin(void);
void body_end(bool has_returned);

#endif
