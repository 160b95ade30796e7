// build: clang-15 -O2 -m32 -cl-std=CL1.2
#include "elementary.cl"
