"""The pull of 4,096 bodies on each other. One array per coordinate suits the peers best."""

import math
from functools import partial

import numpy as np

import irkit.kernel as ik

from .common import Launch, groups, normal, opencl, parallel_numba, warp_kernel, warp_launch, zeros

SOFTENING = 0.01


def inputs(small):
    count = 70 if small else 4096
    x, y, z, mass = normal(4, count)
    return x, y, z, abs(mass), zeros(3, count)


def expected(x, y, z, mass, pull):
    offsets = [axis[None, :] - axis[:, None] for axis in (x, y, z)]
    weights = mass * (sum(offset**2 for offset in offsets) + SOFTENING) ** -1.5
    return np.stack([(offset * weights).sum(axis=1) for offset in offsets])


@ik.kernel(fastmath=True)
def nbody(x, y, z, mass, pull):
    i = ik.ABSOLUTE_POS
    if i >= len(x):
        return
    ax, ay, az = 0.0, 0.0, 0.0
    for j in range(len(x)):
        dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
        nearness = ik.rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING)
        weight = mass[j] * nearness * nearness * nearness
        ax, ay, az = ax + dx * weight, ay + dy * weight, az + dz * weight
    pull[0, i], pull[1, i], pull[2, i] = ax, ay, az


def with_irkit(x, y, z, mass, pull):
    return [Launch(nbody, groups(len(x), 256), 256, x, y, z, mass, pull)]


def with_numba(x, y, z, mass, pull):
    from numba import float32, prange

    @parallel_numba
    def nbody(x, y, z, mass, pull):
        for i in prange(len(x)):
            ax, ay, az = float32(0), float32(0), float32(0)
            for j in range(len(x)):
                dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
                nearness = float32(1) / math.sqrt(dx * dx + dy * dy + dz * dz + float32(SOFTENING))
                weight = mass[j] * nearness * nearness * nearness
                ax, ay, az = ax + dx * weight, ay + dy * weight, az + dz * weight
            pull[0, i], pull[1, i], pull[2, i] = ax, ay, az

    return [partial(nbody, x, y, z, mass, pull)]


def with_pocl(x, y, z, mass, pull):
    source = """
    kernel void nbody(global const float *x, global const float *y, global const float *z,
                      global const float *mass, float softening, global float *restrict pull) {
        size_t i = get_global_id(0), count = get_global_size(0);
        float ax = 0, ay = 0, az = 0;
        for (size_t j = 0; j < count; j++) {
            float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            float nearness = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float weight = mass[j] * nearness * nearness * nearness;
            ax += dx * weight, ay += dy * weight, az += dz * weight;
        }
        pull[i] = ax, pull[count + i] = ay, pull[2 * count + i] = az;
    }"""
    launch = opencl(source, x.queue)
    return [launch("nbody", x.shape, (1,), x, y, z, mass, np.float32(SOFTENING), pull)]


def with_taichi(x, y, z, mass, pull):
    import taichi as ti

    @ti.kernel
    def nbody():
        for i in range(x.shape[0]):
            ax, ay, az = 0.0, 0.0, 0.0
            for j in range(x.shape[0]):
                dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
                nearness = ti.rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING)
                weight = mass[j] * nearness * nearness * nearness
                ax, ay, az = ax + dx * weight, ay + dy * weight, az + dz * weight
            pull[0, i], pull[1, i], pull[2, i] = ax, ay, az

    return [nbody]


def with_warp(x, y, z, mass, pull):
    import warp as wp

    numbers = wp.array[float]

    @warp_kernel
    def nbody(x: numbers, y: numbers, z: numbers, mass: numbers, pull: wp.array2d[float]):
        i = wp.tid()
        total = wp.vec3()
        for j in range(x.shape[0]):
            offset = wp.vec3(x[j] - x[i], y[j] - y[i], z[j] - z[i])
            nearness = 1.0 / wp.sqrt(wp.dot(offset, offset) + SOFTENING)
            total += offset * (mass[j] * nearness * nearness * nearness)
        for axis in range(3):
            pull[axis, i] = total[axis]

    return [warp_launch(nbody, x.shape, x, y, z, mass, pull)]
