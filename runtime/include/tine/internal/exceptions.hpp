/* Lends C++'s exceptions to the runtime, which is C. Include <tine.h>. */
#ifndef TINE_INTERNAL_EXCEPTIONS_HPP
#define TINE_INTERNAL_EXCEPTIONS_HPP

#include <tine/internal/unwinder.h>

extern "C++" {
#include <cxxabi.h>
#include <exception>
#include <typeinfo>

/* What a failed assertion throws. Out of a destructor or a noexcept function it cannot fly, and
 * std::terminate is called; while one is about, that takes C's way out instead. */
struct __attribute__((visibility("hidden"))) tine_stopping {
    static inline std::terminate_handler usual;

    ~tine_stopping() {
        std::set_terminate(usual);
    }
};

/* Backtraces leave out the functions whose names start as these do. */
static void tine_jump() {
    std::set_terminate(tine_stopping::usual);
    tine_stop_without_unwinding();
}

static void tine_throw() {
    if (std::get_terminate() != tine_jump) {
        tine_stopping::usual = std::set_terminate(tine_jump);
    }
    throw tine_stopping();
}

static void tine_caught(const char *message) {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    char *type = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    tine_report_exception(type ? type : mangled, message);
    __builtin_free(type);
}

static int tine_try(void (*function)(void *), void *argument) {
    try {
        function(argument);
        return 1;
    } catch (const tine_stopping &) {
        return 0;
    } catch (const std::exception &exception) {
        tine_caught(exception.what());
    } catch (const char *message) {
        tine_caught(message);
    } catch (...) {
        if (!std::current_exception()) {
            throw; /* pthread_exit() */
        }
        tine_caught(nullptr);
    }
    return 0;
}

__attribute__((constructor)) static void tine_lend_exceptions() {
    static const tine_unwinder unwinder = {tine_try, tine_throw};
    tine_use_unwinder(&unwinder);
}
}

#endif
