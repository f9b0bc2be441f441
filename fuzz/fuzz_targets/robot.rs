#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    samehit_fuzz::robot::run(input);
});
