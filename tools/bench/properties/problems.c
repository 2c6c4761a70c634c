#include "problems.h"

#include <inttypes.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine/property.h>

enum {
    LONGEST = 100,
    MOST_NODES = 64
};

char shown[SHOWN_CAPACITY];

__attribute__((format(printf, 1, 2))) static void show(const char *format, ...) {
    size_t size = strlen(shown);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shown + size, sizeof shown - size, format, arguments);
    va_end(arguments);
}

bool problem_is_solved(const struct problem *problem, const char *example) {
    regex_t regex;
    if (regcomp(&regex, problem->smallest, REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    bool is_match = regexec(&regex, example, 0, NULL, 0) == 0;
    regfree(&regex);
    return is_match;
}

struct list {
    size_t count;
    int64_t items[LONGEST];
};

static void show_list(const struct list *list) {
    show("(");
    for (size_t i = 0; i < list->count; i++) {
        show("%s%" PRId64, i > 0 ? " " : "", list->items[i]);
    }
    show(")");
}

static struct list any_list(size_t most, int64_t low, int64_t high) {
    struct list list = {0};
    while (tine_any_more("list", most)) {
        list.items[list.count++] = tine_any_int("item", low, high);
    }
    show_list(&list);
    return list;
}

static struct list any_integers(void) {
    return any_list(LONGEST, INT64_MIN, INT64_MAX);
}

static size_t count_of(const struct list *list, int64_t value) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += list->items[i] == value;
    }
    return count;
}

static void add_to_set(struct list *set, const struct list *list) {
    for (size_t i = 0; i < list->count && set->count < LONGEST; i++) {
        if (count_of(set, list->items[i]) == 0) {
            set->items[set->count++] = list->items[i];
        }
    }
}

static int64_t sum_of(const struct list *list) {
    int64_t sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        sum += list->items[i];
    }
    return sum;
}

static bool is_sorted(const struct list *list) {
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i - 1] > list->items[i]) {
            return false;
        }
    }
    return true;
}

static bool reverse(void) {
    struct list list = any_integers();
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] != list.items[list.count - 1 - i]) {
            return false;
        }
    }
    return true;
}

static bool bound5(void) {
    int64_t total = 0;
    for (int i = 0; i < 5; i++) {
        struct list list = any_list(10, INT16_MIN, INT16_MAX);
        ASSUME((int16_t)sum_of(&list) < 256);
        total += sum_of(&list);
    }
    return (int16_t)total < 5 * 256;
}

static bool large_union_list(void) {
    struct list set = {0};
    while (tine_any_more("lists", LONGEST)) {
        struct list list = any_integers();
        add_to_set(&set, &list);
    }
    return set.count <= 4;
}

static bool nested_lists(void) {
    size_t total = 0;
    while (tine_any_more("lists", LONGEST)) {
        total += any_integers().count;
    }
    return total <= 10;
}

struct term {
    int64_t value;
    bool is_literal;
    bool divides_by_zero;
};

static struct term any_term(int depth) {
    int sign = depth < 6 ? ANY_OF(int, "sign", 0, '+', '/') : 0;
    if (!sign) {
        int64_t value = tine_any_int("value", INT32_MIN, INT32_MAX);
        show("%" PRId64, value);
        return (struct term){value, true, false};
    }
    show("(");
    struct term left = any_term(depth + 1);
    show(" %c ", sign);
    struct term right = any_term(depth + 1);
    show(")");
    bool is_by_zero = sign == '/' && right.value == 0;
    ASSUME(!(is_by_zero && right.is_literal));
    if (is_by_zero || left.divides_by_zero || right.divides_by_zero) {
        return (struct term){.divides_by_zero = true};
    }
    return (struct term){.value =
                             sign == '+' ? left.value + right.value : left.value / right.value};
}

static bool calculator(void) {
    return !any_term(0).divides_by_zero;
}

static bool length_list(void) {
    struct list list = {.count = (size_t)tine_any_int("length", 1, 100)};
    bool is_below = true;
    for (size_t i = 0; i < list.count; i++) {
        list.items[i] = tine_any_int("item", 0, 1000);
        is_below &= list.items[i] < 900;
    }
    show_list(&list);
    return is_below;
}

static bool difference_is_outside(int64_t least, int64_t most) {
    int64_t first = tine_any_int("first", 1, INT32_MAX);
    int64_t second = tine_any_int("second", 1, INT32_MAX);
    show("%" PRId64 " %" PRId64, first, second);
    return first < 10 || llabs(first - second) < least || llabs(first - second) > most;
}

static bool difference_zero(void) {
    return difference_is_outside(0, 0);
}

static bool difference_small(void) {
    return difference_is_outside(1, 4);
}

static bool difference_one(void) {
    return difference_is_outside(1, 1);
}

static bool coupling(void) {
    struct list list = any_list(LONGEST, 0, 10);
    bool is_coupled = false;
    for (size_t i = 0; i < list.count; i++) {
        size_t other = (size_t)list.items[i];
        ASSUME(other < list.count);
        is_coupled |= other != i && (size_t)list.items[other] == i;
    }
    return !is_coupled;
}

static bool deletion(void) {
    struct list list = any_integers();
    ASSUME(list.count > 0);
    int64_t removed = list.items[tine_any_int("index", 0, (int64_t)list.count - 1)];
    show(" %" PRId64, removed);
    return count_of(&list, removed) == 1;
}

static bool distinct(void) {
    struct list list = any_integers();
    struct list set = {0};
    add_to_set(&set, &list);
    return set.count < 3;
}

struct node {
    int64_t key;
    struct node *left;
    struct node *right;
};

struct nodes {
    size_t count;
    struct node all[MOST_NODES];
};

static struct node *any_heap(struct nodes *nodes, int64_t least, int depth) {
    if (depth == 5 || !tine_any_bool("is_node")) {
        show("-");
        return NULL;
    }
    struct node *node = &nodes->all[nodes->count++];
    node->key = tine_any_int("key", least, INT32_MAX);
    show("(%" PRId64 " ", node->key);
    node->left = any_heap(nodes, node->key, depth + 1);
    show(" ");
    node->right = any_heap(nodes, node->key, depth + 1);
    show(")");
    return node;
}

static struct node *merge(struct node *first, struct node *second) {
    if (!first || !second) {
        return first ? first : second;
    }
    struct node *top = first->key <= second->key ? first : second;
    struct node *merged = merge(top->right, top == first ? second : first);
    top->right = top->left;
    top->left = merged;
    return top;
}

static void add_keys(struct list *keys, const struct node *node) {
    if (node) {
        keys->items[keys->count++] = node->key;
        add_keys(keys, node->right);
        add_keys(keys, node->left);
    }
}

/* The fault is that it merges only once. */
static bool binary_heap(void) {
    struct nodes nodes = {0};
    struct node *heap = any_heap(&nodes, 0, 0);
    struct list keys = {0};
    if (heap) {
        keys.items[keys.count++] = heap->key;
        add_keys(&keys, merge(heap->left, heap->right));
    }
    return is_sorted(&keys);
}

/* In bound5, the order of the lists does not matter. */
const struct problem challenge_problems[] = {
    {"reverse", reverse, "^\\(0 1\\)$"},
    {"bound5", bound5,
     "^(\\(\\))*(\\(-1\\)(\\(\\))*\\(-32768\\)|\\(-32768\\)(\\(\\))*\\(-1\\))(\\(\\))*$"},
    {"large_union_list", large_union_list, "^\\(0 1 -1 2 -2\\)$"},
    {"nested_lists", nested_lists, "^\\(0( 0){10}\\)$"},
    {"calculator", calculator, "^\\(0 / \\(0 \\+ 0\\)\\)$"},
    {"length_list", length_list, "^\\(900\\)$"},
    {"difference_zero", difference_zero, "^10 10$"},
    {"difference_small", difference_small, "^10 6$"},
    {"difference_one", difference_one, "^10 9$"},
    {"coupling", coupling, "^\\(1 0\\)$"},
    {"deletion", deletion, "^\\(0 0\\) 0$"},
    {"distinct", distinct, "^\\(0 1 (-1|2)\\)$"},
    {"binary_heap", binary_heap, "^\\(0 - \\(0 \\(0 - -\\) \\(1 - -\\)\\)\\)$"},
    {0},
};

static bool large_sum(void) {
    struct list list = any_list(LONGEST, 0, 100);
    return sum_of(&list) < 250;
}

static bool long_ascent(void) {
    struct list list = any_list(LONGEST, 0, 1000);
    size_t length = 1;
    for (size_t i = 1; i < list.count && length < 4; i++) {
        length = list.items[i] > list.items[i - 1] ? length + 1 : 1;
    }
    return length < 4;
}

static bool large_product(void) {
    int64_t width = tine_any_int("width", 0, 1000);
    int64_t height = tine_any_int("height", 0, 1000);
    show("%" PRId64 " %" PRId64, width, height);
    return width * height < 5000;
}

static bool remainder_of_seven(void) {
    int64_t number = tine_any_int("number", 0, INT32_MAX);
    show("%" PRId64, number);
    return number < 1000 || number % 7 != 3;
}

static bool bracketed_text(void) {
    const char *text = tine_any_text("text", 50);
    show("%s", text);
    const char *opening = strchr(text, '[');
    return !opening || !strchr(opening, ']');
}

/* The fault is that a queue of three takes a fourth item, once one has left it. */
static bool ring_queue(void) {
    int held = 0;
    bool has_popped = false;
    while (tine_any_more("steps", LONGEST)) {
        bool is_pop = tine_any_bool("is_pop");
        if (is_pop) {
            show("pop ");
        } else {
            show("push %" PRId64 " ", tine_any_int("value", 0, 255));
        }
        if (!is_pop && held == 3 && has_popped) {
            return false;
        }
        has_popped |= is_pop && held > 0;
        held += is_pop ? -(held > 0) : held < 3;
    }
    return true;
}

static bool grid_diagonal(void) {
    int64_t rows = tine_any_int("rows", 1, 6);
    int64_t columns = tine_any_int("columns", 1, 6);
    bool is_low = true;
    for (int64_t row = 0; row < rows; row++) {
        struct list cells = {.count = (size_t)columns};
        for (int64_t column = 0; column < columns; column++) {
            cells.items[column] = tine_any_int("cell", 0, 99);
        }
        show_list(&cells);
        is_low &= row == 0 || row >= columns || cells.items[row] < 50;
    }
    return is_low;
}

static bool overlapping_ranges(void) {
    struct list starts = {0};
    struct list ends = {0};
    bool overlaps = false;
    while (tine_any_more("ranges", LONGEST)) {
        int64_t start = tine_any_int("start", 0, 1000);
        int64_t end = start + tine_any_int("length", 1, 50);
        show("(%" PRId64 " %" PRId64 ")", start, end);
        for (size_t i = 0; i < starts.count; i++) {
            overlaps |= starts.items[i] < start && start < ends.items[i] && ends.items[i] < end;
        }
        starts.items[starts.count++] = start;
        ends.items[ends.count++] = end;
    }
    return !overlaps;
}

static bool checksum(void) {
    struct list list = any_list(LONGEST, 0, 255);
    return list.count < 2 || list.items[0] < 10 || sum_of(&list) % 32 != 5;
}

static bool two_flags(void) {
    int64_t flags = tine_any_int("flags", 0, INT64_MAX);
    show("%" PRId64, flags);
    return (flags & 0x100400) != 0x100400;
}

const struct problem other_problems[] = {
    {"large_sum", large_sum, "^\\(50 100 100\\)$"},
    {"long_ascent", long_ascent, "^\\(0 1 2 3\\)$"},
    {"large_product", large_product, "^5 1000$"},
    {"remainder_of_seven", remainder_of_seven, "^1004$"},
    {"bracketed_text", bracketed_text, "^\\[\\]$"},
    {"ring_queue", ring_queue, "^(push 0 ){3}pop (push 0 ){2}$"},
    {"grid_diagonal", grid_diagonal, "^\\(0 0\\)\\(0 50\\)$"},
    {"overlapping_ranges", overlapping_ranges, "^\\(0 2\\)\\(1 3\\)$"},
    {"checksum", checksum, "^\\(10 27\\)$"},
    {"two_flags", two_flags, "^1049600$"},
    {0},
};
