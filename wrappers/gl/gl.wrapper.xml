<?xml version="1.0" encoding="UTF-8"?>
<wrapper>
  <name>GLServer</name>
  <API>OpenGL</API>
  <Description>OpenGL and OpenGL ES, on GLX and EGL</Description>
  <library>libstillframe-gl.so</library>
  <player>stillframe-player-gl</player>
</wrapper>
