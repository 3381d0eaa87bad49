// How a point of a surface reflects the light that comes from one direction.

#if defined(FRAGMENT) && defined(SHADED)
struct Point {
    vec3 position, towards_eye;
    // The mesh's own normal, on the side that is seen.
    vec3 face;
    // The normal that light is reflected about, after normal maps.
    vec3 normal;
    vec3 diffuse, reflectance;
    float roughness, occlusion;
};

// GGX with height-correlated Smith masking and Schlick's Fresnel term, over a Lambert base.
vec3 reflected(Point point, vec3 towards_light) {
    vec3 halfway = normalize(towards_light + point.towards_eye);
    float lit = max(dot(point.normal, towards_light), 0.0);
    float seen = max(dot(point.normal, point.towards_eye), 1e-4);
    float aligned = max(dot(point.normal, halfway), 0.0);
    float alpha = point.roughness * point.roughness;
    float alpha2 = alpha * alpha;
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float masking = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    float grazing = 1.0 - clamp(dot(halfway, towards_light), 0.0, 1.0);
    float grazing2 = grazing * grazing;
    vec3 fresnel = mix(point.reflectance, vec3(1.0), grazing2 * grazing2 * grazing);
    return (point.diffuse * (1.0 - fresnel) + fresnel * masking * alpha2 / (spread * spread)) * lit / PI;
}
#endif
