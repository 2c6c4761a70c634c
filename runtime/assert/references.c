/* Files beside a test's source, and files that a case hands to the reports. */
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/modules.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"

#include <limits.h>
#include <string.h>
#include <tine.h>
#include <unistd.h>

static const char *follow_move(const struct module *module, const char *file) {
    size_t size = strlen(module->moved_from);
    if (size == 0 || strncmp(file, module->moved_from, size) != 0 || file[size] != '/') {
        return file;
    }
    const char *moved = scope_format("%s%s", module->moved_to, file + size);
    return access(moved, F_OK) == 0 ? moved : file;
}

static const char *find_source(tine_site site) {
    const char *file = follow_move(module_at(site), site_place(site).file);
    if (file[0] == '/' && access(file, F_OK) == 0) {
        return file;
    }
    struct wire folders = module_at(site)->source_folders;
    while (folders.next < folders.end) {
        const char *path = scope_format("%s/%s", wire_string(&folders), file);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    journal_add(&(struct entry){.kind = TINE_MISUSE, .place = site_place(site)},
                "cannot find the source file %s, where relative paths start; build the suite with "
                "-g, or run from the folder where it was compiled",
                file);
    tine_stop(site);
}

const char *tine_source_path(tine_site site, const char *name) {
    const char *path = name;
    if (name[0] != '/') {
        const char *source = find_source(site);
        path = scope_format("%.*s/%s", (int)(strrchr(source, '/') - source), source, name);
    }
    tine_depends_on(path);
    return path;
}

void tine_attach(const char *path, const char *type) {
    /* The runner reads the file, and the case may have left the runner's folder. */
    char folder[PATH_MAX];
    if (path[0] != '/' && getcwd(folder, sizeof folder)) {
        path = scope_format("%s/%s", folder, path);
    }
    journal_add(&(struct entry){.kind = TINE_ATTACHMENT, .subject = type}, "%s", path);
}

int tine_is_temporary(const char *path) {
    size_t size = run_options.tmp_root ? strlen(run_options.tmp_root) : 0;
    return size > 0 && strncmp(path, run_options.tmp_root, size) == 0 && path[size] == '/';
}
