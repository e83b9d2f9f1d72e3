#pragma once

// Defines CELMILL_VECTORS where SSE2's functions can be called. On ARM64, SIMDe makes them NEON instructions.
#if defined(__SSE2__)
#include <emmintrin.h>
#define CELMILL_VECTORS
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/sse2.h>
#define CELMILL_VECTORS
#endif
