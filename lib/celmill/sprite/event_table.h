#include "celmill/sprite/playback.h"
