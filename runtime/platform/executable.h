/* An executable that has been held back just before its constructors. */
#ifndef RUNTIME_PLATFORM_EXECUTABLE_H
#define RUNTIME_PLATFORM_EXECUTABLE_H

typedef int main_function(int count, char **arguments, char **environment);
typedef void constructor_function(int count, char **arguments, char **environment);

struct executable {
    main_function *main;
    constructor_function *run_constructors; /* only an older program brings its own way */
    int argument_count;
    char **arguments;
};

/* Does what the C library would have done before `main`. */
void executable_construct(const struct executable *executable);

#endif
