#include "celmill/device/layout.h"
