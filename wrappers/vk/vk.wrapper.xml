<?xml version="1.0" encoding="UTF-8"?>
<wrapper>
  <name>VulkanServer</name>
  <API>Vulkan</API>
  <Description>Vulkan, as a layer of the loader</Description>
  <library>libstillframe-vk.so</library>
  <!-- The loader finds the layer by the second. The first gives it the program's clocks. -->
  <variable name="LD_PRELOAD">{library}</variable>
  <variable name="XDG_DATA_DIRS" usually="/usr/local/share:/usr/share">{folder}/share</variable>
  <driverCheck>stillframe-check-vk</driverCheck>
  <cacheVariable>MESA_SHADER_CACHE_DIR</cacheVariable>
  <cacheVariable>__GL_SHADER_DISK_CACHE_PATH</cacheVariable>
  <player>stillframe-player-vk</player>
  <capabilities>
    <feature name="CallStacks"/>
  </capabilities>
</wrapper>
