// build: clang-22 -O2 -cl-std=CL2.0
#include "opencl.cl"
