/* For writing assertions of one's own. Include <tine.h>.
 *
 *     #define ASSERT_SORTED(x) check_sorted(TINE_SITE(TINE_ASSERTS, "ASSERT_SORTED", #x), x)
 *
 *     void check_sorted(tine_site site, const struct list *list) {
 *         tine_check(site, is_sorted(list), "item %d is out of order", first_unsorted(list));
 *     }
 */
#ifndef TINE_EXTEND_H
#define TINE_EXTEND_H

#include <tine/internal/unwinder.h>

/* Where an assertion stands and what it says, packed into one string literal: the mode, the file,
 * NUL, the line, NUL, and the call as it was typed. A literal is far quicker to compile than a
 * static struct. */
typedef const char *tine_site;

#define TINE_SITE(mode, name, arguments) \
    (mode __FILE__ "\0" TINE_QUOTE(__LINE__) "\0" name "(" arguments ")")

/* The modes: a failure lets the case go on, or ends it. */
#define TINE_EXPECTS "E"
#define TINE_ASSERTS "A"

/* Counts one assertion. Unless it holds, fails the case with the explanation and, at a site that
 * asserts, ends it. Returns `holds`. */
TINE_API TINE_PRINTF(3) int tine_check(tine_site site, int holds, const char *format, ...);

/* Fails the case and returns, whatever the site's mode. */
TINE_API TINE_PRINTF(2) void tine_report(tine_site site, const char *format, ...);

/* Ends the case, or the fixture or teardown that is running, which must have reported why. */
TINE_API TINE_NORETURN __attribute__((cold)) void tine_stop(tine_site site);

/* `name` relative to the folder of the site's source file; absolute paths are kept. The text lasts
 * until the scope ends. Ends the case if the source cannot be found. */
TINE_API const char *tine_source_path(tine_site site, const char *name);

/* Has --changed and --watch run the suite again when this file changes, appears or goes. Tine's own
 * calls do so for the files that they read, and for what tine_source_path() gives. */
TINE_API void tine_depends_on(const char *path);

/* The case's tmp_path, made on first use. In a module or session fixture, a folder of its own. */
TINE_API const char *tine_tmp_path(void);

/* Names a file for the reports to show with the case; `type` is a media type such as "image/png".
 * Keep the file under tine_tmp_path(). */
TINE_API void tine_attach(const char *path, const char *type);

/* Whether the absolute path lies in the run's temporary folder. An expected result there was made
 * by this run, so --update-refs must not make a case pass by replacing it. */
TINE_API int tine_is_temporary(const char *path);

/* Whether the run has --update-refs, and the case is not marked xfail. */
TINE_API int tine_updating_refs(void);

/* A case never writes a reference itself. It writes a draft, to the path that tine_draft_ref()
 * gives, and proposes that. The runner puts it in place at the end, if the case has passed and no
 * other that passed wants the file otherwise. Where files that differ can be alike, `is_alike` says
 * whether this case would accept another's draft; else it is NULL. */
TINE_API const char *tine_draft_ref(const char *path);
TINE_API void tine_propose_ref(const char *path, const char *draft,
                               int (*is_alike)(const char *other_draft, void *context),
                               void *context);

/* Says that the reference is right as it is, so that no other case's draft takes its place. */
TINE_API void tine_confirm_ref(const char *path);

/* Has the report print the command that reruns this case with --update-refs. */
TINE_API void tine_offer_update(void);

#endif
