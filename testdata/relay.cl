// build: clang-15 -O2 -cl-std=CL2.0 -cl-kernel-arg-info -cl-no-stdinc -include opencl-c.h
kernel void relay(read_only pipe int in, write_only pipe int out, queue_t unused) {
  int packet;
  if (read_pipe(in, &packet) == 0) {
    packet = -packet;
    write_pipe(out, &packet);
  }
}
