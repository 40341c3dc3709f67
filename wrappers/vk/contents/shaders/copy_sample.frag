// Copies one sample out of a multisampled image or, with INTO, into one. It is compiled for each
// of FLOAT, UINT, SINT, DEPTH and STENCIL.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

#if defined(UINT) || defined(STENCIL)
#define TYPED(name) u##name
#elif defined(SINT)
#define TYPED(name) i##name
#else
#define TYPED(name) name
#endif

layout(push_constant) uniform Step {
    int which;
    uint bits; // of the stencil, which must all be set
};
#ifdef INTO
layout(binding = 0) uniform TYPED(texture2D) source;
#else
layout(binding = 0) uniform TYPED(texture2DMS) source;
#endif
#if !defined(DEPTH) && !defined(STENCIL)
layout(location = 0) out TYPED(vec4) color;
#endif

void main() {
#ifdef INTO
    TYPED(vec4) texel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    gl_SampleMask[0] = 1 << which;
#else
    TYPED(vec4) texel = texelFetch(source, ivec2(gl_FragCoord.xy), which);
#endif
#if defined(DEPTH)
    gl_FragDepth = texel.x;
#elif defined(STENCIL)
    if ((texel.x & bits) != bits)
        discard;
#else
    color = texel;
#endif
}
