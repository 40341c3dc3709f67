R"c(static EGLDisplay display;
static EGLContext context_in_use;
static EGLSurface drawn_to, read_from;
static int is_es;

/* Of that version, such as 45, or else the nearest below it. */
static inline EGLContext try_context(EGLint profile, int version, EGLContext shared, EGLint flag) {
    EGLContext context = NULL;
    eglBindAPI(profile ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    for (; !context && version >= 10; --version)
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, shared, (EGLint[]){
            EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10,
            EGL_CONTEXT_FLAGS_KHR, flag, profile ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE,
            profile, EGL_NONE});
    return context;
}

/* The first device that has DEVICE, or else the given text, in its name. Or else the first. */
static inline void open_display(const char *renderer) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    FUNCTIONS(FIND)
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count);
    for (int at = 0; at < 2 * count; ++at) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[at % count], NULL);
        EGLContext trial = eglInitialize(display, NULL, NULL) ? try_context(0, 20, NULL, 0) : NULL;
        if (trial && eglMakeCurrent(display, NULL, NULL, trial) &&
            (at >= count || strstr(glGetString(GL_RENDERER), getenv("DEVICE") ?: renderer)))
            return (void)printf("%s\n", (const char *)glGetString(GL_RENDERER));
    }
    fail("no EGL device gives an OpenGL context");
}

/* `bits` has those of red, green, blue, alpha, depth and stencil, the samples, and the type. */
static inline EGLSurface make_surface(int width, int height, const EGLint *bits, EGLint space) {
    const EGLint names[] = {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE,
        EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_SAMPLES, EGL_COLOR_COMPONENT_TYPE_EXT};
    EGLConfig all[2048];
    EGLSurface best = NULL, made;
    EGLint count = 0, least = 1 << 30, value;
    for (eglGetConfigs(display, all, 2048, &count); count-- > 0;) {
        int distance = 0;
        for (int at = 0; at < 8; ++at)
            if (eglGetConfigAttrib(display, all[count], names[at], &value))
                distance += (value - bits[at]) * (value < bits[at] ? -4 : 1) * (at < 7 ? 1 : 1000);
        if (distance <= least && (made = eglCreatePbufferSurface(display, all[count], (EGLint[]){
                EGL_WIDTH, width, EGL_HEIGHT, height, EGL_GL_COLORSPACE, space, EGL_NONE})))
            eglDestroySurface(display, best), best = made, least = distance;
    }
    return best ?: space == EGL_GL_COLORSPACE_SRGB
        ? make_surface(width, height, bits, EGL_GL_COLORSPACE_LINEAR) : NULL;
}

static inline void use(EGLContext context, EGLSurface draw, EGLSurface read) {
    glFinish();
    if (!context || !eglMakeCurrent(display, drawn_to = draw, read_from = read, context))
        fail("the driver refuses a context or a surface that the frame needs");
    context_in_use = context;
    is_es = strstr(glGetString(GL_VERSION), "OpenGL ES") != NULL;
}

/* Runs the next statement in a new context, which leaves the frame's state alone. */
static inline int aside(EGLSurface window) {
    static void *before[3];
    if (before[0]) {
        EGLContext own = context_in_use;
        use(before[0], before[1], before[2]);
        return eglDestroyContext(display, own), before[0] = NULL, 0;
    }
    memcpy(before, (void *[]){context_in_use, drawn_to, read_from}, sizeof before);
    use(try_context(EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, 10, context_in_use, 0)
            ?: try_context(0, 32, context_in_use, 0), window, window);
    if (window)
        is_es ? glDrawBuffers(1, (GLenum[]){GL_BACK}) : glDrawBuffer(GL_BACK),
            glReadBuffer(GL_BACK);
    glDisable(GL_DITHER);
    return 1;
}

/* Where an array would start, of which only the part from `offset` on is there. */
static inline const void *before(const void *part, uintptr_t offset) {
    return (const void *)((uintptr_t)part - offset);
}

/* Whether the frame's conditional rendering lets the next draws through. */
static inline void set_condition(int passes) {
    GLuint query = 0;
    if (passes)
        return glEndConditionalRender();
    glGenQueries(1, &query);
    glBeginQuery(is_es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED, query);
    glEndQuery(is_es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
}

static inline GLuint bind_new_texture(GLenum storage, int width, int height, GLenum format,
                                      GLenum type, const void *pixels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, storage, width, height, 0, format, type, pixels);
    return texture;
}

/* Makes the bound external texture show those pixels. */
static inline void show_external(int width, int height, const void *pixels) {
    EGLImage image = NULL;
    while (aside(NULL))
        image = eglCreateImage(display, context_in_use, EGL_GL_TEXTURE_2D,
            (EGLClientBuffer)(uintptr_t)bind_new_texture(GL_RGBA8, width, height, GL_RGBA,
                                                         GL_UNSIGNED_BYTE, pixels),
            (EGLAttrib[]){EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE});
    glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
}

/* Binds a framebuffer that has just that image. A packed one may be taken only as a whole. */
static inline void draw_to_image(GLenum point, GLenum target, GLuint image, int layer) {
    const GLenum buffer = point == GL_COLOR_ATTACHMENT0 ? point : 0;
    for (GLenum tried = buffer ?: GL_DEPTH_STENCIL_ATTACHMENT;; tried = point) {
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDrawBuffers(1, &buffer);
        glReadBuffer(buffer);
        if (target == GL_RENDERBUFFER)
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, tried, target, image);
        else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
            glFramebufferTextureLayer(GL_FRAMEBUFFER, tried, image, 0, layer);
        else
            glFramebufferTexture2D(GL_FRAMEBUFFER, tried, target, image, 0);
        if (tried == point || (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
                               glGetError() == 0))
            return;
    }
}

/* Copies the bound texture to one sample of the framebuffer, or with -1 to all. `kind` starts the
   names of its GLSL types. A shader cannot write the stencil, so each bit of that is a pass. */
static inline void paint(GLenum point, const char *kind, int sample, int width, int height) {
    const int depth = point == GL_DEPTH_ATTACHMENT, stencil = point == GL_STENCIL_ATTACHMENT;
    const GLuint program = glCreateProgram();
    GLuint array = 0;
    char source[600];
    for (int fragment = 0; fragment < 2; ++fragment) {
        snprintf(source, sizeof source,
                 "#version %s\nprecision highp float; precision highp int; uniform int bit;\n"
                 "uniform highp %ssampler2D image; out %svec4 result;\n"
                 "#define TEXEL texelFetch(image, min(ivec2(gl_FragCoord.xy), "
                 "textureSize(image, 0) - 1), 0)\nvoid main() { %s; }",
                 is_es ? "300 es" : "130", kind, fragment ? kind : "",
                 !fragment ? "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, "
                             "gl_VertexID == 2 ? 3 : -1, 0, 1)"
                 : depth   ? "gl_FragDepth = TEXEL.r"
                 : stencil ? "if (bit != 0 && (int(TEXEL.r) & bit) == 0) discard"
                           : "result = TEXEL");
        const GLuint shader = glCreateShader(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, (const char *[]){source}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glViewport(0, 0, width, height);
    if (sample >= 0)
        glEnable(GL_SAMPLE_MASK), glSampleMaski(0, 1u << sample % 32);
    if (depth || stencil)
        glEnable(depth ? GL_DEPTH_TEST : GL_STENCIL_TEST), glColorMask(0, 0, 0, 0);
    glDepthFunc(GL_ALWAYS);
    glStencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    for (int bit = 0; bit <= (stencil ? 128 : 0); bit = bit ? 2 * bit : 1) {
        glStencilFunc(GL_ALWAYS, bit, 0xFF);
        glStencilMask(bit ?: 0xFF);
        glUniform1i(glGetUniformLocation(program, "bit"), bit);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

/* Has later reads take the mean of each pixel's samples. */
static inline void resolve(GLenum storage, int width, int height) {
    GLuint framebuffer = 0, renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, storage, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              renderbuffer);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_RASTERIZER_DISCARD);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

static inline void save_window(int width, int height) {
    unsigned char *pixels = calloc(width * 4L, height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    save_ppm(pixels + (height - 1) * (width * 4L), width * -4L, width, height);
}

/* The first colour target of the framebuffer that is drawn to, or else its depth. */
static inline void save_framebuffer(int width, int height, GLenum type) {
    GLint framebuffer = 0, point = 0, name = 0, samples = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int at = 0; at < 8 && !name; ++at) {
        point = GL_COLOR_ATTACHMENT0;
        glGetIntegerv(GL_DRAW_BUFFER0 + at, &point);
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    }
    glReadBuffer(name ? point : 0);
    glGetIntegerv(GL_SAMPLES, &samples);
    if (samples && name)
        resolve(type == GL_FLOAT ? GL_RGBA32F : GL_RGBA8, width, height);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    if (type == GL_UNSIGNED_BYTE)
        return save_window(width, height);
    union { float real; int whole; unsigned natural; } *values = calloc(width * 16L, height);
    unsigned char *pixels = calloc(width * 4L, height);
    glReadPixels(0, 0, width, height,
                 !name ? GL_DEPTH_COMPONENT : type == GL_FLOAT ? GL_RGBA : GL_RGBA_INTEGER, type,
                 values);
    for (long at = 0; at < width * 4L * height; ++at)
        pixels[at] = to_byte(type == GL_FLOAT ? values[name ? at : at / 4].real
                             : type == GL_INT ? values[at].whole / 255.0f
                                              : values[at].natural / 255.0f);
    save_ppm(pixels + (height - 1) * (width * 4L), width * -4L, width, height);
}
)c"
