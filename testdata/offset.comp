// build: glslang
#version 450
layout(local_size_x = 2) in;
layout(constant_id = 7) const int step = 1;
layout(set = 1, binding = 2) buffer Numbers { int numbers[]; };
layout(push_constant) uniform Push { int base; };

void main() { numbers[gl_GlobalInvocationID.x] += base + step; }
