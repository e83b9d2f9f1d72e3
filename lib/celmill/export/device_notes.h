#include "celmill/export/device_code.h"
