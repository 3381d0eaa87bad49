// The lobes that surfaces are made of, and how much each reflects in all.
//
// `seen`, `lit` and `aligned` are the cosines from the normal to the eye, to the light, and to the vector between those.

#if defined(FRAGMENT) && defined(SHADED)
// Smoother highlights would fall between pixels.
const float MIN_ROUGHNESS = 0.045;
const float MIN_SHEEN_ROUGHNESS = 0.1;

// How far Schlick's Fresnel term has gone from its value head on towards that at a grazing angle.
float fresnel_weight(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    float squared = grazing * grazing;
    return squared * squared * grazing;
}

// GGX with height-correlated Smith masking, times pi. `alpha` is the roughness squared.
float ggx(float seen, float lit, float aligned, float alpha) {
    float alpha2 = alpha * alpha;
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    return 0.5 * alpha2 / (mix(2.0 * lit * seen, lit + seen, alpha) * spread * spread);
}

// GGX integrated over all lights: first with no Fresnel term, then with `fresnel_weight` as that term.
// These are least-squares fits, with root mean square errors of 0.018 and 0.003.
vec2 ggx_integrals(float seen, float roughness) {
    float alpha = roughness * roughness;
    float grazing2 = (1.0 - seen) * (1.0 - seen);
    float masked = alpha * seen * (0.1596 + 4.8321 * alpha - 0.6165 * seen)
        / (seen * seen + alpha * (0.7475 + 2.9061 * seen + 1.7542 * alpha));
    float weighted = grazing2 * (grazing2 * (1.0 - seen) * (seen + 1.2741 * alpha) + alpha * (0.6537 * seen - 0.4728 * alpha))
        / (seen + alpha * (1.5443 + alpha * (20.1135 - 10.903 * seen)));
    return vec2(1.0 - masked, max(weighted, 0.0));
}

// The share of light that a GGX lobe reflects, given its reflectance head on and at a grazing angle.
vec3 ggx_albedo(vec2 integrals, vec3 head_on, float grazing) {
    vec3 once = head_on * (integrals.x - integrals.y) + grazing * integrals.y;
    // Light that bounces more than once between the facets, without which rough metal goes dark.
    return once * (1.0 + head_on * (1.0 / integrals.x - 1.0));
}

#ifdef SHEEN
// Conty and Kulla's fit to the masking of fibres.
float fibre_masking(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec3 curve = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.9776, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    // The upper half mirrors the lower about the middle.
    vec2 x = vec2(max(min(cosine, 1.0 - cosine), 1e-6), 0.5);
    vec2 fit = curve.x / (1.0 + curve.y * pow(x, curve.zz)) + line.x * x + line.y;
    return exp(cosine < 0.5 ? fit.x : 2.0 * fit.y - fit.x);
}

// Their lobe for sheen, times pi and the cosine to the light.
float fibre_lobe(float seen, float lit, float aligned, float alpha) {
    float density = (1.0 + 0.5 / alpha) * pow(max(1.0 - aligned * aligned, 1e-6), 0.5 / alpha);
    float unmasked = 1.0 / (1.0 + fibre_masking(seen, alpha) + fibre_masking(lit, alpha));
    // The fit does not reach zero at the edge of the light, and would draw a line there.
    return density * unmasked * smoothstep(0.0, 0.05, lit) / (4.0 * max(seen, 0.02));
}

// That lobe integrated over all lights. It is a least-squares fit, with a root mean square error of 0.008.
float fibre_albedo(float seen, float roughness) {
    vec4 powers = vec4(1.0, roughness, 1.0 / roughness, 1.0 / (roughness * roughness));
    float exponent = dot(powers, vec4(-1.1051, 0.987, 0.331, -0.005))
        + dot(powers, vec4(0.1402, -0.9499, -0.7281, -0.0022)) * sqrt(seen)
        + dot(powers, vec4(2.9105, -1.3822, -2.09, 0.0806)) * seen * seen;
    return exp(min(exponent, 0.0));
}
#endif
#endif
