#pragma once

// Event files store collections and objects column by column, and need no rules to read them.
#define SET_PORTABLEHOSTCOLLECTION_READ_RULES(...) static_assert(true);
#define SET_PORTABLEHOSTMULTICOLLECTION_READ_RULES(...) static_assert(true);
#define SET_PORTABLEHOSTOBJECT_READ_RULES(...) static_assert(true);
