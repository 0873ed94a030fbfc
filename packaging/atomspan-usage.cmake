# What a program that links to the library needs, whether that is installed or built with it.
function(_atomspan_set_usage target)
  target_link_libraries(${target} INTERFACE atomic dl pthread)
  # A feature is an error in a folder that lacks its language, if another folder has that.
  target_compile_features(${target} INTERFACE
    "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>" "$<$<BOOL:$<HIP_COMPILER_ID>>:hip_std_20>")
  # CMake learnt that nvcc has C++20 in 3.25.2.
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
  else()
    target_compile_features(${target} INTERFACE "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>")
  endif()
endfunction()
