//! The input is read as one matrix, and as a file of cases.
#![no_main]

use exacta::engine::read;
use exacta_fuzz::exercise;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    exercise(read::matrix("input", input).map(Into::into));
    match read::cases("input", input) {
        Ok(cases) => cases.for_each(|case| exercise(case.map(Into::into))),
        Err(report) => exercise(Err(report)),
    }
});
