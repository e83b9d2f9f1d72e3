#include "celmill/sprite/frame_geometry.h"
