#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| exacta_fuzz::exercise(
    exacta::engine::read::dlx("input", input).map(Into::into)
));
