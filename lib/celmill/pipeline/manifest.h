#include "celmill/base/manifest.h"
