/* ---- Data in flash ----------------------------------------------------------------------------------------------- */

/* Every sprite, animation and table is marked CELMILL_FLASH, which keeps it out of RAM on AVR and the ESP8266. Mark
 * your own with it too. To place them yourself, define it for every file: as a section's attribute, or as nothing. */
#if defined(__XTENSA__) && (defined(ESP8266) || defined(__ets__))
#define CELMILL_IMPL_ESP8266
#endif
#define CELMILL_IMPL_QUOTE(text) #text
#define CELMILL_IMPL_TEXT(macro) CELMILL_IMPL_QUOTE(macro)

/* CELMILL_IMPL_BYTE_FLASH is for what LVGL reads, a byte at a time. The ESP8266's flash does not allow that. */
#if defined(CELMILL_IMPL_ESP8266) && !defined(CELMILL_FLASH)
#define CELMILL_IMPL_BYTE_FLASH
#else
#define CELMILL_IMPL_BYTE_FLASH CELMILL_FLASH
#endif

#ifndef CELMILL_FLASH
#if defined(__AVR__)
#define CELMILL_FLASH PROGMEM
#elif defined(CELMILL_IMPL_ESP8266) && defined(ARDUINO)
/* A section for each, so that the linker can drop the unused. The bare SDK's linker script takes no such names. */
#define CELMILL_FLASH __attribute__((section(".irom.text.celmill." CELMILL_IMPL_TEXT(__COUNTER__))))
#elif defined(CELMILL_IMPL_ESP8266)
#define CELMILL_FLASH __attribute__((section(".irom.text")))
#else
#define CELMILL_FLASH
#endif
#endif

#if defined(__AVR__)
#include <avr/pgmspace.h>
/* An empty CELMILL_FLASH leaves the data in RAM, which is another address space. */
#define CELMILL_IMPL_READ(type, read, field) \
    (sizeof(CELMILL_IMPL_TEXT(CELMILL_FLASH)) == 1 ? (type)(field) : (type)read(&(field)))
#define CELMILL_IMPL_U8(field) CELMILL_IMPL_READ(uint8_t, pgm_read_byte, field)
#define CELMILL_IMPL_U16(field) CELMILL_IMPL_READ(uint16_t, pgm_read_word, field)
#define CELMILL_IMPL_U32(field) CELMILL_IMPL_READ(uint32_t, pgm_read_dword, field)
#define CELMILL_IMPL_POINTER(type, field) CELMILL_IMPL_READ(type, pgm_read_word, field)
#elif defined(CELMILL_IMPL_ESP8266)
/* Its flash gives only whole, aligned words. This is the word around `field`, shifted so that the field is lowest. */
static inline __attribute__((always_inline)) uint32_t celmill_impl_word(const void* field) {
    typedef uint32_t __attribute__((may_alias)) celmill_impl_any;
    uint32_t word = *(const celmill_impl_any*)((uintptr_t)field & ~(uintptr_t)3);
    __asm__("" : "+r"(word)); /* or the compiler would load only the part that is used */
    return word >> ((uintptr_t)field & 3) * 8;
}
#define CELMILL_IMPL_U8(field) ((uint8_t)celmill_impl_word(&(field)))
#define CELMILL_IMPL_U16(field) ((uint16_t)celmill_impl_word(&(field)))
#define CELMILL_IMPL_U32(field) celmill_impl_word(&(field))
#define CELMILL_IMPL_POINTER(type, field) ((type)celmill_impl_word(&(field)))
#else
#define CELMILL_IMPL_U8(field) (field)
#define CELMILL_IMPL_U16(field) (field)
#define CELMILL_IMPL_U32(field) (field)
#define CELMILL_IMPL_POINTER(type, field) (field)
#endif
