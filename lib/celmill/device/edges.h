#include "celmill/device/shade.h"
