package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

const (
	clang     = "clang-15"
	llvmSPIRV = "llvm-spirv-15"
	llvmOpt   = "opt-15"

	hashcat = "/usr/share/hashcat/OpenCL"
	// hashcatMacros are what hashcat defines for its six optimized SHA-256 kernels.
	hashcatMacros = "INCLUDE_PATH=" + hashcat + " XM2S(x)=#x M2S(x)=XM2S(x) KERNEL_STATIC VENDOR_ID=64 VECT_SIZE=1 " +
		"DEVICE_TYPE=2 KERN_TYPE=0 LOCAL_MEM_TYPE=2 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=4 " +
		"ATTACK_EXEC=11 ATTACK_KERN=3 ATTACK_MODE=3 FIXED_LOCAL_SIZE=1"
)

// pipeline takes hashcat's SHA-256 kernels from unoptimized SPIR-V to a back end's IR. The peer does
// what a driver built on LLVM does: it reads the module, and optimizes what the kernels reach.
func pipeline(ctx context.Context, scratch string) ([]race, error) {
	bitcode, module := filepath.Join(scratch, "sha256.bc"), filepath.Join(scratch, "sha256.spv")
	compile := []string{
		clang, "-c", "-target", "spir64", "-emit-llvm", "-O2", "-w", "-cl-std=CL1.2", "-I" + hashcat,
		"-Xclang", "-no-opaque-pointers", "-Xclang", "-disable-llvm-passes", hashcat + "/m01400_a3-optimized.cl", "-o", bitcode,
	}
	for macro := range strings.FieldsSeq(hashcatMacros) {
		compile = append(compile, "-D"+macro)
	}
	_, err := inTurn("make the module",
		process(ctx, clang, compile...),
		process(ctx, llvmSPIRV, llvmSPIRV, "--spirv-ext=+all", bitcode, "-o", module)).run()

	return []race{
		inTurn("llvm-spirv -r and opt -O2 on hashcat's SHA-256",
			process(ctx, llvmSPIRV, llvmSPIRV, "-r", module, "-o", bitcode),
			process(ctx, llvmOpt, llvmOpt, bitcode, "-o", os.DevNull,
				"-passes=internalize,globaldce,default<O2>", "-internalize-public-api-list=m01400_*")),
		process(ctx, "the gpu preset", check("--preset", "gpu", module)...),
	}, err
}
