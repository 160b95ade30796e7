// build: glslang
#version 450
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D alone;
layout(binding = 2) uniform sampler apart;
layout(binding = 3) uniform samplerBuffer line;
layout(binding = 4) buffer Out { vec4 gathered; float reds[]; };

void main() {
  gathered = textureGather(combined, vec2(0.5), 0);
  reds[0] = texelFetch(combined, ivec2(1, 1), 0).r;
  reds[1] = texelFetchOffset(combined, ivec2(1, 1), 0, ivec2(-1, 0)).r;
  reds[2] = texture(combined, vec2(0.5)).r;
  reds[3] = textureLodOffset(sampler2D(alone, apart), vec2(0.25), 0, ivec2(3, 1)).r;
  reds[4] = textureSize(combined, 0).y;
  reds[5] = texelFetch(line, 1).r;
}
