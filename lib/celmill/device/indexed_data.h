#include "celmill/device/compress.h"
