/* Lends C++'s exceptions to the runtime, which is C. Include <tine.h>. */
#ifndef TINE_INTERNAL_EXCEPTIONS_HPP
#define TINE_INTERNAL_EXCEPTIONS_HPP

#include <tine/internal/compare.h>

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

static void tine_caught(const char *message, tine_site site = nullptr) {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    char *type = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    if (site) {
        tine_report(site, "it threw %s%s%s", type ? type : mangled, message ? ": " : "",
                    message ? message : "");
    } else {
        tine_report_exception(type ? type : mangled, message);
    }
    __builtin_free(type);
}

/* With a site, an exception is that assertion's failure. */
static int tine_try_at(tine_site site, void (*function)(void *), void *argument) {
    try {
        function(argument);
        return 1;
    } catch (const tine_stopping &) {
        if (site) {
            throw;
        }
    } catch (const std::exception &exception) {
        tine_caught(exception.what(), site);
    } catch (const char *message) {
        tine_caught(message, site);
    } catch (...) {
        if (!std::current_exception()) {
            throw; /* pthread_exit() */
        }
        tine_caught(nullptr, site);
    }
    return 0;
}

static int tine_try(void (*function)(void *), void *argument) {
    return tine_try_at(nullptr, function, argument);
}

template <typename Exception> static const char *tine_message_of(const Exception &exception) {
    if constexpr (std::is_base_of_v<std::exception, Exception>) {
        return exception.what();
    } else if constexpr (std::is_convertible_v<Exception, const char *>) {
        return exception;
    } else if constexpr (tine_is_plain_string<Exception>) {
        return exception.c_str();
    } else {
        return "";
    }
}

template <typename Exception, typename Statement>
static int tine_throws(tine_site site, Statement statement, const char *regex) {
    int holds = 0;
    auto attempt = [&] {
        try {
            statement();
            tine_report(site, "it threw nothing");
        } catch (const Exception &exception) {
            holds = tine_matches(site, tine_message_of(exception), regex);
        }
    };
    tine_try_at(
        site, [](void *it) { (*static_cast<decltype(attempt) *>(it))(); }, &attempt);
    return tine_conclude(site, holds);
}

__attribute__((constructor)) static void tine_lend_exceptions() {
    static const tine_unwinder unwinder = {tine_try, tine_throw};
    tine_use_unwinder(&unwinder);
}
}

#endif
