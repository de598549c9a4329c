// Nothing calls it, and it is part of a program.
__constant__ float angle;
__global__ void turn(float* image) { image[0] *= angle; }

void rotate(float* image, float by) {
    cudaMemcpyToSymbol(angle, &by, sizeof(by));
    turn<<<1, 1>>>(image);
}
