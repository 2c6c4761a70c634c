#include "runtime/protocol/types.h"

static void put_reference(struct buffer *out, const struct data_type *type) {
    wire_put_number(out, type ? type->number : 0);
}

static void put_type(struct buffer *out, const struct data_type *type) {
    wire_put_number(out, type->kind);
    wire_put_number(out, type->flags);
    wire_put_string(out, type->name);
    wire_put_number(out, type->size);
    put_reference(out, type->target);
    wire_put_number(out, type->members.count);
    for (size_t i = 0; i < type->members.count; i++) {
        const struct type_member *member = &type->members.items[i];
        wire_put_string(out, member->name);
        put_reference(out, member->type);
        wire_put_number(out, member->number);
        wire_put_number(out, member->width);
    }
}

void types_put(struct buffer *out, const type_list *types) {
    wire_put_number(out, types->count);
    for (size_t i = 0; i < types->count; i++) {
        put_type(out, types->items[i]);
    }
}

static const struct data_type *get_reference(const type_list *earlier, struct wire *in) {
    uint64_t number = wire_number(in);
    return number > 0 && number <= earlier->count ? earlier->items[number - 1] : NULL;
}

static const struct data_type *get_type(struct arena *arena, const type_list *earlier,
                                        struct wire *in) {
    struct data_type *type = ARENA_NEW(arena, struct data_type);
    type->kind = (enum type_kind)wire_number(in);
    type->flags = (unsigned)wire_number(in);
    type->name = wire_string(in);
    type->size = wire_number(in);
    type->target = get_reference(earlier, in);
    for (uint64_t left = wire_number(in); left > 0; left--) {
        struct type_member member = {.name = wire_string(in)};
        member.type = get_reference(earlier, in);
        member.number = wire_number(in);
        member.width = wire_number(in);
        LIST_ADD(arena, &type->members, member);
    }
    return type;
}

type_list types_get(struct arena *arena, struct wire *in) {
    type_list types = {0};
    for (uint64_t left = wire_number(in); left > 0; left--) {
        LIST_ADD(arena, &types, get_type(arena, &types, in));
    }
    return types;
}
