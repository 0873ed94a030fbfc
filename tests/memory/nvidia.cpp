// Host memory that has another address on the GPU, and host memory under HMM. In this file the
// runtime answers as it does on machines that have those.
#include <doctest/doctest.h>

#include <vector>

#include "support/buffer.hpp"

namespace {

bool has_other_address = false;
int uses_host_page_tables = 0;

cudaError_t pointer_attributes(cudaPointerAttributes* found, const void* pointer) {
  const cudaError_t status = cudaPointerGetAttributes(found, pointer);
  if (has_other_address && found->type == cudaMemoryTypeHost) found->devicePointer = found;
  return status;
}

cudaError_t device_attribute_with_hmm(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t status = cudaDeviceGetAttribute(value, attribute, device);
  if (attribute == cudaDevAttrPageableMemoryAccess) *value = 1;
  if (attribute == cudaDevAttrPageableMemoryAccessUsesHostPageTables)
    *value = uses_host_page_tables;
  return status;
}

}  // namespace

#define cudaPointerGetAttributes pointer_attributes
#define cudaDeviceGetAttribute device_attribute_with_hmm

#include <atomspan/scatter.hpp>

using namespace atomspan;

TEST_CASE("registered memory is used at the GPU's address, and refused at any other") {
  const support::buffer<int> zeros(5);
  const device_span indices(zeros.data(), 5);
  std::vector<int> host(4);
  void* mapped = nullptr;
  GPU_CALL(HostRegister, host.data(), 4 * sizeof(int), cudaHostRegisterMapped);
  GPU_CALL(HostGetDevicePointer, &mapped, host.data(), 0);
  scatter_add(on_gpu{}, device_span(static_cast<int*>(mapped), 4), indices, 1);

  has_other_address = true;
  const device_span here(host.data(), 4);
  const doctest::Contains remedy("cudaHostGetDevicePointer");
  CHECK_FALSE(inspect_memory(host.data()).widest_scope);
  CHECK_THROWS_WITH_AS(scatter_add(on_gpu{}, here, indices, 1), remedy, std::invalid_argument);
  CHECK_THROWS_WITH_AS(scatter_add(on_gpu{}, indices, here, 1), remedy, std::invalid_argument);
  GPU_CALL(HostUnregister, host.data());
  CHECK(host == std::vector{5, 0, 0, 0});
}

TEST_CASE("under HMM, a file's pages have system scope only with the host's page tables") {
  const char* const in_file = "a literal lies in the program's file";
  const int on_stack = 0;
  CHECK(inspect_memory(&on_stack).widest_scope == thread_scope::system);
  CHECK(inspect_memory(in_file).widest_scope == thread_scope::device);
  uses_host_page_tables = 1;
  CHECK(inspect_memory(in_file).widest_scope == thread_scope::system);
}
