/* TINE_VALUE for C++. */
#ifndef TINE_INTERNAL_VALUE_HPP
#define TINE_INTERNAL_VALUE_HPP

extern "C++" {
#include <type_traits>

#pragma GCC system_header

template <typename T, typename = void> struct tine_has_size : std::false_type {};
template <typename T> struct tine_has_size<T, std::void_t<decltype(&T::size)>> : std::true_type {};

/* The standard's strings and views, its smart pointers and its complex numbers. */
template <typename T, typename = void> constexpr bool tine_is_std_string = false;
template <typename T>
constexpr bool tine_is_std_string<T, std::void_t<typename T::traits_type, decltype(T::npos)>> =
    true;

template <typename T, typename = void> constexpr bool tine_is_plain_string = false;
template <typename T>
constexpr bool tine_is_plain_string<T, std::void_t<decltype(&T::c_str)>> =
    std::is_convertible_v<decltype(std::declval<T>().c_str()), const char *>;

template <typename T, typename = void> constexpr bool tine_is_smart_pointer = false;
template <typename T>
constexpr bool tine_is_smart_pointer<T, std::void_t<typename T::element_type, decltype(&T::get)>> =
    true;

template <typename T, typename = void> constexpr bool tine_is_complex = false;
template <typename T>
constexpr bool tine_is_complex<T, std::void_t<decltype(std::declval<T>().imag())>> =
    std::is_floating_point_v<typename T::value_type>;

template <typename T>
constexpr tine_value_kind tine_complex_kind = sizeof(T) == sizeof(tine_cfloat) ? TINE_COMPLEX_FLOAT
                                              : sizeof(T) == sizeof(tine_cdouble)
                                                  ? TINE_COMPLEX_DOUBLE
                                                  : TINE_COMPLEX_LONG_DOUBLE;

#ifdef __FLT16_MAX__
template <typename T> constexpr bool tine_is_half = __extension__ std::is_same_v<T, _Float16>;
#else
template <typename T> constexpr bool tine_is_half = false;
#endif

template <typename T> constexpr tine_value_kind tine_pointer_kind() {
    using Item = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_same_v<Item, wchar_t> || std::is_same_v<Item, char16_t> ||
                  std::is_same_v<Item, char32_t>) {
        return sizeof(Item) == 2 ? TINE_STRING_16 : TINE_STRING_32;
    } else if constexpr (std::is_integral_v<Item>) {
        return sizeof(Item) == 1 ? TINE_BYTE_POINTER : TINE_POINTER;
    }
    return TINE_POINTER;
}

template <typename String> static inline tine_value tine_string_from(const String &string) {
    if constexpr (tine_has_size<String>::value) {
        tine_sized_string whole = {string.c_str(), static_cast<size_t>(string.size()), 1};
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
        return tine_value_of(tine_pointer_kind<T>(), TINE_ADDRESS(operand));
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
    } else if constexpr (tine_is_std_string<T> && !tine_is_plain_string<T>) {
        tine_sized_string whole = {reinterpret_cast<const char *>(operand.data()), operand.size(),
                                   sizeof *operand.data()};
        return tine_boxed(TINE_SIZED_STRING, &whole, sizeof whole);
    } else if constexpr (tine_is_plain_string<T>) {
        return tine_string_from(operand);
    } else if constexpr (tine_is_smart_pointer<T>) {
        return tine_pointer(operand.get());
    } else if constexpr (tine_is_complex<T>) {
        return tine_boxed(tine_complex_kind<T>, &operand, sizeof operand);
    } else {
        static_assert(!sizeof(T), TINE_WRONG_OPERAND ", or write ASSERT(a == b)");
        return tine_signed(0);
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
    } else if constexpr (tine_is_complex<T>) {
        return tine_complex_kind<T>;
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

template <typename T> static inline std::is_same<T, unsigned> *tine_unsigned_trait_of(const T &) {
    return nullptr;
}

template <typename Trait> static inline int tine_holds(Trait *) {
    return Trait::value;
}
}

/* The operand is not evaluated; decltype would refuse one that holds a lambda. */
#define TINE_IS_ARRAY(operand) tine_holds(true ? nullptr : tine_trait_of(operand))
#define TINE_IS_UNSIGNED_INT(operand) tine_holds(true ? nullptr : tine_unsigned_trait_of(operand))
#define TINE_VALUE(operand) tine_value_from(operand)
#define TINE_ITEM_KIND(item) tine_item_kind<decltype(item)>()

#endif
