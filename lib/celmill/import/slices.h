#include "celmill/import/aseprite/aseprite.h"
