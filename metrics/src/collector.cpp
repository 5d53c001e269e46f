#include "dynpool/stats.hpp"
