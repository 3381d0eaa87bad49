// The light that bloom can scatter, at half the picture's size.

#ifdef FRAGMENT
uniform vec2 u_pixels;
out vec4 result;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 2;
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 pixel = min(first + ivec2(corner & 1, corner >> 1), ivec2(u_pixels) - 1);
        for (int index = 0; index < SAMPLES; index++) {
            sum += scattered(scene_sample(pixel, index));
        }
    }
    // The glow may fall on black or on white.
    result = vec4(hue_kept(sum / float(4 * SAMPLES), 0.6), 1.0);
}
#endif
