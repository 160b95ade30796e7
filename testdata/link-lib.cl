// build: clang-15 -O2 -cl-std=CL2.0
global int calls = 40;

int scale(int x) {
  calls += 2;
  return 3 * x;
}
