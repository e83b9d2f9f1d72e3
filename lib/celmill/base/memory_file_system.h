#include "celmill/base/file_system.h"
