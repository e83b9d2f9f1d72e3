#include "celmill/base/files.h"
