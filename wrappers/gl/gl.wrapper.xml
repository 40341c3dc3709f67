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
</wrapper>
