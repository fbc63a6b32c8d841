// The Singer target that writes objects.
#pragma once

#include "sakia/target.h"

namespace sakia {

TargetDefinition ObjectTargetDefinition();

}  // namespace sakia
