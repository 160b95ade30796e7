// build: glslang
#version 450
layout(local_size_x = 2) in;
layout(set = 1, binding = 0, rgba8) uniform readonly image2D colors;
layout(set = 1, binding = 1, rg16i) uniform writeonly iimage1DArray scaled[2];
layout(set = 1, binding = 2, r32ui) uniform coherent uimage2D counters;

void main() {
  int x = int(gl_GlobalInvocationID.x);
  ivec4 color = ivec4(round(imageLoad(colors, ivec2(x, 0)) * 255));
  imageStore(scaled[1], ivec2(x, 1), color * -200); // the range is wider than the image
  imageAtomicAdd(counters, ivec2(0, 0), imageSize(colors).x);
  imageAtomicMax(counters, ivec2(1, 0), x);
  if (x == 0) {
    uint old = imageAtomicCompSwap(counters, ivec2(0, 1), 5, 50);
    imageAtomicExchange(counters, ivec2(1, 1), old + imageAtomicCompSwap(counters, ivec2(0, 1), 5, 60));
  }
}
