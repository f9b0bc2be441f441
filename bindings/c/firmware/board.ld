/* A small Cortex-M4, at the addresses of QEMU's mps2-an386. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS {
  /* The stack comes first, so that it runs off the start of RAM and not into the statics. */
  .stack (NOLOAD) : { . += 12K; stack_top = .; } > RAM
  .text : { LONG(stack_top) KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) } > FLASH
  .data : { *(.data .data.*) } > RAM
  .bss (NOLOAD) : { bss_start = .; *(.bss .bss.*) bss_end = .; } > RAM
  bss_size = bss_end - bss_start;
  /DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(SIZEOF(.data) == 0, "reset() does not copy initialised statics")
