// build: clang-15 -O2 -cl-std=CL2.0
int scale(int x);
extern global int calls;

kernel void use(global int *x) {
  x[0] = scale(x[0]);
  x[1] = calls;
}
