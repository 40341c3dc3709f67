R"c(static VkInstance instance;
static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkBuffer staging;
static char *staged;
static size_t staged_size;
enum { STAGING_SIZE = 16 << 20 };
typedef struct { VkBuffer buffer; VkImage image; VkDeviceSize offset; } Placed;

static inline void check(VkResult result) {
    char text[64];
    snprintf(text, sizeof text, "a call has failed with VkResult %d", result);
    if (result < 0)
        fail(result == VK_ERROR_DEVICE_LOST ? "the device was lost" : text);
}

/* Drops the extensions that `gpu` lacks, or with none the instance. Returns how many are left. */
static inline uint32_t keep_offered(const char *const *names, uint32_t count) {
    static VkExtensionProperties all[1024];
    uint32_t offered = 1024, kept = 0;
    gpu ? vkEnumerateDeviceExtensionProperties(gpu, NULL, &offered, all)
        : vkEnumerateInstanceExtensionProperties(NULL, &offered, all);
    for (uint32_t at = 0; at < count * offered; ++at)
        if (strcmp(names[at / offered], all[at % offered].extensionName) == 0)
            ((const char **)names)[kept++] = names[at / offered];
    return kept;
}

/* Takes the first device that has DEVICE, or else the given text, in its name. Or else the first. */
static inline void make_instance(VkInstanceCreateInfo *info, const char *name) {
    VkPhysicalDevice all[16];
    VkPhysicalDeviceProperties about;
    uint32_t count = 16;
    info->enabledExtensionCount =
        keep_offered(info->ppEnabledExtensionNames, info->enabledExtensionCount);
    check(vkCreateInstance(info, NULL, &instance));
    check(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t at = 0; at <= count && count > 0; ++at) {
        vkGetPhysicalDeviceProperties(gpu = all[at % count], &about);
        if (at == count || strstr(about.deviceName, getenv("DEVICE") ?: name))
            return (void)printf("%s\n", about.deviceName);
    }
    fail("Vulkan finds no device");
}

static inline void barrier(void) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &(VkMemoryBarrier){
            VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT},
        0, NULL, 0, NULL);
}

static inline void begin_commands(void) {
    staged_size = 0;
    check(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT}));
    barrier();
}

/* Runs what has been recorded, waits for it, and begins anew. */
static inline void submit(void) {
    barrier();
    check(vkEndCommandBuffer(commands));
    check(vkQueueSubmit(queue, 1, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
    begin_commands();
}

/* Gives them one allocation, of the type with most of those flags. `more` extends its info. */
static inline VkDeviceMemory place(VkMemoryPropertyFlags flags, const void *more, VkDeviceSize size,
                                   int count, const Placed *all) {
    VkPhysicalDeviceMemoryProperties about;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    uint32_t types = ~0u, best = 0;
    for (const Placed *one = all; one < all + count; ++one) {
        one->buffer ? vkGetBufferMemoryRequirements(device, one->buffer, &needs)
                    : vkGetImageMemoryRequirements(device, one->image, &needs);
        types &= needs.memoryTypeBits;
        size = size > one->offset + needs.size ? size : one->offset + needs.size;
    }
    vkGetPhysicalDeviceMemoryProperties(gpu, &about);
    for (int at = about.memoryTypeCount, most = 0, has; at-- > 0;)
        if (has = __builtin_popcount(about.memoryTypes[at].propertyFlags & flags),
            types >> at & 1 && has >= most)
            best = at, most = has;
    check(vkAllocateMemory(device, &(VkMemoryAllocateInfo){
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, more, size, best}, NULL, &memory));
    for (const Placed *one = all; one < all + count; ++one)
        check(one->buffer ? vkBindBufferMemory(device, one->buffer, memory, one->offset)
                          : vkBindImageMemory(device, one->image, memory, one->offset));
    return memory;
}

static inline void *make_mapped_buffer(VkDeviceSize size, VkBuffer *buffer) {
    void *bytes = NULL;
    check(vkCreateBuffer(device, &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, NULL,
        0, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT}, NULL, buffer));
    check(vkMapMemory(device, place(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, NULL, 0, 1, &(Placed){*buffer}), 0, size, 0, &bytes));
    return bytes;
}

/* With one queue. `sizes` has that of each structure of features in the chain, and else 0. Those
   that this device lacks are switched off. */
static inline void make_device(VkDeviceCreateInfo *info, const size_t *sizes) {
    VkQueueFamilyProperties families[16];
    VkCommandPool pool;
    uint32_t count = 16, family = 0;
    for (VkBaseOutStructure *link = (void *)info->pNext; link; link = link->pNext, ++sizes) {
        VkBaseOutStructure *offered = calloc(*sizes + sizeof *offered, 1);
        offered->sType = link->sType;
        if (*sizes)
            vkGetPhysicalDeviceFeatures2(gpu,
                link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 ? (void *)offered
                : &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, offered});
        for (size_t at = sizeof *link; at < *sizes; ++at)
            ((char *)link)[at] &= ((char *)offered)[at];
    }
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    while (count-- > 0)
        family = families[count].queueFlags & VK_QUEUE_GRAPHICS_BIT ? count : family;
    info->queueCreateInfoCount = 1;
    info->pQueueCreateInfos = &(VkDeviceQueueCreateInfo){
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, (float[]){1}};
    info->enabledExtensionCount =
        keep_offered(info->ppEnabledExtensionNames, info->enabledExtensionCount);
    check(vkCreateDevice(gpu, info, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
    check(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
        VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family}, NULL, &pool));
    check(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 1}, &commands));
    staged = make_mapped_buffer(STAGING_SIZE, &staging);
    begin_commands();
}

/* For a driver that runs on the processor, to which an address is a pointer. */
static inline void *pages_at(uintptr_t address, size_t size) {
    for (uintptr_t page = address; page < address + size; page += 65536)
        mmap((void *)page, 65536, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    return (void *)address;
}

static inline void require_address(PFN_vkGetBufferDeviceAddress ask, VkBuffer buffer,
                                   uint64_t address) {
    if (ask(device, &(VkBufferDeviceAddressInfo){
            VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer}) != address)
        fail("the frame follows buffers' addresses, and this driver gives them other ones");
}

/* Each image stays in the layout GENERAL from here on. */
static inline void make_general(VkImage image, VkImageAspectFlags aspects) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &(VkImageMemoryBarrier){
            VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, 0,
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, VK_IMAGE_LAYOUT_UNDEFINED,
            VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, image,
            {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}});
}

static inline void clear_image(VkImage image, VkImageAspectFlags aspects) {
    const VkImageSubresourceRange all = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0,
                                         VK_REMAINING_ARRAY_LAYERS};
    const VkClearValue zero = {0};
    if (aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &zero.color, 1, &all);
    else
        vkCmdClearDepthStencilImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &zero.depthStencil, 1,
                                    &all);
}

/* Returns where they lie in `staging`, which is a multiple of any texel's size. */
static inline VkDeviceSize stage_bytes(const void *bytes, size_t size) {
    if (staged_size + size > STAGING_SIZE)
        submit();
    const size_t offset = staged_size;
    memcpy(staged + offset, bytes, size);
    staged_size += (size + 95) / 96 * 96;
    barrier();
    return offset;
}

static inline void write_buffer(VkBuffer buffer, VkDeviceSize offset, size_t size,
                                const void *bytes) {
    const VkBufferCopy copy = {stage_bytes(bytes, size), offset, size};
    vkCmdCopyBuffer(commands, staging, buffer, 1, &copy);
}

static inline void write_image(VkImage image, VkImageSubresourceLayers part, VkOffset3D offset,
                               VkExtent3D extent, size_t size, const void *bytes) {
    const VkBufferImageCopy copy = {stage_bytes(bytes, size), 0, 0, part, offset, extent};
    vkCmdCopyBufferToImage(commands, staging, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
}

/* From a pool of its own. */
static inline VkDescriptorSet make_set(VkDescriptorSetLayout layout, uint32_t variable_count,
                                       uint32_t inline_blocks, VkDescriptorPoolCreateFlags flags,
                                       uint32_t count, const VkDescriptorPoolSize *sizes) {
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, NULL, inline_blocks};
    const VkDescriptorSetVariableDescriptorCountAllocateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 1,
        &variable_count};
    VkDescriptorPool pool;
    VkDescriptorSet set;
    check(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, inline_blocks ? &blocks : NULL, flags, 1,
        count, sizes}, NULL, &pool));
    check(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, variable_count ? &variable : NULL, pool, 1,
        &layout}, &set));
    return set;
}

/* A channel's lowest bit, its bits, and how they are read: 'n' normalized, 'f' float, 'u' whole.
   A capital letter stands for one that has a sign. */
static inline float read_channel(const unsigned char *texel, const int *channel) {
    const int bits = channel[1], has_sign = channel[2] < 'a';
    uint64_t word = 0;
    memcpy(&word, texel + channel[0] / 8, (channel[0] % 8 + bits + 7) / 8);
    word = word >> channel[0] % 8 & ((1ull << bits) - 1);
    if (bits == 0 || (has_sign && word >> (bits - 1)))
        return 0;
    if ((channel[2] | 32) != 'f')
        return word / ((channel[2] | 32) == 'u' ? 255.0 : (1ull << (bits - has_sign)) - 1.0);
    const int exponent_bits = bits == 32 ? 8 : 5, fraction_bits = bits - has_sign - exponent_bits;
    const int exponent = word >> fraction_bits;
    const double fraction = ldexp(word & ((1u << fraction_bits) - 1), -fraction_bits);
    if (exponent == (1 << exponent_bits) - 1)
        return fraction == 0;
    return ldexp(fraction + (exponent > 0), (exponent ?: 1) + 1 - (1 << (exponent_bits - 1)));
}

static inline void save_image(VkImage image, VkImageSubresourceLayers part, int slice, int width,
                              int height, int texel_size, const int channels[3][3]) {
    VkBuffer buffer;
    const unsigned char *texels = make_mapped_buffer((size_t)width * height * texel_size, &buffer);
    unsigned char *pixels = calloc(width * 4L, height);
    barrier();
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
        &(VkBufferImageCopy){0, 0, 0, part, {0, 0, slice}, {width, height, 1}});
    submit();
    for (long at = 0; at < width * 3L * height; ++at)
        pixels[at / 3 * 4 + at % 3] =
            to_byte(read_channel(texels + at / 3 * texel_size, channels[at % 3]));
    save_ppm(pixels, width * 4L, width, height);
}
)c"
