/* A subject of test_rewinding.c. Between sound cases come others that lose a block, each in its own
 * way, and some that keep one where it is hard to see. */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <tine.h>

__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

struct node {
    struct node *volatile next;
    char text[24];
};

static struct node *volatile kept;
static _Thread_local struct node *volatile kept_by_thread;

PARAMS(int, row, 1, 2, 3);

static __attribute__((noinline)) struct node *new_node(struct node *next) {
    struct node *node = calloc(1, sizeof *node);
    ASSERT(node);
    node->next = next;
    return node;
}

/* Only its first node is known to Tine. */
FIXTURE(struct node *, chain, module) {
    kept = new_node(NULL);
    kept->next = new_node(NULL);
    kept->next->next = new_node(NULL);
    return kept;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the leaks are the point */

#define WAY(name, statements)       \
    TEST(test_##name, chain, row) { \
        if (row == 2) {             \
            statements;             \
        }                           \
    }

static void make_a_cycle(void) {
    struct node *node = new_node(NULL);
    node->next = new_node(node);
}

static void *lose_a_node(void *unused) {
    new_node(NULL);
    return unused;
}

static void lose_in_a_thread(void) {
    pthread_t thread;
    ASSERT(pthread_create(&thread, NULL, lose_a_node, NULL) == 0 &&
           pthread_join(thread, NULL) == 0);
}

static void keep_in_a_mapping(bool is_root) {
    struct node **page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT_NE(page, MAP_FAILED);
    *page = new_node(NULL);
    if (is_root) {
        __lsan_register_root_region(page, 4096);
    }
}

static void keep_under_a_key(void) {
    pthread_key_t key;
    ASSERT(pthread_key_create(&key, NULL) == 0 && pthread_setspecific(key, new_node(NULL)) == 0);
}

/* Without ASan nothing can be poisoned, so the pointer is dropped instead. */
static void poison_the_pointer(struct node *node) {
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(node, sizeof *node);
    } else {
        node->next = NULL;
    }
}

/* libc copies through the widest vector registers, of which little else uses so many. */
static void lose_after_copying(size_t count) {
    struct node **table = calloc(2 * count, sizeof(struct node *));
    ASSERT(table);
    table[0] = new_node(NULL);
    for (size_t i = 1; i < count; i++) {
        table[i] = table[0];
    }
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    copy(table + count, table, count * sizeof(struct node *));
    free(table);
}

static void allocate_often(void) {
    for (int i = 0; i < 150000; i++) {
        free(new_node(NULL));
    }
}

WAY(loses_a_new_block, new_node(NULL))
WAY(loses_a_large_block, *(char *volatile)malloc(1 << 20) = 1)
WAY(loses_an_empty_text, ASSERT(strdup("")))
WAY(loses_a_cycle, make_a_cycle())
WAY(loses_what_realloc_gave, ASSERT(realloc(new_node(NULL), 1000)))
WAY(loses_the_last_pointer_to_a_fixtures_block, chain->next->next = NULL)
WAY(loses_what_a_freed_block_held, (free(chain->next), chain->next = NULL))
WAY(loses_one_and_frees_another,
    (free(chain->next->next), chain->next->next = NULL, new_node(NULL)))
WAY(loses_all_but_the_end, chain->next->next = new_node(NULL) + 1)
WAY(loses_a_poisoned_pointer, poison_the_pointer(chain->next))
WAY(loses_a_block_in_a_mapping, keep_in_a_mapping(false))
WAY(loses_a_block_in_a_thread, lose_in_a_thread())
WAY(loses_a_block_whose_address_was_copied, lose_after_copying(32))
WAY(loses_a_block_after_very_many, (allocate_often(), new_node(NULL)))

WAY(keeps_a_block_in_a_fixture, chain->next = new_node(chain->next))
WAY(keeps_a_block_by_its_middle, chain->next->next->next = (struct node *)new_node(NULL)->text)
WAY(keeps_a_block_for_its_thread, kept_by_thread = new_node(new_node(NULL)))
WAY(keeps_a_block_under_a_key, keep_under_a_key())
WAY(keeps_a_block_in_a_root_region, keep_in_a_mapping(true))
WAY(keeps_nothing_of_very_many, allocate_often())

/* NOLINTEND(clang-analyzer-unix.Malloc) */
