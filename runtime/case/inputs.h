/* What a case reads, told to the runner for --changed and --watch. Files go through
 * tine_depends_on(). All of these keep errno. */
#ifndef RUNTIME_CASE_INPUTS_H
#define RUNTIME_CASE_INPUTS_H

void inputs_add_variable(const char *name);

/* It reads something that cannot be named, as another program may. */
void inputs_add_unknown(void);

/* From now on, the cases below this process tell each input once between them. `module` is the
 * path of the file that is being loaded. */
void inputs_share(const char *module);

#endif
