<?xml version="1.0" encoding="UTF-8"?>
<wrapper>
  <name>VulkanServer</name>
  <API>Vulkan</API>
  <Description>Vulkan, as a layer of the loader</Description>
  <library>libstillframe-vk.so</library>
  <!-- The loader finds the layer by the second. The first gives it the program's clocks. -->
  <variable name="LD_PRELOAD">{library}</variable>
  <variable name="XDG_DATA_DIRS" usually="/usr/local/share:/usr/share">{folder}/share</variable>
  <!-- DXVK and vkd3d-proton then hand on the program's markers and names. -->
  <variable name="DXVK_DEBUG" list="false">markers</variable>
  <variable name="VKD3D_CONFIG" list="false">debug_utils</variable>
  <driverCheck>stillframe-check-vk</driverCheck>
  <cacheVariable>MESA_SHADER_CACHE_DIR</cacheVariable>
  <cacheVariable>__GL_SHADER_DISK_CACHE_PATH</cacheVariable>
  <player>stillframe-player-vk</player>
  <capabilities>
    <stage name="IA">Input Assembler</stage>
    <stage name="VS">Vertex Shader</stage>
    <stage name="HS">Tessellation Control Shader</stage>
    <stage name="DS">Tessellation Evaluation Shader</stage>
    <stage name="GS">Geometry Shader</stage>
    <stage name="RS">Rasterizer</stage>
    <stage name="PS">Fragment Shader</stage>
    <stage name="OM">Output Merger</stage>
    <stage name="CS">Compute Shader</stage>
    <stage name="AS">Task Shader</stage>
    <stage name="MS">Mesh Shader</stage>
    <feature name="ShaderDebugger"/>
    <feature name="CallStacks"/>
    <feature name="SingleSamples"/>
    <feature name="Export"/>
  </capabilities>
</wrapper>
