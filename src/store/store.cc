#include "sakia/store.h"
