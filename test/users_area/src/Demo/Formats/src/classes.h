#include "DataFormats/Common/interface/Wrapper.h"
#include "Demo/Formats/interface/Jet.h"
