/* Preloaded into a test executable, this makes it a host. Its constructors and its `main` are left
 * for the stages and workers, which are forks of it. */
#include "runtime/host/host.h"

#include <dlfcn.h>

typedef int start_function(main_function *main, int count, char **arguments,
                           constructor_function *run_constructors, void (*finish)(void),
                           void (*finish_libraries)(void), void *stack_end);

TINE_API start_function __libc_start_main;

static struct executable executable;

static void construct_nothing(int count, char **arguments, char **environment) {
    (void)count;
    (void)arguments;
    (void)environment;
}

static int serve(int count, char **arguments, char **environment) {
    (void)count;
    (void)arguments;
    (void)environment;
    return tine_host_serve_as(&executable);
}

/* Other programs come here too: valgrind's starter, and whatever a library's constructor runs. */
int __libc_start_main(main_function *main, int count, char **arguments,
                      constructor_function *run_constructors, void (*finish)(void),
                      void (*finish_libraries)(void), void *stack_end) {
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (count > 0 && tine_host_is_meant(arguments[0])) {
        executable = (struct executable){main, run_constructors, count, arguments};
        main = serve;
        run_constructors = construct_nothing;
    }
    return start(main, count, arguments, run_constructors, finish, finish_libraries, stack_end);
}
