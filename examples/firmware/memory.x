/* A small part. The emulated board has more, but nothing is placed there. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 128K
    RAM : ORIGIN = 0x20000000, LENGTH = 16K
}
