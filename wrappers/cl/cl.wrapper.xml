<?xml version="1.0" encoding="UTF-8"?>
<wrapper>
  <name>CLServer</name>
  <API>OpenCL</API>
  <Description>OpenCL 1.2 to 3.0, as a layer of the loader</Description>
  <library>libstillframe-cl.so</library>
  <variable name="OPENCL_LAYERS">{library}</variable>
  <driverCheck shields="true">stillframe-check-cl</driverCheck>
  <player>stillframe-player-cl</player>
  <howToGetPlayer>It is the simulator, which checks and steps through kernels. Unpack the archive stillframe-simulator over this tree, or run scripts/fetch oclgrind and build again</howToGetPlayer>
  <work>kernels</work>
</wrapper>
