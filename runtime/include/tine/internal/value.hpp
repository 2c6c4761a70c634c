/* TINE_VALUE for C++. */
#ifndef TINE_INTERNAL_VALUE_HPP
#define TINE_INTERNAL_VALUE_HPP

extern "C++" {
#include <type_traits>

template <typename T, typename = void> struct tine_has_c_str : std::false_type {};
template <typename T>
struct tine_has_c_str<T, std::void_t<decltype(&T::c_str)>> : std::true_type {};

template <typename T, typename = void> struct tine_has_size : std::false_type {};
template <typename T> struct tine_has_size<T, std::void_t<decltype(&T::size)>> : std::true_type {};

#ifdef __FLT16_MAX__
template <typename T> constexpr bool tine_is_half = __extension__ std::is_same_v<T, _Float16>;
#else
template <typename T> constexpr bool tine_is_half = false;
#endif

template <typename T> constexpr bool tine_is_byte_pointer() {
    using Item = std::remove_pointer_t<T>;
    if constexpr (std::is_integral_v<Item>) {
        return sizeof(Item) == 1;
    }
    return false;
}

template <typename String> static inline tine_value tine_string_from(const String &string) {
    if constexpr (tine_has_size<String>::value) {
        tine_sized_string whole = {string.c_str(), static_cast<size_t>(string.size())};
        if (whole.size > 0 && __builtin_memchr(whole.bytes, 0, whole.size)) {
            return tine_boxed(TINE_SIZED_STRING, &whole, sizeof whole);
        }
    }
    const char *text = string.c_str();
    return tine_value_of(TINE_STRING_OBJECT, TINE_ADDRESS(text));
}

template <typename Operand> static inline tine_value tine_value_from(const Operand &operand) {
    using T = std::decay_t<const Operand>;
    if constexpr (std::is_same_v<T, char *> || std::is_same_v<T, const char *>) {
        return tine_string(operand);
    } else if constexpr (std::is_null_pointer_v<T>) {
        return tine_pointer(nullptr);
    } else if constexpr (std::is_pointer_v<T>) {
        return tine_value_of(tine_is_byte_pointer<T>() ? TINE_BYTE_POINTER : TINE_POINTER,
                             TINE_ADDRESS(operand));
    } else if constexpr (std::is_enum_v<T>) {
        return tine_value_from(static_cast<std::underlying_type_t<T>>(operand));
    } else if constexpr (tine_is_half<T> ||
                         (std::is_floating_point_v<T> && sizeof(T) <= sizeof(float))) {
        return tine_float(static_cast<float>(operand));
    } else if constexpr (std::is_floating_point_v<T> && sizeof(T) == sizeof(double)) {
        return tine_double(operand);
    } else if constexpr (std::is_same_v<T, long double>) {
        return tine_long_double(operand);
    } else if constexpr (std::is_same_v<T, tine_int128>) {
        return tine_signed_128(operand);
    } else if constexpr (std::is_same_v<T, tine_uint128>) {
        return tine_unsigned_128(operand);
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
        return tine_signed(operand);
    } else if constexpr (std::is_unsigned_v<T>) {
        return tine_unsigned(operand);
    } else {
        static_assert(tine_has_c_str<T>::value,
                      "Tine compares numbers, pointers and strings; write ASSERT(a == b)");
        return tine_string_from(operand);
    }
}

template <typename Item> static constexpr tine_value_kind tine_item_kind() {
    using T = std::decay_t<Item>;
    if constexpr (std::is_enum_v<T>) {
        return tine_item_kind<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, tine_int128>) {
        return TINE_SIGNED_128;
    } else if constexpr (std::is_same_v<T, tine_uint128>) {
        return TINE_UNSIGNED_128;
    } else if constexpr (std::is_integral_v<T>) {
        return std::is_signed_v<T> ? TINE_SIGNED : TINE_UNSIGNED;
    } else if constexpr (tine_is_half<T>) {
        return TINE_HALF;
    } else if constexpr (std::is_same_v<T, float>) {
        return TINE_FLOAT;
    } else if constexpr (std::is_same_v<T, double>) {
        return TINE_DOUBLE;
    } else if constexpr (std::is_same_v<T, long double>) {
        return TINE_LONG_DOUBLE;
    } else {
        static_assert(!std::is_array_v<std::remove_reference_t<Item>> &&
                          (std::is_same_v<T, char *> || std::is_same_v<T, const char *>),
                      TINE_WRONG_ITEMS);
        return TINE_STRING;
    }
}

template <typename T> static inline std::is_array<T> *tine_trait_of(const T &) {
    return nullptr;
}

template <typename Trait> static inline int tine_holds(Trait *) {
    return Trait::value;
}
}

/* The operand is not evaluated; decltype would refuse one that holds a lambda. */
#define TINE_IS_ARRAY(operand) tine_holds(true ? nullptr : tine_trait_of(operand))
#define TINE_VALUE(operand) tine_value_from(operand)
#define TINE_ITEM_KIND(item) tine_item_kind<decltype(item)>()

#endif
