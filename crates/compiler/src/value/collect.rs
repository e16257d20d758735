//! Makes values out of others, within the limits of size and depth.

use std::sync::Arc;

use exacta_diagnostic::Code;
use exacta_matrix::ItemId;

use super::{Body, Map, Packed, Shared, Value};
use crate::fault::{Fallible, Fault};
use crate::limits::{LIVE_VALUE_SIZE, MAX_VALUE_DEPTH, MAX_VALUE_SIZE};
use crate::live;

/// Refuses a value of this size before it is made.
#[inline]
pub fn within_size(size: f64) -> Fallible<()> {
    if size <= LIVE_VALUE_SIZE as f64 {
        Ok(())
    } else if size <= MAX_VALUE_SIZE as f64 {
        unless_live()
    } else {
        Err(too_large(Some(size)))
    }
}

#[cold]
fn unless_live() -> Fallible<()> {
    if live::is_live() { Err(live::too_large()) } else { Ok(()) }
}

#[cold]
fn too_large(size: Option<f64>) -> Fault {
    let size = match size {
        Some(size) if size < 1e15 => format!("{size}"),
        Some(size) if size.is_finite() => format!("about {size:.0e}"),
        _ => "too many".into(),
    };
    Fault::new(
        Code::Limit,
        format!("this value would have {size} parts, and the limit is {MAX_VALUE_SIZE}"),
    )
    .label("too large")
    .help("loop over the parts with `for` and an `if`, and keep only those that are needed")
}

/// The size and depth of a value that is being made.
#[derive(Default)]
struct Measure {
    size: usize,
    depth: u32,
}

impl Measure {
    #[inline(always)]
    fn add(&mut self, part: &Value) -> Fallible<()> {
        self.size += part.size();
        if let Value::Shared(shared) = part {
            self.depth = self.depth.max(shared.depth);
        }
        if self.size <= LIVE_VALUE_SIZE {
            Ok(())
        } else if self.size <= MAX_VALUE_SIZE {
            unless_live()
        } else {
            Err(too_large(None))
        }
    }

    fn seal(self, body: Body) -> Fallible<Value> {
        if self.depth as usize >= MAX_VALUE_DEPTH {
            let message = format!("this value would be nested more than {MAX_VALUE_DEPTH} deep");
            return Err(Fault::new(Code::Limit, message)
                .help("join lists with `+`, and not by putting one inside the next"));
        }
        Ok(Value::Shared(Arc::new(Shared {
            body,
            size: self.size as u32 + 1,
            depth: self.depth + 1,
        })))
    }
}

/// The members of a list, a set or a tuple.
#[derive(Default)]
pub struct Collector {
    values: Vec<Value>,
    measure: Measure,
}

impl Collector {
    /// For values that exist already, or are known to be few enough.
    #[inline]
    pub fn of(values: impl IntoIterator<Item = Value>) -> Fallible<Self> {
        let (values, mut measure) = (Vec::from_iter(values), Measure::default());
        values.iter().try_for_each(|value| measure.add(value))?;
        Ok(Self { values, measure })
    }

    pub fn try_of(mut values: impl Iterator<Item = Fallible<Value>>) -> Fallible<Self> {
        let mut all = Self::default();
        values.try_for_each(|value| all.push(value?))?;
        Ok(all)
    }

    /// Makes room for a guess at the number of members, if there is none yet.
    #[inline(always)]
    pub fn expect(&mut self, guess: impl FnOnce() -> u64) {
        const MOST: u64 = 128;
        if self.values.capacity() == 0 {
            self.values.reserve_exact(guess().min(MOST) as usize);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) -> Fallible<()> {
        self.measure.add(&value)?;
        self.values.push(value);
        Ok(())
    }

    pub fn list(self) -> Fallible<Value> {
        self.measure.seal(Body::List(self.values))
    }

    pub fn sorted(mut self) -> Fallible<Self> {
        self.values.sort();
        self.values.windows(2).try_for_each(|pair| pair[0].compare(&pair[1]).map(drop))?;
        Ok(self)
    }

    pub fn set(self) -> Fallible<Value> {
        let mut values = self.sorted()?.values;
        values.dedup();
        Self::of(values)?.ascending_set()
    }

    /// For members that came in ascending order, with none twice.
    pub fn ascending_set(self) -> Fallible<Value> {
        debug_assert!(self.values.is_sorted_by(|a, b| a < b));
        self.measure.seal(Body::Set(self.values))
    }
}

#[derive(Default)]
pub struct MapCollector {
    map: Map,
    measure: Measure,
}

impl MapCollector {
    pub fn of(pairs: impl IntoIterator<Item = Fallible<(Value, Value)>>) -> Fallible<Value> {
        let mut all = Self::default();
        for pair in pairs {
            let (key, value) = pair?;
            all.insert(key, value)?;
        }
        all.finish()
    }

    pub fn insert(&mut self, key: Value, value: Value) -> Fallible<()> {
        if let Some((first, _)) = self.map.first() {
            first.compare(&key)?;
        }
        self.measure.add(&key)?;
        self.measure.add(&value)?;
        if self.map.insert(key.clone(), value).is_some() {
            return Err(Fault::new(Code::BadValue, format!("the key {key} is in this map twice"))
                .help("a map holds one value for each key; make the keys differ, or use a list of pairs"));
        }
        Ok(())
    }

    pub fn finish(self) -> Fallible<Value> {
        self.measure.seal(Body::Map(Box::new(self.map)))
    }
}

impl Value {
    #[inline]
    pub fn tuple(parts: &[Self]) -> Fallible<Self> {
        let packed = match *parts {
            [Self::Int(a), Self::Int(b)] => Packed::new([a, b]).map(Self::Pair),
            [Self::Int(a), Self::Int(b), Self::Int(c)] => Packed::new([a, b, c]).map(Self::Triple),
            _ => None,
        };
        packed.map_or_else(|| Self::shared_tuple(parts), Ok)
    }

    fn shared_tuple(parts: &[Self]) -> Fallible<Self> {
        let Collector { values, measure } = Collector::of(parts.iter().cloned())?;
        measure.seal(Body::Tuple(values))
    }

    pub fn list(values: impl IntoIterator<Item = Self>) -> Fallible<Self> {
        Collector::of(values)?.list()
    }

    pub fn of_weighted(entry: exacta_matrix::Entry) -> Fallible<Self> {
        Measure::default().seal(Body::Weighted(entry))
    }

    pub fn colored(item: ItemId, color: Self) -> Fallible<Self> {
        let mut measure = Measure::default();
        measure.add(&color)?;
        measure.seal(Body::Colored(item, color))
    }

    /// For text that may have grown.
    pub fn checked_text(text: &str) -> Fallible<Self> {
        within_size(text.len() as f64).map(|()| text.into())
    }
}
