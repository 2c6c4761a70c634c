/* ASSERT_STRUCT_EQ. */
#include "runtime/assert/datum.h"

static __attribute__((noinline)) int explain(tine_site site, struct datum actual,
                                             struct datum expected) {
    struct draft draft;
    draft_begin(&draft);
    size_t count = datum_compare(site, &draft, actual, expected);
    return tine_check(site, false, "%zu %s%s", count,
                      count == 1 ? "member differs" : "members differ", draft.text);
}

int tine_typed_structs(tine_site site, const void *probe, const void *actual,
                       const void *expected) {
    const struct data_type *type = datum_type_at(site, probe);
    struct datum left = {type, actual};
    struct datum right = {type, expected};
    tine_count_assertion();
    return datum_compare(site, NULL, left, right) == 0 || explain(site, left, right);
}
