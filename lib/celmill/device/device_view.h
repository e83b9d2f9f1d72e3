#include "celmill/device/device_sprite.h"
