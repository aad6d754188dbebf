# The conda package, for rattler-build. `make conda` gives it the files that make has built, and their versions.
package:
  name: brood
  version: ${{ env.get("BROOD_VERSION") }}

source:
  path: ${{ env.get("BROOD_FILES") }}

build:
  script:
    - cp -a bin lib share "$PREFIX"
    # The compiler finds the environment's LLVM, and `brood doctor` its loader.
    - patchelf --set-rpath '$ORIGIN/..' "$PREFIX/lib/brood/brood-compile" "$PREFIX/lib/brood/brood"
    - mkdir -p "$PREFIX/etc/OpenCL/vendors"
    - echo "$PREFIX/lib/brood/libbrood.so" >"$PREFIX/etc/OpenCL/vendors/brood.icd"
  dynamic_linking:
    binary_relocation: false

requirements:
  build:
    - patchelf
  run:
    - __glibc >=${{ env.get("GLIBC_VERSION") }}
    - libclang-cpp22.1 >=${{ env.get("LLVM_VERSION") }}
    - libllvm22 >=${{ env.get("LLVM_VERSION") }}
    - ocl-icd

about:
  summary: OpenCL platform with blocks, child kernels and pipes
  license: Apache-2.0
