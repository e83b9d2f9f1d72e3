/* All in RAM, which the emulator clears and loads. */
ENTRY(start)
PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }
SECTIONS {
  . = 0x20000000;
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } :code
  .data : { *(.data*) *(.bss*) } :data
}
