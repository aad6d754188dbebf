// An adaptive Mandelbrot set, in which kernels launch kernels.
//
// The set has no holes, so a tile whose whole border is inside it is inside too, and can be filled
// without computing it. One work-group examines each tile's border. It then launches a kernel that
// fills the tile, one that paints it pixel by pixel, or four more work-groups for its quarters.
//
//     brood run examples/mandelbrot.cl width=1536 height=1024 image=zeros:1024x1536 \
//         --save image=mandelbrot.png

#define CENTRE ((float2)(-0.159f, 1.0345f))
#define SPAN 0.03f // of the picture's width, in the complex plane
#define STEPS 1000

#define MAX_TILE 256
#define MIN_TILE 16
#define GROUP 64

typedef struct {
    global uchar4 *pixels;
    int2 size;
} picture;

// Returns how many steps a point of the picture takes to escape, with a fraction that makes the
// count smooth, or 0 if the point is inside the set.
float escape_time(picture p, float2 at) {
    float2 c = CENTRE + (at - 0.5f * convert_float2(p.size)) * (SPAN / p.size.x) * (float2)(1, -1);
    float2 z = 0;
    int step = 0;
    for (; step < STEPS && dot(z, z) < 256; step++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    return step < STEPS ? step + 4 - log2(log2(dot(z, z))) : 0;
}

float3 colour(float time) {
    if (time == 0)
        return 0;
    return 0.5f + 0.5f * cos(2.2f * log(time) + (float3)(2.9f, 3.5f, 4.1f));
}

void put(picture p, int2 at, float3 rgb) {
    p.pixels[(size_t)at.y * p.size.x + at.x] = (uchar4)(convert_uchar3_sat(255 * rgb), 255);
}

int2 pixel(void) { return (int2)(get_global_id(0), get_global_id(1)); }

// Averages four samples, to smooth the filaments.
void paint(picture p) {
    float3 sum = 0;
    for (int i = 0; i < 4; i++)
        sum += colour(escape_time(p, convert_float2(pixel()) + 0.25f + 0.5f * (float2)(i % 2, i / 2)));
    put(p, pixel(), sum / 4);
}

// Every work-item of the group takes a share of the border, and all get the answer.
bool border_is_inside(picture p, int2 corner, int side, local int *escaped) {
    if (get_local_id(0) == 0)
        *escaped = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 4 * side; i += GROUP) {
        int edge = i / side, along = i % side, across = edge % 2 * side;
        int2 at = corner + (edge < 2 ? (int2)(along, across) : (int2)(across, along));
        if (escape_time(p, convert_float2(at)) > 0)
            atomic_or(escaped, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return !*escaped;
}

void launch_tiles(picture p, int2 origin, int2 count, int side);

// Each work-group examines one tile of a grid that starts at the origin.
void examine(picture p, int2 origin, int side, local int *escaped) {
    int2 corner = origin + side * (int2)(get_group_id(0), get_group_id(1));
    if (corner.x >= p.size.x || corner.y >= p.size.y)
        return;
    bool inside = border_is_inside(p, corner, side, escaped);
    if (get_local_id(0) != 0)
        return;

    size_t offset[] = {corner.x, corner.y};
    size_t size[] = {min(side, p.size.x - corner.x), min(side, p.size.y - corner.y)};
    size_t group[] = {MIN_TILE, MIN_TILE};
    ndrange_t pixels = ndrange_2D(offset, size, group);
    if (inside)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, pixels, ^{ put(p, pixel(), 0); });
    else if (side <= MIN_TILE)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, pixels, ^{ paint(p); });
    else
        launch_tiles(p, corner, 2, side / 2);
}

void launch_tiles(picture p, int2 origin, int2 count, int side) {
    size_t size[] = {count.x * GROUP, count.y}, group[] = {GROUP, 1};
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(size, group),
                   ^(local void *escaped) { examine(p, origin, side, (local int *)escaped); },
                   (uint)sizeof(int));
}

// One work-item starts it all.
kernel void mandelbrot(global uchar4 *image, int width, int height) {
    picture p = {image, (int2)(width, height)};
    launch_tiles(p, 0, (p.size + MAX_TILE - 1) / MAX_TILE, MAX_TILE);
}
