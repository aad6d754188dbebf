typedef struct {
    float3 origin, direction;
} Ray;

// A sphere is its centre and its radius.
int nearest(constant float4 *spheres, int count, Ray ray, float *distance)
{
    int hit = -1;
    *distance = INFINITY;
    for (int i = 0; i < count; i++) {
        float3 to_centre = spheres[i].xyz - ray.origin;
        float b = dot(to_centre, ray.direction);
        float discriminant = b * b - dot(to_centre, to_centre) + spheres[i].w * spheres[i].w;
        if (discriminant <= 0)
            continue;
        float t = b - sqrt(discriminant);
        if (t > 0.01f && t < *distance) {
            *distance = t;
            hit = i;
        }
    }
    return hit;
}

kernel void render(constant float4 *spheres, int count, int bounces, global float *image)
{
    const float3 light = (float3)(0.6f, 0.64f, -0.48f);
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    Ray ray = {(float3)0, normalize((float3)((float)x / side - 0.5f, (float)y / side - 0.5f, 1))};
    float brightness = 0, weight = 1, distance;
    for (int bounce = 0; bounce < bounces; bounce++) {
        int hit = nearest(spheres, count, ray, &distance);
        if (hit < 0)
            break;
        ray.origin += distance * ray.direction;
        float3 normal = (ray.origin - spheres[hit].xyz) / spheres[hit].w;
        Ray shadow = {ray.origin, light};
        brightness += weight * 0.1f;
        if (nearest(spheres, count, shadow, &distance) < 0)
            brightness += weight * fmax(dot(normal, light), 0);
        ray.direction -= 2 * dot(ray.direction, normal) * normal;
        weight *= 0.5f;
    }
    image[y * side + x] = brightness;
}
