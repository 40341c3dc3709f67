// Stands in for the 32-bit wrappers in a build that lacks them, and says so. It needs no library.

    .section .init_array, "aw"
    .long say

    .text
say:
    push %ebx
    call 1f
1:  pop %ecx
    add $message - 1b, %ecx
    mov $end - message, %edx
    mov $2, %ebx // standard error
    mov $4, %eax // write
    int $0x80
    pop %ebx
    ret
message:
    .ascii "stillframe: a 32-bit program runs, but cannot be hooked: this build has no 32-bit "
    .ascii "wrappers. Install g++-multilib, and build Stillframe again.\n"
end:

    .section .note.GNU-stack, "", @progbits
