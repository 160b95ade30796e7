// build: glslang
#version 450
layout(std140, binding = 0) uniform In {
  layout(row_major) mat3x2 a; // 2 rows of 3
  mat2x3 b;                   // 3 rows of 2
  mat2 m2;
  layout(row_major) mat3 m3;
  mat4 m4;
};
layout(std430, binding = 1) buffer Out {
  mat2 ab;
  layout(row_major) mat2x4 outer;
  mat3x2 scaled;
  vec2 av;
  vec4 va;
  vec4 determinants;
  mat2 i2;
  mat3 i3;
  layout(row_major) mat4 i4;
};

void main() {
  ab = a * b;
  outer = outerProduct(m4[0], a[1]);
  scaled = transpose(b) * 0.5;
  av = a * vec3(1, 10, 100);
  va.xyz = vec2(1, 10) * a;
  determinants.xyz = vec3(determinant(m2), determinant(m3), determinant(m4));
  i2 = inverse(m2);
  i3 = inverse(m3);
  i4 = inverse(m4);
}
