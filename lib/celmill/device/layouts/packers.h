#include "celmill/device/packers.h"
