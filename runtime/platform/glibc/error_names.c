#include "runtime/platform/error_names.h"

#include <string.h>

const char *error_name(int number) {
    return number > 0 ? strerrorname_np(number) : NULL;
}
