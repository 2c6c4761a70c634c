#include "runtime/platform/executable.h"

#include "runtime/platform/objects.h"

#include <elf.h>
#include <unistd.h>

void executable_construct(const struct executable *executable) {
    int count = executable->argument_count;
    if (executable->run_constructors) {
        executable->run_constructors(count, executable->arguments, environ);
        return;
    }
    const struct link_map *program = object_first();
    constructor_function *first = (constructor_function *)object_address(program, DT_INIT);
    if (first) {
        first(count, executable->arguments, environ);
    }
    constructor_function *const *others = object_address(program, DT_INIT_ARRAY);
    for (size_t i = 0; i < object_number(program, DT_INIT_ARRAYSZ) / sizeof *others; i++) {
        others[i](count, executable->arguments, environ);
    }
}
