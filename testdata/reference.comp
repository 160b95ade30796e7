// build: glslang
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Number { int value; };
layout(push_constant) uniform Push { Number pushed; };
layout(binding = 0) buffer Whole { Number stored; int lengths[]; };
layout(binding = 1) buffer Start { int start[]; };

void main() {
  pushed.value += stored.value;
  lengths[0] = lengths.length();
  lengths[1] = start.length();
}
