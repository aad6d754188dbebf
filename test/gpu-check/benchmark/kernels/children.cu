// The twins of children.cl. Fire-and-forget is CUDA's cheapest launch, and orders no sibling.

__global__ void add_to_parent(int *out, int parent) { atomicAdd(&out[parent], threadIdx.x + 1); }

extern "C" __global__ void fan_out(int *out, int)
{
    int parent = blockIdx.x * blockDim.x + threadIdx.x;
    add_to_parent<<<1, 1 + parent % 32, 0, cudaStreamFireAndForget>>>(out, parent);
}

__global__ void branch(int *out, int parent, int depth)
{
    int node = parent * 8 + threadIdx.x;
    if (depth == 0)
        out[node] += 1;
    else
        branch<<<1, 8, 0, cudaStreamFireAndForget>>>(out, node, depth - 1);
}

extern "C" __global__ void tree(int *out, int depth) { branch<<<1, 8, 0, cudaStreamFireAndForget>>>(out, 0, depth - 1); }

extern "C" __global__ void chain(int *out, int length)
{
    *out += 1;
    if (length > 0)
        chain<<<1, 1, 0, cudaStreamFireAndForget>>>(out, length - 1);
}
