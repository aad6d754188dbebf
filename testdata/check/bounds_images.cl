#include "case.h"

constant sampler_t plain = CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
constant sampler_t scaled = CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST;

CASE {
    int2 at = (int2)(id % 8, id / 16);
    float4 colour = read_imagef(picture, edge, at + 100);
    colour += read_imagef(picture, at + (int2)(wrong, 0));               // FINDS image-coordinate: reads the image .*at x = 8, outside 0 to 7
    colour += read_imagef(picture, plain, at - (int2)(0, wrong));        // FINDS image-coordinate: at y = -1, outside 0 to 3
    colour += read_imagef(picture, scaled, (float2)(0.5f + wrong, 0.9f)); // FINDS image-coordinate: at x = 12
    if (wrong)
        colour += read_imagef(picture, scaled, at); // FINDS image-coordinate: sampler that does not suit
    write_imagef(canvas, at + (int2)(0, wrong), colour); // FINDS image-coordinate: writes the image .*at y = 4
}
