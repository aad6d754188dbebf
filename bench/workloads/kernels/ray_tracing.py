"""Ray tracing of 24 spheres, with shadows and reflections"""

import numpy as np

from bench.base_rig import Array
from bench.rig import Rig

SIDE, SPHERES, BOUNCES = 640, 24, 3
LIGHT = np.array([0.6, 0.64, -0.48])


def nearest(spheres: Array, origin: Array, direction: Array) -> tuple[Array, Array]:
    distance, index = np.full(len(origin), np.inf), np.full(len(origin), -1)
    along, origin_squared = (origin * direction).sum(1), (origin * origin).sum(1)
    for number, sphere in enumerate(spheres):
        centre, radius = sphere[:3], sphere[3]
        b = direction @ centre - along
        discriminant = b * b - (origin_squared - 2 * (origin @ centre) + centre @ centre - radius * radius)
        rays = np.flatnonzero(discriminant > 0)
        t = b[rays] - np.sqrt(discriminant[rays])
        closer = (t > 0.01) & (t < distance[rays])
        distance[rays[closer]], index[rays[closer]] = t[closer], number
    return distance, index


def render(spheres: Array) -> Array:
    y, x = np.indices((SIDE, SIDE)).reshape(2, -1) / SIDE - 0.5
    direction = np.stack([x, y, np.ones_like(x)], 1) / np.sqrt(x * x + y * y + 1)[:, None]
    origin, pixels, image = np.zeros_like(direction), np.arange(SIDE * SIDE), np.zeros(SIDE * SIDE, np.float32)
    for bounce in range(BOUNCES):
        distance, index = nearest(spheres, origin, direction)
        hit = index >= 0
        pixels, direction, sphere = pixels[hit], direction[hit], spheres[index[hit]]
        origin = origin[hit] + distance[hit, None] * direction
        normal = (origin - sphere[:, :3]) / sphere[:, 3:]
        lit = nearest(spheres, origin, np.tile(LIGHT, (len(origin), 1)))[1] < 0
        image[pixels] += 0.5**bounce * (0.1 + lit * np.maximum(normal @ LIGHT, 0))
        direction = direction - 2 * (direction * normal).sum(1)[:, None] * normal
    return image


def prepare(rig: Rig) -> None:
    spheres = rig.random.uniform([-4, -4, 8, 0.5], [4, 4, 14, 1.2], (SPHERES, 4)).astype(np.float32)
    # Rounding decides whether a ray that grazes a sphere hits it.
    image = rig.output(render(spheres.astype(float)), tolerance=0.01, outliers=SIDE * SIDE // 1000)
    rig.launch("render", (SIDE, SIDE), None, rig.input(spheres), SPHERES, BOUNCES, image)
