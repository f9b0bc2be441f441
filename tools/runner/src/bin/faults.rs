//! One of each fault that `cargo xtask prove` must find, which it looks for before it trusts itself.

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;

runner::program!(black_box([
    sound,
    index,
    recursion,
    callback_cycle,
    unresolved,
    in_rom,
    unknown_frame
]));

/// Calls back, as a walk does. Two of these are on the stack at once without a cycle.
#[inline(never)]
fn each(count: usize, visit: &mut dyn FnMut(usize)) {
    (0..count).for_each(visit);
}

/// Its deepest frame is reached only through two pointers.
#[unsafe(no_mangle)]
fn sound(values: &[usize]) -> usize {
    let mut leaf = |index| _ = black_box(&mut [index; 1000]);
    each(values.len(), &mut |count| each(count, &mut leaf));
    0
}

#[unsafe(no_mangle)]
fn index(values: &[usize]) -> usize {
    let mut sum = 0;
    each(black_box(3), &mut |index| sum += values[index]);
    sum
}

#[unsafe(no_mangle)]
fn recursion(values: &[usize]) -> usize {
    values.split_first().map_or(0, |(first, rest)| black_box(recursion(rest)) ^ first)
}

#[unsafe(no_mangle)]
#[inline(never)]
fn callback_cycle(values: &[usize]) -> usize {
    each(values.len(), &mut |end| _ = black_box(values.get(..end).map(callback_cycle)));
    0
}

#[unsafe(no_mangle)]
fn unresolved(values: &[usize]) -> usize {
    static mut HOOK: fn(&[usize]) -> usize = index;
    // SAFETY: nothing writes the static.
    let hook = unsafe { black_box(&raw mut HOOK).read_volatile() };
    hook(values) + 1
}

/// Calls a routine of the chip's own, which is not in the image.
#[unsafe(no_mangle)]
fn in_rom(values: &[usize]) -> usize {
    // SAFETY: this is never run.
    let routine: fn(&[usize]) -> usize = unsafe { core::mem::transmute(0x1FFF_1FF1_usize) };
    black_box(routine)(values) + 1
}

#[unsafe(no_mangle)]
fn unknown_frame(values: &[usize]) -> usize {
    // SAFETY: this is never run, and it puts the stack pointer back.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("add sp, {0}", "rsbs {0}, {0}, #0", "add sp, {0}", inout(reg) values.len() => _);
        #[cfg(target_arch = "riscv32")]
        asm!("sub sp, sp, {0}", "add sp, sp, {0}", in(reg) values.len());
    }
    0
}
