#include "postgres/database.h"
