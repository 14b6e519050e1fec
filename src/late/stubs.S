// Stands in for a library's functions, on x86-64. The build follows it with one `library` line, and
// a `stub` line for each function.

.section .note.GNU-stack, "", @progbits

// Looks up the name in r10, keeps its address at r11, and goes there with the caller's arguments.
.macro library soname
  .section .rodata
.Lsoname: .string "\soname"
  .text
.Lfirst_call:
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r11
    push %\register
  .endr
  sub $136, %rsp  // for eight vector registers, and to align the stack
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 * \n(%rsp)
  .endr
  lea .Lsoname(%rip), %rdi
  mov %r10, %rsi
  call tenure_find_late
  mov %rax, %r10
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \n(%rsp), %xmm\n
  .endr
  add $136, %rsp
  .irp register, r11, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
  .endr
  mov %r10, (%r11)
  jmp *%r10
.endm

// Hidden, so that the libraries call each other directly. Weak, so that a sanitizer's own wins.
.macro stub name
  .bss
  .balign 8
.L\name\().address: .zero 8
  .section .rodata
.L\name\().text: .string "\name"
  .text
  .weak \name
  .hidden \name
  .type \name, @function
\name:
  mov .L\name\().address(%rip), %r11
  test %r11, %r11
  jz 1f
  jmp *%r11
1:
  lea .L\name\().text(%rip), %r10
  lea .L\name\().address(%rip), %r11
  jmp .Lfirst_call
.endm
