/* Tests of store.c that expect calls to fail, and tests that do not. */
#include "store.h"

#include <stdlib.h>
#include <tine.h>

PARAMS(const char *, fault, "none", "unchecked", "leak", "double_free", "lost_by_realloc",
       "descriptor", "null_kept");
PARAMS(const char *, io_fault, "none", "stream", "close_ignored");

static int fill(struct store *store) {
    int status = store ? 0 : -1;
    for (int i = 0; i < 3 && status == 0; i++) {
        status = store_add(store, "word");
    }
    return status;
}

FIXTURE(struct store *, filled, function) {
    struct store *store = store_new();
    tine_defer(store_free, store);
    ASSERT_EQ(fill(store), 0);
    return store;
}

MARK(test_expecting, fail_allocations);
TEST(test_expecting, fault) {
    store_fault = fault;
    struct store *store = store_new();
    int status = fill(store);
    ASSERT_EQ(status != 0, tine_call_failed());
    store_free(store);
}

MARK(test_expecting_to_save, fail_io);
TEST(test_expecting_to_save, filled, io_fault) {
    store_fault = io_fault;
    int status = store_save(filled, tine_tmp_file("saved"));
    ASSERT_EQ(status != 0, tine_call_failed());
}

MARK(test_hang, fail_allocations, timeout(0.3));
TEST(test_hang) {
    store_fault = "hang";
    store_free(store_new());
}

TEST(test_asserting, fault) {
    store_fault = fault;
    struct store *store = store_new();
    ASSERT_NE(store, NULL);
    ASSERT_EQ(fill(store), 0);
    ASSERT_EQ(store_name_length(store), 5);
    store_free(store);
}

TEST(test_careless_dereferences) {
    struct store *store = store_new();
    ASSERT_EQ(store->count, 0);
    char *volatile own = malloc(1);
    *own = 0;
    free(own);
    store_free(store);
}

TEST(test_careless_drops) {
    struct store *first = store_new();
    struct store *second = store_new();
    if (first && second) {
        store_free(first);
        store_free(second);
    }
}

TEST(test_careless_passes_null_on) {
    struct store *store = store_new();
    ASSERT_EQ(store_name_length(store), 5);
    store_free(store);
}

/* Its own calls fill the limit, and are not tried. */
TEST(test_many) {
    store_fault = "unchecked";
    for (int i = 0; i < 10000; i++) {
        char *volatile own = malloc(1);
        free(own);
    }
    for (int i = 0; i < 100; i++) {
        store_free(store_new());
    }
}
