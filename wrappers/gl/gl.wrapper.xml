<?xml version="1.0" encoding="UTF-8"?>
<wrapper>
  <name>GLServer</name>
  <API>OpenGL</API>
  <Description>OpenGL and OpenGL ES, on GLX and EGL</Description>
  <library>libstillframe-gl.so</library>
  <variable name="LD_PRELOAD">{library}</variable>
  <driverCheck>stillframe-check-gl</driverCheck>
  <cacheVariable>MESA_SHADER_CACHE_DIR</cacheVariable>
  <cacheVariable>__GL_SHADER_DISK_CACHE_PATH</cacheVariable>
  <player>stillframe-player-gl</player>
  <capabilities>
    <stage name="IA">Input Assembler</stage>
    <stage name="VS">Vertex Shader</stage>
    <stage name="HS">Tessellation Control Shader</stage>
    <stage name="DS">Tessellation Evaluation Shader</stage>
    <stage name="GS">Geometry Shader</stage>
    <stage name="SO">Stream Output</stage>
    <stage name="RS">Rasterizer</stage>
    <stage name="PS">Fragment Shader</stage>
    <stage name="OM">Output Merger</stage>
    <stage name="CS">Compute Shader</stage>
    <feature name="ShaderDebugger"/>
    <feature name="CallStacks"/>
    <feature name="AllResources"/>
    <feature name="SingleSamples"/>
    <feature name="Export"/>
  </capabilities>
</wrapper>
