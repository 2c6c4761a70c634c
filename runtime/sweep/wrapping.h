#ifndef RUNTIME_SWEEP_WRAPPING_H
#define RUNTIME_SWEEP_WRAPPING_H

/* Leads the objects that have been loaded since the last call to the wrappers, if this host wraps
 * calls. Their inputs must be traced already. */
void wrapping_cover_new_objects(void);

/* NULL, or why the calls cannot be seen: words that follow "a program that". */
const char *wrapping_blindness(void);

#endif
