#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    samehit_fuzz::generated::run(input);
});
