#include "runtime/steps/builtins.h"

#include "runtime/case/case.h"
#include "runtime/case/request.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/output/fixtures.h"
#include "runtime/support/arena.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

/* The run's folder is made by whoever needs it first, so a run without one pays nothing. */
static void make_tmp_folder(const char *path) {
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST) {
        return;
    }
    bool has_root =
        errno == ENOENT && (mkdir(run_options.tmp_root, S_IRWXU) == 0 || errno == EEXIST);
    if (!has_root || (mkdir(path, S_IRWXU) != 0 && errno != EEXIST)) {
        case_misuse("cannot make the temporary folder %s: %s; TMPDIR chooses the place", path,
                    strerror(errno));
    }
}

const char *tine_tmp_path(void) {
    /* Not in the scope: teardown that was deferred before the first call may use the path too. */
    static struct arena paths;
    if (!current.tmp_path) {
        struct buffer path = {0};
        order_tmp_path(&path, run_options.tmp_root, current.order.name, current.order.serial);
        current.tmp_path = arena_take(&paths, &path);
        case_flag(REPORT_USED_TMP);
        make_tmp_folder(current.tmp_path);
    }
    return current.tmp_path;
}

const char *builtin_tmp_folder(const char *name) {
    const char *path = scope_format("%s/%s", run_options.tmp_root, name);
    make_tmp_folder(path);
    return path;
}

static const void *make_builtin(enum builtin builtin) {
    switch (builtin) {
    case BUILTIN_TMP_PATH:
        return tine_tmp_path();
    case BUILTIN_TMP_ROOT:
        return builtin_tmp_folder("shared");
    case BUILTIN_CAPTURE:
        return capture_of_case();
    case BUILTIN_RECWARN:
        return recwarn_of_case();
    case BUILTIN_REQUEST:
        return request_of_case();
    default:
        case_misuse("this host lacks a built-in fixture; reinstall Tine");
    }
}

void *builtin_value(enum builtin builtin) {
    const void *value = make_builtin(builtin);
    return tine_keep(&value, sizeof value, sizeof value);
}
