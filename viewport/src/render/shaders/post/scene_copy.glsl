// Copies the scene's light for glass to read, with its samples averaged.

#ifdef FRAGMENT
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    result = vec4(0.0);
    for (int index = 0; index < SAMPLES; index++) {
        vec4 texel = scene_sample(pixel, index);
#ifdef COVERAGE
        texel.a = texelFetch(u_coverage, pixel, index).r;
#endif
        result += texel / float(SAMPLES);
    }
}
#endif
