//! Instructions and stack that a call takes, under QEMU with `-icount shift=0`.

use core::arch::asm;
use core::hint::black_box;

const PAINT: u32 = 0xC0DE_57AC;
const PAINTED_BYTES: usize = 32 * 1024;

/// Runs `work` and counts its instructions, to within one tick of the timer.
#[inline(never)]
pub fn instructions(work: &mut dyn FnMut()) -> u32 {
    let start = clock::start();
    black_box(work)();
    clock::since(start)
}

/// Runs `work` and finds how many bytes of stack it wrote to.
#[inline(never)]
pub fn stack(work: &mut dyn FnMut()) -> usize {
    painted(|| black_box(work)())
}

/// The same for one function, with no frame of a closure above it.
#[inline(never)]
pub fn stack_of<T>(function: fn(&mut T), argument: &mut T) -> usize {
    painted(|| function(argument))
}

#[inline(always)]
fn painted(work: impl FnOnce()) -> usize {
    unsafe extern "C" {
        /// The end of the statics, from the runtime's linker script.
        static __sheap: u8;
    }
    let top = stack_pointer();
    let bottom = (top - PAINTED_BYTES).max((&raw const __sheap).addr());
    let word = core::ptr::with_exposed_provenance_mut::<u32>;

    // Plain loops, since a call would put its frame where the paint goes.
    let mut address = bottom;
    while address < top {
        // SAFETY: the RAM between the statics and the stack pointer is unused, as no interrupt
        // is enabled, and both ends are aligned.
        unsafe { word(address).write_volatile(PAINT) };
        address += 4;
    }
    work();
    address = bottom;
    // SAFETY: as above.
    while address < top && unsafe { word(address).read_volatile() } == PAINT {
        address += 4;
    }
    assert!(address > bottom, "the stack outgrew its paint");
    top - address
}

/// How many bytes of stack are in use here.
#[inline(never)]
pub fn depth() -> usize {
    unsafe extern "C" {
        static _stack_start: u8;
    }
    (&raw const _stack_start).addr() - stack_pointer()
}

/// Panics unless both meters read work of a known size rightly.
pub fn calibrate() {
    #[inline(never)]
    fn idle() {
        // SAFETY: the instructions do nothing.
        unsafe { asm!(".rept 400", "nop", ".endr") }
    }
    let counted = instructions(&mut idle);
    assert!(counted.abs_diff(400) < 100, "400 instructions read {counted}; is -icount set?");
    let depth = stack(&mut || {
        black_box(&mut [1_u8; 1000]);
    });
    assert!((1000..1100).contains(&depth), "1,000 bytes of stack read {depth}");
}

#[inline(always)]
fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) pointer);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) pointer);
    }
    pointer
}

#[cfg(target_arch = "arm")]
mod clock {
    use cortex_m::peripheral::{SYST, syst::SystClkSource};

    const TICKS: u32 = 0x00FF_FFFF;
    /// An instruction takes a nanosecond, and SysTick runs at the board's clock rate.
    const MEGAHERTZ: u64 = if cfg!(microbit) { 16 } else { 25 };

    pub fn start() -> u32 {
        // SAFETY: nothing else in these programs uses SysTick.
        let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
        if !timer.is_counter_enabled() {
            timer.set_clock_source(SystClkSource::Core);
            timer.set_reload(TICKS);
            timer.clear_current();
            timer.enable_counter();
        }
        SYST::get_current()
    }

    pub fn since(start: u32) -> u32 {
        let ticks = start.wrapping_sub(SYST::get_current()) & TICKS;
        (u64::from(ticks) * 1000 / MEGAHERTZ) as u32
    }
}

#[cfg(target_arch = "riscv32")]
mod clock {
    pub fn start() -> u32 {
        riscv::register::minstret::read() as u32
    }

    pub fn since(then: u32) -> u32 {
        start().wrapping_sub(then)
    }
}
