# libFuzzer programs, for Clang. Each has its own instrumented copy of a parser's sources, which
# the linker takes in place of the library's.
function(saltus_add_fuzzer name layer folder)
  file(GLOB parser CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${layer}/${folder}/*.cpp)
  add_executable(fuzz_${name} ${name}.cpp ${parser})
  target_link_libraries(fuzz_${name} PRIVATE saltus::${layer})
  saltus_set_flags(fuzz_${name})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_${name} PRIVATE -O1 -gline-tables-only ${sanitizers})
  target_link_options(fuzz_${name} PRIVATE ${sanitizers})
endfunction()

saltus_add_fuzzer(csv core data)
saltus_add_fuzzer(model frontend language/syntax)
