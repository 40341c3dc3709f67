<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that only a capture contains, for what OpenGL has no call of its own.
     Captures store them by name: never change one, add another. docs/capture-format-gl.md -->
<registry>
  <commands>
    <command>
      <proto>void <name>sfSection</name></proto>
      <param>GLuint <name>scope</name></param>
      <param>GLuint <name>objectClass</name></param>
      <param>GLuint <name>object</name></param>
      <param>GLuint <name>part</name></param>
    </command>
    <command>
      <proto>void <name>sfUseContext</name></proto>
      <param>GLuint <name>context</name></param>
      <param>GLuint <name>drawSurface</name></param>
      <param>GLuint <name>readSurface</name></param>
    </command>
    <command>
      <proto>void <name>sfBufferWrite</name></proto>
      <param class="buffer">GLuint <name>buffer</name></param>
      <param>GLint64 <name>offset</name></param>
      <param>GLint64 <name>size</name></param>
      <param len="size">const void *<name>data</name></param>
    </command>
    <command>
      <proto>void <name>sfVertexArray</name></proto>
      <param>GLenum <name>array</name></param>
      <param>GLuint <name>index</name></param>
      <param>GLboolean <name>enabled</name></param>
      <param>GLint <name>size</name></param>
      <param>GLenum <name>type</name></param>
      <param>GLuint <name>conversion</name></param>
      <param>GLsizei <name>stride</name></param>
      <param class="buffer">GLuint <name>buffer</name></param>
      <param>GLuint64 <name>offset</name></param>
      <param>GLint64 <name>byteCount</name></param>
      <param len="byteCount">const void *<name>data</name></param>
    </command>
    <command>
      <proto>void <name>sfPaint</name></proto>
      <param>GLuint <name>objectClass</name></param>
      <param>GLuint <name>object</name></param>
      <param>GLint <name>layer</name></param>
      <param>GLuint <name>aspect</name></param>
      <param>GLint <name>sample</name></param>
      <param>GLuint <name>pixelFormat</name></param>
      <param>GLsizei <name>width</name></param>
      <param>GLsizei <name>height</name></param>
      <param>GLint64 <name>size</name></param>
      <param len="size">const void *<name>data</name></param>
    </command>
    <command>
      <proto>void <name>sfProgramResource</name></proto>
      <param>GLuint <name>program</name></param>
      <param>GLenum <name>programInterface</name></param>
      <param>GLint <name>position</name></param>
      <param>const GLchar *<name>name</name></param>
    </command>
    <command>
      <proto>void <name>sfCondition</name></proto>
      <param>GLboolean <name>draws</name></param>
    </command>
    <command>
      <proto>void <name>sfDoubt</name></proto>
      <param>const GLchar *<name>text</name></param>
    </command>
    <command>
      <proto>void <name>sfMessage</name></proto>
      <param>const GLchar *<name>text</name></param>
    </command>
    <command>
      <proto>void <name>sfCallStack</name></proto>
      <param>const GLchar *<name>text</name></param>
    </command>
    <command>
      <proto>void <name>sfLeftOut</name></proto>
      <param class="buffer">GLuint <name>buffer</name></param>
    </command>
    <command>
      <proto>void <name>sfPixelsLeftOut</name></proto>
      <param class="texture">GLuint <name>texture</name></param>
    </command>
    <command>
      <proto>void <name>sfMissing</name></proto>
      <param>GLuint <name>objectClass</name></param>
      <param>GLuint <name>object</name></param>
      <param>const GLchar *<name>text</name></param>
    </command>
    <command>
      <proto>void <name>sfExternalImage</name></proto>
      <param class="texture">GLuint <name>texture</name></param>
      <param>GLsizei <name>width</name></param>
      <param>GLsizei <name>height</name></param>
      <param>GLint64 <name>size</name></param>
      <param len="size">const void *<name>data</name></param>
    </command>
    <command>
      <proto>void <name>sfAccumulation</name></proto>
      <param>GLint64 <name>size</name></param>
      <param len="size">const void *<name>data</name></param>
    </command>
  </commands>
</registry>
