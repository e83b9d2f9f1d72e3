/* celmill.h: plays and draws the sprites that celmill generates.
 *
 * Freestanding C99, also valid as C++. No heap, no floating point, no C library and no division: the caller owns
 * all memory, and only the functions that are called end up in flash.
 *
 *     static uint8_t buffer[128 * 64 / 8];
 *     celmill_screen screen = {buffer, 128, 64};
 *     celmill_clear(&screen);
 *     celmill_draw(&screen, &coin_sprite, celmill_frame_at(&coin_default, now_ms), 10, 20, 0);
 *
 * Names that start with celmill_impl_ are private. This file may be shipped with no licence notice.
 */
#ifndef CELMILL_H
#define CELMILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "parts/flash.h"

#ifdef __GNUC__
#define CELMILL_UNUSED __attribute__((unused))
#define CELMILL_ALIGNED __attribute__((aligned(4)))
#define CELMILL_IMPL_OUTLINE static __attribute__((noinline, unused))
#define CELMILL_IMPL_INLINE static inline __attribute__((always_inline))
#else
#define CELMILL_UNUSED
#define CELMILL_ALIGNED
#define CELMILL_IMPL_OUTLINE static inline
#define CELMILL_IMPL_INLINE static inline
#endif

/* LVGL's structs are filled by name, in part. C++ compilers take that as C does, but warn. */
/* clang-format off */
#if defined(__cplusplus) && defined(__GNUC__)
#define CELMILL_IMPL_BEGIN_NAMED_FIELDS                                \
    _Pragma("GCC diagnostic push")                                     \
    _Pragma("GCC diagnostic ignored \"-Wpragmas\"")                    \
    _Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"")     \
    _Pragma("GCC diagnostic ignored \"-Wpedantic\"")                   \
    _Pragma("GCC diagnostic ignored \"-Wc++20-extensions\"")           \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define CELMILL_IMPL_END_NAMED_FIELDS _Pragma("GCC diagnostic pop")
#else
#define CELMILL_IMPL_BEGIN_NAMED_FIELDS
#define CELMILL_IMPL_END_NAMED_FIELDS
#endif
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

/* Each part uses those before it. */
/* clang-format off */
#include "parts/time.h"

#include "parts/events.h"

#include "parts/geometry.h"

#include "parts/sprite.h"

#include "parts/draw.h"

#include "parts/unpack.h"

#include "parts/gray.h"

#include "parts/canvas.h"

#include "parts/indexed.h"

#include "parts/paint.h"

#include "parts/pool.h"

#include "parts/text.h"

#include "parts/map.h"

#include "parts/changes.h"
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif /* CELMILL_H */
