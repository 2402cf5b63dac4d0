"""Three kernels, each with its twin in CUDA C. Both index with 64 bits."""

import irkit.kernel as ik

TILE = 16


def saxpy(a, x, y):
    i = ik.ABSOLUTE_POS_X
    if i < len(y):
        y[i] = a * x[i] + y[i]


def reduction(x, out):
    tile = ik.shared(ik.f32, 256)
    u, i = ik.UNIT_POS, ik.ABSOLUTE_POS_X
    tile[u] = x[i] if i < len(x) else 0.0
    ik.sync_cube()
    step = 128
    while step > 0:
        if u < step:
            tile[u] += tile[u + step]
        ik.sync_cube()
        step //= 2
    if u == 0:
        out[ik.CUBE_POS_X] = tile[0]


def matmul(a, b, c):
    left, right = ik.shared(ik.f32, (TILE, TILE)), ik.shared(ik.f32, (TILE, TILE))
    x, y = ik.UNIT_POS_X, ik.UNIT_POS_Y
    row, column = ik.ABSOLUTE_POS_Y, ik.ABSOLUTE_POS_X
    total = ik.f32(0)
    for start in range(0, a.shape[1], TILE):
        left[y, x] = a[row, start + x]
        right[y, x] = b[start + y, column]
        ik.sync_cube()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        ik.sync_cube()
    c[row, column] = total


CUDA_C = """
extern "C" __global__ void saxpy(float a, const float *x, float *y, long long n) {
    long long i = (long long)blockIdx.x * 256 + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

extern "C" __global__ void reduction(const float *x, float *out, long long n) {
    __shared__ float tile[256];
    int u = threadIdx.x;
    long long i = (long long)blockIdx.x * 256 + u;
    tile[u] = i < n ? x[i] : 0.0f;
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (u < step) tile[u] += tile[u + step];
        __syncthreads();
    }
    if (u == 0) out[blockIdx.x] = tile[0];
}

extern "C" __global__ void matmul(
    const float *a, const float *b, float *c, long long depth, long long width
) {
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    long long row = (long long)blockIdx.y * 16 + y, column = (long long)blockIdx.x * 16 + x;
    float total = 0;
    for (long long start = 0; start < depth; start += 16) {
        left[y][x] = a[row * depth + start + x];
        right[y][x] = b[(start + y) * width + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) total += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * width + column] = total;
}
"""
