#ifndef RUNTIME_PLATFORM_ERROR_NAMES_H
#define RUNTIME_PLATFORM_ERROR_NAMES_H

/* Such as "ENOENT"; NULL if the number is no errno. */
const char *error_name(int number);

#endif
