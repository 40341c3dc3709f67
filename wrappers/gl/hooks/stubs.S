// What the program calls: for each command one jump through its slot, and dlsym.

    .text
    .balign 16
    .globl stillframeStubs
    .hidden stillframeStubs
stillframeStubs:
#ifdef __i386__
#include "wrappers/gl/hooks/stubs_i386.inc"
#else
#define ENTRY(name, index, ...) \
    .globl name; .type name, @function; name: jmp *stillframeSlots + 8 * index(%rip); .balign 8
#include "gl_entries.inc"

// The C library tells the caller by its return address, so it is reached by a jump, not a call.
    .globl dlsym
    .type dlsym, @function
dlsym:
    .cfi_startproc
    mov (%rsp), %rdx
    push %rdi
    .cfi_adjust_cfa_offset 8
    push %rsi
    .cfi_adjust_cfa_offset 8
    push %rdx
    .cfi_adjust_cfa_offset 8
    call stillframeLookUp
    pop %rcx
    .cfi_adjust_cfa_offset -8
    pop %rsi
    .cfi_adjust_cfa_offset -8
    pop %rdi
    .cfi_adjust_cfa_offset -8
    test %rdx, %rdx
    jz 1f
    jmp *%rdx
1:  ret
    .cfi_endproc
#endif

    .section .note.GNU-stack, "", @progbits
