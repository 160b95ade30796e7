// build: glslang
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0, r32i) uniform iimageBuffer cells;

void main() {
  int x = imageAtomicLoad(cells, 0, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsAcquire);
  imageAtomicStore(cells, 1, x - 1, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelease);
  imageAtomicMin(cells, 2, -x);
}
