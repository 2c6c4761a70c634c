/* Follows the declaration of tine_defer(): lets it take any function of one pointer, and has it
 * free the values of fixtures and rows. */
#ifndef TINE_INTERNAL_DEFER_H
#define TINE_INTERNAL_DEFER_H

#ifdef __cplusplus
extern "C++" template <typename Result, typename T, typename Value>
void tine_defer(Result (*release)(T *), Value value) {
    T *taken = value;
    tine_defer(reinterpret_cast<void (*)(void *)>(reinterpret_cast<void (*)()>(release)),
               const_cast<void *>(static_cast<const void *>(taken)));
}
#else
/* The call that is not made has the compiler check the value's type. */
#define tine_defer(release, ...)                    \
    ((void)(__typeof__((release)(__VA_ARGS__)) *)0, \
     tine_defer((void (*)(void *))(void (*)(void))(release), __VA_ARGS__))
#endif

#ifdef __cplusplus
extern "C++" template <typename T> void *tine_own(T *value) {
    if (__is_trivially_copyable(T)) {
        void *kept = tine_keep(value, sizeof(T), alignof(T));
        delete value;
        return kept;
    }
    void *erased = const_cast<void *>(static_cast<const void *>(value));
    tine_defer([](void *owned) { delete static_cast<T *>(owned); }, erased);
    return erased;
}
#define TINE_COPY_OF(value) tine_own(new auto(value))
#define TINE_KEEP(type, value) return tine_own(new type(value))
#else
#define TINE_COPY_OF(value) tine_keep(&(value), sizeof(value), __alignof__(value))
#define TINE_KEEP(type, value)           \
    do {                                 \
        type tine_value = value;         \
        return TINE_COPY_OF(tine_value); \
    } while (0)
#endif

#endif
