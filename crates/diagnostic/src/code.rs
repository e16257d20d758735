/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// Why a puzzle has no solution.
    Reason,
    /// Another fact about a puzzle.
    Note,
}

macro_rules! codes {
    ($($severity:ident { $($code:ident = $name:literal,)* })*) => {
        /// The kind of a diagnostic. Users look its name up in the manual.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($($code,)*)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$code,)*)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$code => $name,)*)*
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $($(Self::$code)|* => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Error {
        // Any input.
        Unreadable = "unreadable",
        Unwritable = "unwritable",
        Limit = "limit",
        Unsupported = "unsupported",
        Usage = "usage",
        Stopped = "stopped",
        BadCheckpoint = "bad-checkpoint",
        BadJobs = "bad-jobs",
        OutOfReach = "out-of-reach",
        Internal = "internal",
        DuplicateItem = "duplicate-item",
        UnknownItem = "unknown-item",
        RepeatedEntry = "repeated-entry",
        ColoredPrimary = "colored-primary",
        BadBounds = "bad-bounds",
        // Matrix files.
        BadItemLine = "bad-item-line",
        BadEntry = "bad-entry",
        BadSize = "bad-size",
        // Specs.
        Syntax = "syntax",
        Misplaced = "misplaced",
        UnknownName = "unknown-name",
        DuplicateName = "duplicate-name",
        BadCall = "bad-call",
        BadParam = "bad-param",
        WrongKind = "wrong-kind",
        Arithmetic = "arithmetic",
        BadIndex = "bad-index",
        BadValue = "bad-value",
        Assertion = "assertion",
        NoPrimary = "no-primary",
        BadColor = "bad-color",
        BadWeight = "bad-weight",
        DuplicateLabel = "duplicate-label",
        BadClue = "bad-clue",
        BadSymmetry = "bad-symmetry",
        ForbiddenPath = "forbidden-path",
    }
    Warning {
        EmptyFile = "empty-file",
        SkippedRow = "skipped-row",
        EqualOptions = "equal-options",
        EqualPieces = "equal-pieces",
        EmptyEntry = "empty-entry",
        Unused = "unused",
        RaggedPicture = "ragged-picture",
    }
    Reason {
        Uncovered = "uncovered",
        ClashingClues = "clashing-clues",
        Counting = "counting",
        Core = "core",
        FailedCheck = "failed-check",
        Exhausted = "exhausted",
    }
    Note {
        Unique = "unique",
        Several = "several",
    }
}
