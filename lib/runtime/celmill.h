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

/* On AVR every sprite, animation and table lives in program memory. Mark your own with CELMILL_FLASH too. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define CELMILL_FLASH PROGMEM
#define CELMILL_IMPL_U8(field) pgm_read_byte(&(field))
#define CELMILL_IMPL_U16(field) pgm_read_word(&(field))
#define CELMILL_IMPL_U32(field) pgm_read_dword(&(field))
#define CELMILL_IMPL_POINTER(type, field) ((type)pgm_read_word(&(field)))
#else
#define CELMILL_FLASH
#define CELMILL_IMPL_U8(field) (field)
#define CELMILL_IMPL_U16(field) (field)
#define CELMILL_IMPL_U32(field) (field)
#define CELMILL_IMPL_POINTER(type, field) (field)
#endif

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

#include "parts/canvas.h"

#include "parts/indexed.h"

#include "parts/paint.h"

#include "parts/pool.h"
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif /* CELMILL_H */
