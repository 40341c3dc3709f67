<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that a capture holds and no driver has, in the form of vk.xml. They are stored in captures:
     never change one. docs/capture-format-vk.md describes them. -->
<commands>
  <command>
    <proto><type>void</type> <name>sfDefineSet</name></proto>
    <param><type>VkDescriptorSetLayout</type> <name>layout</name></param>
    <param><type>uint32_t</type> <name>variableCount</name></param>
    <param><type>uint32_t</type> <name>writeCount</name></param>
    <param len="writeCount">const <type>VkWriteDescriptorSet</type>* <name>pWrites</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfDescriptor</name></proto>
    <param><type>VkDescriptorType</type> <name>type</name></param>
    <param><type>VkSampler</type> <name>sampler</name></param>
    <param><type>VkImageView</type> <name>view</name></param>
    <param><type>VkDeviceAddress</type> <name>address</name></param>
    <param><type>VkDeviceSize</type> <name>range</name></param>
    <param><type>VkFormat</type> <name>format</name></param>
    <param><type>uint32_t</type> <name>size</name></param>
    <param len="size">const <type>void</type>* <name>pData</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfLoad</name></proto>
    <param><type>VkImage</type> <name>image</name></param>
    <param><type>VkBuffer</type> <name>buffer</name></param>
    <param><type>uint32_t</type> <name>firstBlock</name></param>
    <param><type>uint32_t</type> <name>blockCount</name></param>
    <param><type>VkBool32</type> <name>whole</name></param>
    <param len="null-terminated" optional="true">const <type>char</type>* <name>whyMissing</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfWriteBuffer</name></proto>
    <param><type>VkBuffer</type> <name>dstBuffer</name></param>
    <param><type>VkDeviceSize</type> <name>offset</name></param>
    <param><type>uint32_t</type> <name>size</name></param>
    <param len="size">const <type>void</type>* <name>pData</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfQueryResults</name></proto>
    <param><type>uint32_t</type> <name>copy</name></param>
    <param><type>uint32_t</type> <name>size</name></param>
    <param len="size">const <type>void</type>* <name>pData</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfBeginSubmit</name></proto>
    <param><type>VkQueue</type> <name>queue</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfEndSubmit</name></proto>
  </command>
  <command>
    <proto><type>void</type> <name>sfBeginCommands</name></proto>
    <param><type>VkCommandBuffer</type> <name>commandBuffer</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfEndCommands</name></proto>
  </command>
  <command>
    <proto><type>void</type> <name>sfDigest</name></proto>
    <param><type>VkImage</type> <name>image</name></param>
    <param><type>VkBuffer</type> <name>buffer</name></param>
    <param><type>uint32_t</type> <name>aspect</name></param>
    <param><type>uint32_t</type> <name>mip</name></param>
    <param><type>uint32_t</type> <name>layer</name></param>
    <param><type>uint64_t</type> <name>digest</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfEndFrame</name></proto>
    <param><type>VkImage</type> <name>picture</name></param>
    <param><type>uint32_t</type> <name>mip</name></param>
    <param><type>uint32_t</type> <name>layer</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfDoubt</name></proto>
    <param len="null-terminated">const <type>char</type>* <name>text</name></param>
  </command>
  <command>
    <proto><type>void</type> <name>sfCallStack</name></proto>
    <param len="null-terminated">const <type>char</type>* <name>stack</name></param>
  </command>
</commands>
