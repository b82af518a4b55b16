#pragma once

// Each row: the name of a vector type without its size, and its element.
#define SEPTUM_VECTOR_FAMILIES(ROW)  \
  ROW(char, signed char)             \
  ROW(uchar, unsigned char)          \
  ROW(short, short)                  \
  ROW(ushort, unsigned short)        \
  ROW(int, int)                      \
  ROW(uint, unsigned)                \
  ROW(long, long)                    \
  ROW(ulong, unsigned long)          \
  ROW(longlong, long long)           \
  ROW(ulonglong, unsigned long long) \
  ROW(float, float)                  \
  ROW(double, double)
