/* Each call creates its own kernel object. */
#include <CL/cl.h>
static cl_program program;
void sharpen(cl_command_queue queue, cl_mem plane, size_t pixels) {
    cl_kernel kernel = clCreateKernel(program, "sharpen", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &plane);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &pixels, NULL, 0, NULL, NULL);
    clReleaseKernel(kernel);
}
