// A quad over the whole target.

VARYING vec2 v_uv;

#ifdef VERTEX
void main() {
    v_uv = quad_corner() * 0.5 + 0.5;
    gl_Position = vec4(quad_corner(), 0.0, 1.0);
}
#endif
