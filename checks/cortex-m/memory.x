/* An STM32F405, held to the RAM of a sensor node. The stack grows down, and nothing is mapped below this. */
MEMORY {
    FLASH : ORIGIN = 0x08000000, LENGTH = 1024K
    RAM : ORIGIN = 0x20000000, LENGTH = 10000
}
